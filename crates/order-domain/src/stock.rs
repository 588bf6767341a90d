//! What inventory should hold for an order.

use order_fsm::order::OrderStatus;
use order_fsm::reservation::ReservationStatus;
use order_types::{MemberId, OrderSn};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{LineCounts, LineId, Order};

/// The whole of what one version of an order holds. Inventory applies the difference if the version is newer than
/// its own, so targets may repeat and come in any order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct StockTarget {
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub version: i64,
    /// An open reservation holds its coupon.
    pub status: ReservationStatus,
    /// Whether the kept units have earned their points.
    pub earns_reward: bool,
    /// A line that is left out holds nothing.
    pub lines: Vec<LineTarget>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LineTarget {
    pub line_id: LineId,
    pub reserved: i64,
    pub sold: i64,
    /// The part of `sold` that is still on the shelf.
    pub unshipped: i64,
    /// The units that count against limits, hold their share of spent points, and earn rewards.
    pub kept: i64,
}

impl StockTarget {
    /// For a number that was reserved and will never be an order.
    pub fn abandoned(order_sn: OrderSn, member_id: MemberId) -> Self {
        let status = ReservationStatus::Abandoned;
        Self { order_sn, member_id, version: 1, status, earns_reward: false, lines: Vec::new() }
    }
}

impl LineTarget {
    pub fn nothing(line_id: LineId) -> Self {
        Self { line_id, reserved: 0, sold: 0, unshipped: 0, kept: 0 }
    }

    /// What a line holds when it has just been placed.
    pub fn reserved(line_id: LineId, quantity: i64) -> Self {
        Self { reserved: quantity, kept: quantity, ..Self::nothing(line_id) }
    }
}

impl Order {
    pub fn stock_target(&self) -> StockTarget {
        let is_closed = self.status == OrderStatus::Closed;
        let lines = self.counted_lines().into_iter().map(|(line, counts)| self.line_target(line.id, counts));
        StockTarget {
            order_sn: self.sn.clone(),
            member_id: self.member_id.clone(),
            version: self.version,
            status: if is_closed { ReservationStatus::Closed } else { ReservationStatus::Open },
            earns_reward: self.status == OrderStatus::Completed && !self.reward_forfeited,
            lines: lines.filter(|line| *line != LineTarget::nothing(line.line_id)).collect(),
        }
    }

    fn line_target(&self, line_id: LineId, counts: LineCounts) -> LineTarget {
        let nothing = LineTarget::nothing(line_id);
        let sold = counts.ordered - counts.restocked;
        match self.status {
            OrderStatus::PendingPayment => LineTarget::reserved(line_id, counts.ordered),
            OrderStatus::PendingShipment | OrderStatus::Shipped | OrderStatus::Completed => {
                LineTarget { sold, unshipped: counts.to_ship(), kept: counts.kept(), ..nothing }
            }
            // Only what is still on the shelf comes back. Units that left, or were refunded without a restock, are gone.
            OrderStatus::Closed => LineTarget { sold: sold - counts.to_ship(), ..nothing },
        }
    }
}

//! What inventory should hold for an order.

use order_fsm::order::OrderStatus;
use order_fsm::reservation::ReservationStatus;
use order_types::{MemberId, OrderSn};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{LineId, LineStock, Order};

/// The whole of what one version of an order holds. Inventory applies the difference if the version is newer than
/// its own, so targets may repeat and come in any order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct StockTarget {
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub version: i64,
    /// An open reservation holds its coupon.
    pub status: ReservationStatus,
    /// Whether the order is open and paid. Its units on the shelf are then sold, and otherwise reserved.
    pub is_paid: bool,
    /// Whether the kept units have earned their points.
    pub earns_reward: bool,
    /// The number of the last grant that the order has taken.
    pub grants_taken: i64,
    /// A line that is left out holds nothing.
    pub lines: Vec<LineTarget>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LineTarget {
    pub line_id: LineId,
    /// The units that count against limits, hold their share of spent points, and earn rewards.
    pub kept: i64,
    pub units: LineStock,
}

impl StockTarget {
    /// For a number that was reserved and will never be an order.
    pub fn abandoned(order_sn: OrderSn, member_id: MemberId) -> Self {
        Self {
            order_sn,
            member_id,
            version: 1,
            status: ReservationStatus::Abandoned,
            is_paid: false,
            earns_reward: false,
            grants_taken: 0,
            lines: Vec::new(),
        }
    }
}

impl LineTarget {
    pub fn nothing(line_id: LineId) -> Self {
        Self { line_id, kept: 0, units: LineStock::default() }
    }
}

impl Order {
    pub fn stock_target(&self) -> StockTarget {
        let is_closed = self.status == OrderStatus::Closed;
        let mut lines = Vec::new();
        for ((line, counts), stock) in self.counted_lines().into_iter().zip(&self.allocation.lines) {
            let mut target = LineTarget { line_id: line.id, kept: counts.kept(), units: stock.clone() };
            // Only what is still on the shelf comes back. Units that left, or were refunded without a restock, are gone.
            if is_closed {
                target.kept = 0;
                target.units.on_shelf = Default::default();
                target.units.waiting = 0;
            }
            if target != LineTarget::nothing(line.id) {
                lines.push(target);
            }
        }
        StockTarget {
            order_sn: self.sn.clone(),
            member_id: self.member_id.clone(),
            version: self.version,
            status: if is_closed { ReservationStatus::Closed } else { ReservationStatus::Open },
            is_paid: !is_closed && self.paid_at.is_some(),
            earns_reward: self.status == OrderStatus::Completed && !self.reward_forfeited,
            grants_taken: self.allocation.grants_taken,
            lines,
        }
    }
}

//! What a reservation holds, as a pure function of its quote and its last target.
//!
//! Every effect on stock, coupons and points is the difference between two holdings. So it does not matter which
//! targets were passed over: the counters depend only on where a reservation ends up.

use order_domain::{LineId, LineTarget, StockTarget};
use order_fsm::reservation::ReservationStatus;
use order_pricing::{Quote, portion};
use order_types::{CouponCode, MemberId, OrderSn, Timestamp};

#[derive(Clone, Debug)]
pub struct Reservation {
    /// The last target that was applied. Its version is the order's.
    pub held: StockTarget,
    /// The version of the reservation's own row.
    pub version: i64,
    pub quote: Quote,
    pub coupon: Option<CouponCode>,
    pub reserved_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holding {
    /// One for each of the quote's lines, or none before the reservation exists.
    pub lines: Vec<LineTarget>,
    /// 1 while the order counts against its coupon's limits.
    pub coupon_uses: i64,
    /// Points spent and not given back.
    pub points_spent: i64,
    pub points_earned: i64,
}

impl Reservation {
    pub fn new(
        order_sn: OrderSn,
        member_id: MemberId,
        quote: Quote,
        coupon: Option<CouponCode>,
        now: Timestamp,
    ) -> Self {
        let lines = all_reserved(&quote);
        let status = ReservationStatus::Open;
        let held = StockTarget { order_sn, member_id, version: 0, status, earns_reward: false, lines };
        Self { held, version: 0, quote, coupon, reserved_at: Some(now) }
    }

    pub fn holding(&self) -> Holding {
        let mut lines: Vec<_> =
            (0..self.quote.lines.len()).map(|index| LineTarget::nothing(LineId::at(index))).collect();
        for held in &self.held.lines {
            if let Some(line) = lines.get_mut(held.line_id.0 as usize) {
                *line = *held;
            }
        }
        let mut points_spent = 0;
        let mut reward = 0;
        for (quoted, held) in self.quote.lines.iter().zip(&lines) {
            points_spent += quoted.points - portion(quoted.points, quoted.quantity - held.kept, quoted.quantity);
            reward += quoted.reward_points * held.kept;
        }
        Holding {
            lines,
            coupon_uses: i64::from(self.held.status == ReservationStatus::Open),
            points_spent,
            points_earned: if self.held.earns_reward { reward } else { 0 },
        }
    }

    /// Whether a target is for this member, and asks for no more than was reserved.
    pub fn fits(&self, target: &StockTarget) -> bool {
        let line_fits = |line: &LineTarget| {
            let Some(quoted) = self.quote.lines.get(line.line_id.0 as usize) else { return false };
            let counts = [line.reserved, line.sold, line.unshipped, line.kept];
            counts.iter().all(|count| (0..=quoted.quantity).contains(count))
                && line.reserved + line.sold <= quoted.quantity
                && line.unshipped <= line.sold
        };
        target.member_id == self.held.member_id && target.lines.iter().all(line_fits)
    }
}

pub fn all_reserved(quote: &Quote) -> Vec<LineTarget> {
    quote.lines.iter().enumerate().map(|(index, line)| LineTarget::reserved(LineId::at(index), line.quantity)).collect()
}

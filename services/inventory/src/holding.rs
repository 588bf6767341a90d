//! What a reservation holds, as a pure function of its state.
//!
//! Every effect on stock, coupons and points is the difference between two holdings. So it does not matter how
//! often, or in what order, news of an order arrives: the books depend only on where its reservation ends up.

use order_fsm::reservation::ReservationStatus::{self, *};
use order_pricing::{Quote, Refunded, RefundedUnits, portion};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holding {
    /// In the order of the quote's lines.
    pub lines: Vec<HeldUnits>,
    /// 1 while the order counts against its coupon's limits.
    pub coupon_uses: i64,
    /// Points spent and not given back.
    pub points_spent: i64,
    pub points_earned: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeldUnits {
    pub reserved: i64,
    pub sold: i64,
    pub unshipped: i64,
    /// Units that count against purchase limits and a sale's quantity.
    pub counted: i64,
}

impl Holding {
    pub fn of(status: ReservationStatus, quote: &Quote, refunded: &Refunded, reward_forfeited: bool) -> Self {
        let is_open = !ReservationStatus::CLOSED.contains(&status);
        let mut holding = Self { coupon_uses: is_open.into(), ..Self::default() };
        for line in &quote.lines {
            let RefundedUnits { refunded, restocked } = refunded.of(&line.sku);
            let kept = line.quantity - refunded;
            let sold = line.quantity - restocked;
            let none = HeldUnits::default();
            holding.lines.push(match status {
                Reserved => HeldUnits { reserved: line.quantity, counted: kept, ..none },
                Sold => HeldUnits { sold, unshipped: kept, counted: kept, ..none },
                Shipped | Completed => HeldUnits { sold, counted: kept, ..none },
                Returned => HeldUnits { sold, ..none },
                // Units refunded without a restock are gone, even though the order is.
                Released => HeldUnits { sold: refunded - restocked, ..none },
            });
            if is_open {
                holding.points_spent += line.points - portion(line.points, refunded, line.quantity);
            }
            if status == Completed && !reward_forfeited {
                holding.points_earned += line.reward_points * kept;
            }
        }
        holding
    }
}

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
    pub ordered: i64,
}

impl Holding {
    pub fn of(status: ReservationStatus, quote: &Quote, refunded: &Refunded) -> Self {
        let mut holding = Self { coupon_uses: (status != Released).into(), ..Self::default() };
        for line in &quote.lines {
            let (ordered, RefundedUnits { refunded, restocked }) = (line.quantity, refunded.of(&line.sku));
            let (none, sold) = (HeldUnits::default(), ordered - restocked);
            holding.lines.push(match status {
                Reserved => HeldUnits { reserved: ordered, ordered, ..none },
                Sold => HeldUnits { sold, unshipped: ordered - refunded, ordered, ..none },
                Shipped | Completed => HeldUnits { sold, ordered, ..none },
                // Units refunded without a restock are gone, even though the order is.
                Released => HeldUnits { sold: refunded - restocked, ..none },
            });
            if status != Released {
                holding.points_spent += line.points - portion(line.points, refunded, ordered);
            }
            if status == Completed {
                holding.points_earned += line.reward_points * (ordered - refunded);
            }
        }
        holding
    }
}

//! An order's lines. A line never changes after placement.

use order_pricing::QuotedLine;
use order_types::{Money, Quantity, Sku, Units};
use serde::{Deserialize, Serialize};

/// A line's place in its order, from 0. Inventory's reservation has the same lines in the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
pub struct LineId(pub i64);

impl LineId {
    pub fn at(index: usize) -> Self {
        Self(index as i64)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub id: LineId,
    pub sku: Sku,
    pub name: String,
    pub quantity: i64,
    pub unit_price: Money,
    pub discounts: Vec<Discount>,
    pub taxes: Vec<LineTax>,
    /// What all its units cost the buyer.
    pub payable: Money,
}

/// The line's share of one of the order's discounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Discount {
    pub kind: DiscountKind,
    pub amount: Money,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiscountKind {
    Coupon,
    Points,
    /// Both together, on a line that was stored without their separate shares.
    CouponAndPoints,
}

/// The line's share of one tax.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineTax {
    pub name: String,
    /// A decimal, such as `9.975`.
    pub percent: String,
    pub net: Money,
    pub amount: Money,
}

/// Some units of one line, in a parcel, a refund or a return.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineUnits {
    pub line_id: LineId,
    pub sku: Sku,
    pub quantity: Quantity,
}

/// What has become of a line's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    pub ordered: i64,
    pub shipped: i64,
    pub refunded: i64,
    /// Those of the refunded units that went back on the shelf.
    pub restocked: i64,
    /// In returns that are still open.
    pub in_returns: i64,
}

impl Line {
    pub fn new(id: LineId, quoted: QuotedLine) -> Self {
        let mut discounts = vec![
            Discount { kind: DiscountKind::Coupon, amount: quoted.coupon_discount },
            Discount { kind: DiscountKind::Points, amount: quoted.points_discount },
        ];
        discounts.retain(|discount| !discount.amount.is_zero());
        Self {
            id,
            sku: quoted.sku,
            name: quoted.name,
            quantity: quoted.quantity,
            unit_price: quoted.unit_price,
            discounts,
            taxes: Vec::new(),
            payable: quoted.payable,
        }
    }

    pub fn discount(&self) -> Money {
        Money::capped_total(self.discounts.iter().map(|discount| discount.amount))
    }
}

impl LineUnits {
    pub fn by_sku(lines: &[Self]) -> Vec<Units> {
        lines.iter().map(|units| Units { sku: units.sku.clone(), quantity: units.quantity }).collect()
    }
}

impl LineCounts {
    /// The units that the buyer has not been refunded for.
    pub fn kept(self) -> i64 {
        self.ordered - self.refunded
    }

    /// The units that have yet to leave.
    pub fn to_ship(self) -> i64 {
        (self.kept() - self.shipped).max(0)
    }
}

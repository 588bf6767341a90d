//! What some units of an order are worth when they are refunded.

use std::collections::BTreeMap;

use order_types::{Code, Facts, LineFacts, Money, Refusal, Sku, Units};
use serde::{Deserialize, Serialize};

use crate::portion;

/// A line as it was bought.
#[derive(Clone, Debug)]
pub struct PaidLine {
    pub sku: Sku,
    pub quantity: i64,
    pub payable: Money,
}

/// Running totals for one line. Both only ever grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundedUnits {
    pub refunded: i64,
    /// Those of the refunded units that went back on the shelf.
    pub restocked: i64,
}

/// The units of an order that have been refunded by lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refunded(pub BTreeMap<Sku, RefundedUnits>);

impl Refunded {
    pub fn of(&self, sku: &Sku) -> RefundedUnits {
        self.0.get(sku).copied().unwrap_or_default()
    }

    pub fn add(&mut self, units: &[Units], restock: bool) {
        for Units { sku, quantity } in units {
            let totals = self.0.entry(sku.clone()).or_default();
            totals.refunded += quantity.get();
            totals.restocked += if restock { quantity.get() } else { 0 };
        }
    }

    /// Takes in another report on the same order. Older and repeated reports change nothing.
    pub fn merge(&mut self, other: &Self) {
        for (sku, theirs) in &other.0 {
            let ours = self.0.entry(sku.clone()).or_default();
            ours.refunded = ours.refunded.max(theirs.refunded);
            ours.restocked = ours.restocked.max(theirs.restocked);
        }
    }

    pub fn covers(&self, lines: &[PaidLine]) -> bool {
        lines.iter().all(|line| self.of(&line.sku).refunded == line.quantity)
    }
}

impl std::fmt::Display for Refunded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines = self
            .0
            .iter()
            .map(|(sku, units)| format!("{sku}: {} refunded, {} restocked", units.refunded, units.restocked));
        write!(f, "[{}]", lines.collect::<Vec<_>>().join("; "))
    }
}

/// What `units` are worth, once `refunded` are gone and `spoken_for` are set aside by open returns.
///
/// Rounding applies to a line's running total, not to each refund, so the last unit brings it to exactly what was paid.
pub fn refund_share(
    lines: &[PaidLine],
    refunded: &Refunded,
    spoken_for: &Refunded,
    units: &[Units],
) -> Result<Money, Refusal> {
    let mut share = Money::ZERO;
    for Units { sku, quantity } in units {
        let line = lines.iter().find(|line| line.sku == *sku);
        let line = line.ok_or_else(|| Code::UnknownSku.because(format!("the order has no line for `{sku}`")))?;
        let (before, returning) = (refunded.of(sku).refunded, spoken_for.of(sku).refunded);
        let after = before + quantity.get();
        if after + returning > line.quantity {
            let detail = format!(
                "`{sku}`: {} bought, {before} refunded and {returning} in open returns, so {} more is too many",
                line.quantity,
                quantity.get()
            );
            let facts = LineFacts { available: Some(line.quantity - before - returning), ..LineFacts::new(sku) };
            return Err(Code::RefundExceedsPaid.because(detail).with(facts.into()));
        }
        let worth = |units| portion(line.payable.minor_units(), units, line.quantity);
        share = share.plus((worth(after) - worth(before)).try_into()?)?;
    }
    Ok(share)
}

/// What a refund is asked for.
#[derive(Clone, Debug, Serialize)]
pub enum Claim {
    /// Money only.
    Amount(Money),
    Lines {
        units: Vec<Units>,
        restock: bool,
    },
    /// Units that are back in the warehouse. They get what is left of their share, and are never refused for money.
    Returned {
        units: Vec<Units>,
        restock: bool,
    },
}

/// A paid order as refunds see it.
pub struct Paid<'a> {
    pub lines: &'a [PaidLine],
    pub refunded: &'a Refunded,
    /// Units in open returns.
    pub returning: &'a Refunded,
    /// What was received, less every refund so far.
    pub remaining: Money,
    pub unshipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub amount: Money,
    /// Whether the purchase is undone. An order that is not yet completed then closes.
    pub leaves_nothing: bool,
}

impl Paid<'_> {
    pub fn plan(&self, claim: &Claim) -> Result<Plan, Refusal> {
        let mut after = self.refunded.clone();
        let amount = match claim {
            Claim::Amount(amount) if amount.is_zero() => return Err(Refusal::invalid("amount: must be at least 1")),
            Claim::Amount(amount) => *amount,
            Claim::Lines { units, .. } => {
                let share = refund_share(self.lines, self.refunded, self.returning, units)?;
                after.add(units, false);
                // With nothing left to ship, the shipping fee goes back too.
                if self.unshipped && after.covers(self.lines) { self.remaining } else { share }
            }
            Claim::Returned { units, .. } => {
                after.add(units, false);
                refund_share(self.lines, self.refunded, self.returning, units)?.min(self.remaining)
            }
        };
        if amount > self.remaining {
            let detail = format!("the refund comes to {amount}, and {} is left of the payment", self.remaining);
            let facts = Facts { refundable: Some(self.remaining), ..Facts::default() };
            return Err(Code::RefundExceedsPaid.because(detail).with(facts));
        }
        // Goods that were paid in points, or were free, are not undone by giving money back.
        let mut kept = self.lines.iter().filter(|line| after.of(&line.sku).refunded < line.quantity);
        let goods_are_undone = after.covers(self.lines) || kept.any(|line| !line.payable.is_zero());
        Ok(Plan { amount, leaves_nothing: amount == self.remaining && goods_are_undone })
    }
}

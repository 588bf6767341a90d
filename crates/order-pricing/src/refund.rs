//! What some units of an order are worth when they are refunded.

use std::collections::BTreeMap;

use order_types::{Code, Money, Refusal, Sku, Units};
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
            return Err(Code::RefundExceedsPaid.because(format!(
                "`{sku}`: {} bought, {before} refunded and {returning} in open returns, so {} more is too many",
                line.quantity,
                quantity.get()
            )));
        }
        let worth = |units| portion(line.payable.minor_units(), units, line.quantity);
        share = share.plus((worth(after) - worth(before)).try_into()?)?;
    }
    Ok(share)
}

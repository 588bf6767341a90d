//! What units are worth when they are refunded, and whether a refund undoes the purchase.

use std::collections::BTreeMap;

use order_pricing::portion;
use order_types::{Code, LineFacts, Money, Refusal};

use crate::{LineUnits, Order};

/// Rounding applies to a line's running total, not to each refund, so the last unit brings it to exactly what was paid.
pub fn worth(order: &Order, wanted: &[LineUnits]) -> Result<Money, Refusal> {
    let wanted: BTreeMap<_, _> = wanted.iter().map(|units| (units.line_id, units.quantity.get())).collect();
    let mut total = Money::ZERO;
    for (line, counts) in order.counted_lines() {
        let Some(&quantity) = wanted.get(&line.id) else { continue };
        let available = counts.kept() - counts.in_returns;
        if quantity > available {
            let detail = format!(
                "`{}`: {} bought, {} refunded and {} in open returns, so {quantity} more is too many",
                line.sku, counts.ordered, counts.refunded, counts.in_returns
            );
            let facts = LineFacts { available: Some(available), ..LineFacts::new(&line.sku) };
            return Err(Code::RefundExceedsPaid.because(detail).with(facts.into()));
        }
        let worth_of = |units| portion(line.payable.minor_units(), units, line.quantity);
        let share = worth_of(counts.refunded + quantity) - worth_of(counts.refunded);
        total = total.plus(share.try_into()?)?;
    }
    Ok(total)
}

/// Whether no unit would be kept after these. They have passed [`worth`].
pub fn are_the_last_units(order: &Order, wanted: &[LineUnits]) -> bool {
    let kept: i64 = order.counted_lines().iter().map(|(_, counts)| counts.kept()).sum();
    kept == wanted.iter().map(|units| units.quantity.get()).sum::<i64>()
}

/// Whether the refunds so far have undone the purchase.
pub fn leaves_nothing(order: &Order) -> bool {
    let mut kept = order.counted_lines();
    kept.retain(|(_, counts)| counts.kept() > 0);
    // Goods that were paid in points, or were free, are not undone by giving money back.
    let goods_are_undone = kept.is_empty() || kept.iter().any(|(line, _)| !line.payable.is_zero());
    order.ledger.refundable().is_zero() && goods_are_undone
}

//! What units are worth when they are refunded, and whether a refund undoes the purchase.

use order_pricing::portion;
use order_types::{Code, LineFacts, Money, Refusal};

use crate::{Line, LineCounts, LineUnits, Order};

pub fn worth(order: &Order, wanted: &[LineUnits]) -> Result<Money, Refusal> {
    Money::total(worth_of_each(order, wanted)?)
}

/// Rounding applies to a line's running total, not to each refund, so the last unit brings it to exactly what was paid.
pub fn worth_of_each(order: &Order, wanted: &[LineUnits]) -> Result<Vec<Money>, Refusal> {
    let counted = order.counted_lines();
    let mut worths = Vec::new();
    for units in wanted {
        let (line, counts) = counted[units.line_id.index()];
        let worth_of = |units| portion(line.payable.minor_units(), units, line.quantity);
        let share = worth_of(counts.refunded + units.quantity.get()) - worth_of(counts.refunded);
        worths.push(share.try_into()?);
    }
    Ok(worths)
}

/// What can still be refunded, less the money that pays for standing replacements.
pub fn money_left(order: &Order) -> Result<Money, Refusal> {
    let mut left = order.ledger.refundable();
    for (line, counts) in order.counted_lines() {
        let kept_back = portion(line.payable.minor_units(), counts.exchanged, line.quantity);
        left = left.minus(kept_back.try_into()?).unwrap_or_default();
    }
    Ok(left)
}

/// Refuses more units than a line has `available` to refund or return.
pub fn check_quantity(units: &LineUnits, counts: LineCounts, available: i64) -> Result<(), Refusal> {
    let quantity = units.quantity.get();
    if quantity <= available {
        return Ok(());
    }
    let LineCounts { ordered, shipped, refunded, exchanged, in_returns, .. } = counts;
    let detail = format!(
        "`{}`: {ordered} bought, {shipped} sent, {exchanged} exchanged, {refunded} refunded and {in_returns} in open \
         returns, so {quantity} more is too many",
        units.sku
    );
    let facts = LineFacts { available: Some(available), ..LineFacts::new(&units.sku) };
    Err(Code::RefundExceedsPaid.because(detail).with(facts.into()))
}

/// Whether these are the last kept units of the lines that `is_counted`, and there are any.
fn are_the_last(order: &Order, wanted: &[LineUnits], is_counted: fn(&Line) -> bool) -> bool {
    let counted = order.counted_lines();
    let kept: i64 = counted.iter().filter(|(line, _)| is_counted(line)).map(|(_, counts)| counts.kept()).sum();
    let among_them = wanted.iter().filter(|units| is_counted(&order.lines[units.line_id.index()]));
    kept > 0 && kept == among_them.map(|units| units.quantity.get()).sum::<i64>()
}

/// Whether the buyer would keep nothing that the shipping fee was for.
pub fn are_the_last_shipped_goods(order: &Order, wanted: &[LineUnits]) -> bool {
    are_the_last(order, wanted, |line| line.requires_shipping)
}

/// What has not gone back of the shipping fee. Refunds by amount count against it before they do against any goods.
fn shipping_fee_left(order: &Order) -> Result<Money, Refusal> {
    let kept: Vec<_> = order.counted_lines().iter().filter_map(|(line, counts)| line.units(counts.kept())).collect();
    let beyond_goods = order.ledger.refundable().minus(worth(order, &kept)?).unwrap_or_default();
    Ok(beyond_goods.min(order.shipping_with_tax()))
}

/// The units' worth, and the shipping fee if they are the last of the goods that it was for.
pub fn worth_with_fee(order: &Order, wanted: &[LineUnits]) -> Result<Money, Refusal> {
    let fee = if are_the_last_shipped_goods(order, wanted) { shipping_fee_left(order)? } else { Money::ZERO };
    worth(order, wanted)?.plus(fee)
}

/// Whether some of what left in parcels has not come back, or staff kept the fee when it did.
fn has_earned_the_fee(order: &Order) -> bool {
    let sent: i64 = order.standing_parcels().flat_map(|it| &it.lines).map(|units| units.quantity.get()).sum();
    let mut returned = 0;
    for received in order.returns.iter().filter_map(|it| it.received.as_ref()) {
        let goods = received.lines.iter().filter(|units| order.lines[units.line_id.index()].requires_shipping);
        if !received.keeps_shipping {
            returned += goods.map(|units| units.quantity).sum::<i64>();
        }
    }
    returned < sent
}

/// For units that never left. The fee goes back with the last of them, unless a parcel has earned it.
pub fn due_for_unsent(order: &Order, wanted: &[LineUnits]) -> Result<Money, Refusal> {
    if has_earned_the_fee(order) {
        return worth(order, wanted);
    }
    if !order.has_parcels() && are_the_last(order, wanted, |_| true) {
        return Ok(order.ledger.refundable());
    }
    worth_with_fee(order, wanted)
}

/// Whether the refunds so far have undone the purchase.
pub fn leaves_nothing(order: &Order) -> bool {
    let mut kept = order.counted_lines();
    kept.retain(|(_, counts)| counts.kept() > 0);
    // Goods that were paid in points, or were free, are not undone by giving money back.
    let goods_are_undone = kept.is_empty() || kept.iter().any(|(line, _)| !line.payable.is_zero());
    order.ledger.refundable().is_zero() && goods_are_undone
}

//! Which of an order's charges a refund gives back, and so how much tax. Only stored figures are used.

use order_pricing::{Charge, share_refund, spread_money};
use order_types::{Money, Refusal};

use super::refund_value;
use crate::{LineUnits, Order, RefundShare};

/// Units take their own net and tax, and money beyond their worth is the shipping fee's. The rest, which is all of a
/// refund by amount, falls on everything in proportion to what remains.
pub fn divide(order: &Order, amount: Money, lines: &[LineUnits]) -> Result<Vec<RefundShare>, Refusal> {
    let before = order.remaining_charges()?;
    let mut remaining = before.clone();
    let worths = refund_value::worth_of_each(order, lines)?;
    let for_units = amount.min(Money::total(worths.iter().copied())?);

    let mut taken = Money::ZERO;
    for (units, worth) in lines.iter().zip(spread_money(for_units, &worths)) {
        let index = units.line_id.index();
        taken = taken.plus(take(worth, &mut remaining[index..=index])?)?;
    }
    if !lines.is_empty() {
        taken = taken.plus(take(amount.minus(for_units)?, &mut remaining[order.lines.len()..])?)?;
    }
    take(amount.minus(taken)?, &mut remaining)?;

    let mut shares = Vec::new();
    for (charge_index, (was, is)) in before.iter().zip(&remaining).enumerate() {
        if was != is {
            shares.push(RefundShare { charge_index, given_back: was.minus(is)? });
        }
    }
    Ok(shares)
}

/// Returns how much the charges could cover.
fn take(amount: Money, remaining: &mut [Charge]) -> Result<Money, Refusal> {
    let shares = share_refund(amount, remaining);
    for (charge, share) in remaining.iter_mut().zip(&shares) {
        *charge = charge.minus(share)?;
    }
    Money::total(shares.iter().map(Charge::gross))
}

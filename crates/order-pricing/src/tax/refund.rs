//! Dividing a refund among what remains of some charges.

use std::collections::BTreeMap;

use order_types::Money;

use super::{Charge, TaxRate, TaxShare};
use crate::spread_money;

/// Gives the part of each charge that `amount` pays back, in proportion to what remains. It is at most all of them.
///
/// The amount is first divided among the sets of rates, and then into net and taxes, before it reaches the lines. So a
/// small refund of many lines still carries its tax, and no net or tax is ever overdrawn.
pub fn share_refund(amount: Money, remaining: &[Charge]) -> Vec<Charge> {
    let mut by_rates: BTreeMap<Vec<&TaxRate>, Vec<usize>> = BTreeMap::new();
    for (index, charge) in remaining.iter().enumerate() {
        by_rates.entry(charge.rates().collect()).or_default().push(index);
    }
    let gross_of = |indexes: &Vec<usize>| Money::capped_total(indexes.iter().map(|&index| remaining[index].gross()));
    let weights: Vec<Money> = by_rates.values().map(gross_of).collect();
    let amount = amount.min(Money::capped_total(weights.iter().copied()));

    let mut shares = vec![Charge::default(); remaining.len()];
    for (indexes, part) in by_rates.into_values().zip(spread_money(amount, &weights)) {
        let alike: Vec<&Charge> = indexes.iter().map(|&index| &remaining[index]).collect();
        for (index, share) in indexes.into_iter().zip(share_among_alike(part, &alike)) {
            shares[index] = share;
        }
    }
    shares
}

/// The charges all have the same rates.
fn share_among_alike(amount: Money, charges: &[&Charge]) -> Vec<Charge> {
    // A column for the net, and then one for each tax.
    let mut columns: Vec<Vec<Money>> = vec![charges.iter().map(|charge| charge.net).collect()];
    for tax in 0..charges[0].taxes.len() {
        columns.push(charges.iter().map(|charge| charge.taxes[tax].amount).collect());
    }
    let totals: Vec<Money> = columns.iter().map(|column| Money::capped_total(column.iter().copied())).collect();
    let parts = spread_money(amount, &totals);
    let columns: Vec<Vec<Money>> =
        parts.into_iter().zip(&columns).map(|(part, column)| spread_money(part, column)).collect();

    let mut shares = Vec::new();
    for (row, charge) in charges.iter().enumerate() {
        let taxes = charge
            .rates()
            .zip(&columns[1..])
            .map(|(rate, column)| TaxShare { rate: rate.clone(), amount: column[row] });
        shares.push(Charge { net: columns[0][row], taxes: taxes.collect() });
    }
    shares
}

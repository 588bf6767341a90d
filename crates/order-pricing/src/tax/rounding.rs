//! Rounding each tax once for the whole order, and sharing it out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use order_types::{Money, Refusal, TaxPercent};

use super::{Charge, TaxRate, TaxShare};

/// Exact taxes are counted in parts of a minor unit. The largest amount at 100% still fits in 128 bits.
const PARTS: u128 = 1 << 53;

/// What is due for a line or a part of the shipping fee, as it was priced.
pub struct Taxable<'a> {
    pub amount: Money,
    pub rates: &'a [TaxRate],
}

/// One tax on one taxable amount.
struct ExactShare {
    /// The index of the amount, and that of the tax among its rates.
    charge: usize,
    tax: usize,
    parts: u128,
}

pub fn charge_tax(taxables: &[Taxable<'_>], is_included: bool) -> Result<Vec<Charge>, Refusal> {
    let mut by_rate: BTreeMap<&TaxRate, Vec<ExactShare>> = BTreeMap::new();
    let mut charges = Vec::new();
    for (charge, taxable) in taxables.iter().enumerate() {
        let mut taxes = Vec::new();
        for (tax, rate) in taxable.rates.iter().enumerate() {
            let parts = exact_tax(taxable, rate, is_included);
            taxes.push(TaxShare { rate: rate.clone(), amount: Money::try_from((parts / PARTS) as i64)? });
            by_rate.entry(rate).or_default().push(ExactShare { charge, tax, parts });
        }
        charges.push(Charge { net: taxable.amount, taxes });
    }
    for shares in by_rate.into_values() {
        round_up_largest_remainders(shares, &mut charges, is_included)?;
    }
    if is_included {
        for charge in &mut charges {
            charge.net = charge.net.minus(charge.tax())?;
        }
    }
    Ok(charges)
}

/// Works the taxes of stored charges out again, at their own rates.
pub fn charge_again(charges: &[Charge], is_included: bool) -> Result<Vec<Charge>, Refusal> {
    let rates: Vec<Vec<TaxRate>> = charges.iter().map(|charge| charge.rates().cloned().collect()).collect();
    let mut taxables = Vec::new();
    for (charge, rates) in charges.iter().zip(&rates) {
        taxables.push(Taxable { amount: if is_included { charge.gross() } else { charge.net }, rates });
    }
    charge_tax(&taxables, is_included)
}

/// The last part is rounded up, so that fractions which add up to exactly a half do not fall short of it.
fn exact_tax(taxable: &Taxable<'_>, rate: &TaxRate, is_included: bool) -> u128 {
    let all_rates = TaxPercent::total(taxable.rates.iter().map(|rate| rate.percent));
    let whole = TaxPercent::WHOLE + if is_included { all_rates.millionths() } else { 0 };
    let amount = u128::from(taxable.amount.minor_units().unsigned_abs());
    (amount * u128::from(rate.percent.millionths()) * PARTS).div_ceil(whole.into())
}

/// Each share has been rounded down. This brings their sum to the exact sum, rounded half away from zero.
fn round_up_largest_remainders(
    mut shares: Vec<ExactShare>,
    charges: &mut [Charge],
    is_included: bool,
) -> Result<(), Refusal> {
    let remainders: u128 = shares.iter().map(|share| share.parts % PARTS).sum();
    let mut units_left = (remainders + PARTS / 2) / PARTS;
    shares.sort_by_key(|share| Reverse(share.parts % PARTS));
    for share in shares {
        let charge = &mut charges[share.charge];
        // Stacked taxes must not take more out of a tiny price than it holds.
        let is_full = is_included && charge.tax() == charge.net;
        if units_left > 0 && !is_full {
            let tax = &mut charge.taxes[share.tax];
            tax.amount = tax.amount.plus(Money::try_from(1)?)?;
            units_left -= 1;
        }
    }
    Ok(())
}

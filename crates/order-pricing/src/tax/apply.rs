//! The last step of pricing. The lines come sorted by SKU.

use std::collections::{BTreeMap, BTreeSet};

use order_types::{Money, Refusal, TaxClass};

use super::rounding::{Taxable, charge_tax};
use super::table::Doubt;
use super::{ApplicableRates, TaxRate, TaxTotals, Taxation, exemption};
use crate::{Cart, MethodFee, Purpose, QuotedLine, spread_money};

#[derive(Default)]
pub struct Taxed {
    pub taxation: Taxation,
    /// Set for a quote whose address is missing, or says too little.
    pub is_estimate: bool,
}

/// Only an exemption changes the method's fee.
pub fn apply_tax(
    cart: &Cart<'_>,
    lines: &mut [&mut QuotedLine],
    method: Option<&mut MethodFee>,
) -> Result<Taxed, Refusal> {
    let prices_include_tax = cart.tax.included_in.contains(cart.currency);
    let mut taxed = Taxed { taxation: Taxation { prices_include_tax, ..Taxation::default() }, is_estimate: false };
    if cart.tax.is_empty() || cart.purpose == Purpose::Exchange {
        return Ok(taxed);
    }
    let is_pickup = method.as_ref().is_some_and(|method| method.pickup_at.is_some());
    let (rates, is_estimate) = find_rates(cart, lines, is_pickup)?;
    taxed.is_estimate = is_estimate;
    taxed.taxation.country = rates.country.clone();

    let mut taxables = Vec::new();
    for line in lines.iter() {
        taxables.push(Taxable { amount: line.payable, rates: rates.of(&line.tax_class) });
    }
    taxables.extend(split_fee(method.as_ref().map_or(Money::ZERO, |method| method.fee), lines, &rates)?);
    let mut charges = charge_tax(&taxables, prices_include_tax)?;
    let totals = TaxTotals::of(&charges);
    let shipping = charges.split_off(lines.len());

    if cart.is_tax_exempt {
        if prices_include_tax {
            exemption::restate_as_net(lines, &charges, method, &shipping)?;
        }
        taxed.taxation.is_restated = prices_include_tax;
        taxed.taxation.prices_include_tax = false;
        taxed.taxation.is_exempt = true;
    } else if rates.country.is_some() {
        for (line, charge) in lines.iter_mut().zip(charges) {
            line.payable = charge.net.plus(charge.tax())?;
            line.taxes = charge.taxes;
        }
        taxed.taxation.shipping = shipping;
        taxed.taxation.totals = totals;
    }
    Ok(taxed)
}

/// A quote makes do with the parts of an address that it is given, and says so.
fn find_rates(cart: &Cart<'_>, lines: &[&mut QuotedLine], is_pickup: bool) -> Result<(ApplicableRates, bool), Refusal> {
    let classes: BTreeSet<&TaxClass> = lines.iter().map(|line| &line.tax_class).collect();
    let is_quote = cart.purpose == Purpose::Quote;
    let awaits_address = cart.destination.is_none() && !is_pickup && lines.iter().any(|line| !line.needs_no_shipping);
    let Some(at) = cart.tax.taxed_at(is_pickup, cart.destination, cart.billing) else {
        let could_be_taxed = awaits_address || classes.iter().any(|class| cart.tax.has_class(class));
        if could_be_taxed && !is_quote {
            return Err(nowhere_to_tax(is_pickup));
        }
        return Ok((ApplicableRates::default(), could_be_taxed));
    };
    match cart.tax.doubt(at.address, &classes) {
        Some(doubt) if !is_quote || matches!(doubt, Doubt::UnknownRegion(_)) => Err(doubt.refusal(at)),
        doubt => Ok((cart.tax.rates(at.address, &classes), awaits_address || doubt.is_some())),
    }
}

fn nowhere_to_tax(is_pickup: bool) -> Refusal {
    if is_pickup {
        let why = "a pickup is taxed where the shop is, and the tax table has no `origin`";
        return Refusal::invalid(why).in_field("shipping_method");
    }
    Refusal::invalid("it is missing, and the tax depends on it").in_field("billing_address")
}

/// What an exempt buyer would pay for each of these methods. The lines have not been taxed yet.
pub fn restate_fees(cart: &Cart<'_>, lines: &[&mut QuotedLine], methods: &mut [MethodFee]) -> Result<(), Refusal> {
    if !cart.is_tax_exempt || !cart.tax.included_in.contains(cart.currency) {
        return Ok(());
    }
    for method in methods {
        let mut copies: Vec<QuotedLine> = lines.iter().map(|line| QuotedLine::clone(line)).collect();
        apply_tax(cart, &mut Vec::from_iter(&mut copies), Some(method))?;
    }
    Ok(())
}

/// The fee follows the lines' amounts, with one part for each set of rates.
fn split_fee<'a>(
    fee: Money,
    lines: &[&mut QuotedLine],
    rates: &'a ApplicableRates,
) -> Result<Vec<Taxable<'a>>, Refusal> {
    if fee.is_zero() {
        return Ok(Vec::new());
    }
    if let Some(rates) = &rates.shipping {
        return Ok(vec![Taxable { amount: fee, rates }]);
    }
    let mut parts: BTreeMap<&[TaxRate], Money> = BTreeMap::new();
    for (line, weight) in lines.iter().zip(weights_for_fee(lines)?) {
        let part = parts.entry(rates.of(&line.tax_class)).or_default();
        *part = part.plus(weight)?;
    }
    let amounts = spread_money(fee, &Vec::from_iter(parts.values().copied()));
    let parts = parts.into_keys().zip(amounts).map(|(rates, amount)| Taxable { amount, rates });
    Ok(parts.filter(|part| !part.amount.is_zero()).collect())
}

/// Goods that discounts have made free count at their prices, and goods that never cost anything by their units.
fn weights_for_fee(lines: &[&mut QuotedLine]) -> Result<Vec<Money>, Refusal> {
    if lines.iter().any(|line| !line.payable.is_zero()) {
        return Ok(lines.iter().map(|line| line.payable).collect());
    }
    if lines.iter().any(|line| !line.unit_price.is_zero()) {
        return lines.iter().map(|line| line.unit_price.times(line.quantity)).collect();
    }
    lines.iter().map(|line| Money::try_from(line.quantity)).collect()
}

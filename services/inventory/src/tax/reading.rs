//! Checking a tax table, and reading it for pricing. There is no I/O here.

use std::collections::BTreeSet;

use order_places::{CheckedAddress, Destination};
use order_pricing::{TaxRate, TaxRule, TaxTable, TaxedAt};
use order_types::{Label, Refusal, TaxClass};
use orderly_api::tax::{TaxOrigin, TaxRates, TaxRow};

const ROWS_MAX: usize = 5000;

pub fn read(stored: &TaxRates) -> Result<TaxTable, Refusal> {
    let mut table = TaxTable::default();
    table.included_in = stored.prices_include_tax.iter().cloned().collect();
    table.shipping_class = stored.shipping_class.clone();
    table.origin = stored.origin.as_ref().map(read_origin).transpose().map_err(|why| why.in_field("origin"))?;
    for (index, row) in stored.rates.iter().enumerate() {
        read_row(row).and_then(|rule| table.add(rule)).map_err(|why| why.in_field(&format!("rates[{index}]")))?;
    }
    Ok(table)
}

fn read_origin(origin: &TaxOrigin) -> Result<Destination, Refusal> {
    Ok(Destination {
        country: CheckedAddress::country(&origin.country)?,
        region: origin.region.clone().map(String::from),
        postal_code: origin.postal_code.clone().map(String::from),
    })
}

fn read_row(row: &TaxRow) -> Result<TaxRule<'_>, Refusal> {
    Ok(TaxRule {
        rate: TaxRate { name: row.name.clone(), percent: row.percent },
        country: CheckedAddress::country(&row.country)?,
        region: row.region.as_ref().map(Label::as_str),
        postal_prefix: row.postal_prefix.as_ref().map(Label::as_str),
        class: row.class.clone().unwrap_or_default(),
    })
}

/// Returns the table as it is to be stored, with its countries as codes.
pub fn check(typed: &TaxRates) -> Result<TaxRates, Refusal> {
    if typed.rates.len() > ROWS_MAX {
        return Err(Refusal::invalid(format!("at most {ROWS_MAX} rows")).in_field("rates"));
    }
    for (index, currency) in typed.prices_include_tax.iter().enumerate() {
        currency.check_is_known().map_err(|why| why.in_field(&format!("prices_include_tax[{index}]")))?;
    }
    let table = read(typed)?;
    if let Some(address) = &table.origin {
        let classes: BTreeSet<TaxClass> = typed.rates.iter().map(|row| row.class.clone().unwrap_or_default()).collect();
        table.check_is_precise(TaxedAt { address, field: "origin" }, &classes.iter().collect())?;
    }
    let mut checked = typed.clone();
    let origin = checked.origin.iter_mut().map(|origin| &mut origin.country);
    for country in checked.rates.iter_mut().map(|row| &mut row.country).chain(origin) {
        *country = CheckedAddress::country(country)?.into();
    }
    Ok(checked)
}

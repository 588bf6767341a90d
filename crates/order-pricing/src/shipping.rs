//! The shipping table.

use order_types::{Code, Country, Money, Refusal};

#[derive(Clone, Debug)]
pub struct Destination {
    pub country: Country,
    pub region: Option<String>,
}

/// One row of the table. No country means every other country; no region, the rest of the country.
#[derive(Clone, Debug)]
pub struct ShippingRate {
    pub country: Option<Country>,
    pub region: Option<String>,
    pub deliverable: bool,
    pub fee: Money,
    pub free_from: Option<Money>,
}

impl ShippingRate {
    /// What a row is looked up by. Regions ignore letter case and surrounding spaces.
    pub fn key(&self) -> (Option<Country>, Option<String>) {
        (self.country.clone(), self.region.as_deref().map(fold))
    }

    /// The fee for goods that cost `goods` after discounts.
    pub fn fee_for(&self, goods: Money) -> Money {
        if self.free_from.is_some_and(|threshold| goods >= threshold) { Money::ZERO } else { self.fee }
    }
}

fn fold(region: &str) -> String {
    region.trim().to_lowercase()
}

/// The most specific row for a destination; `None` if there is no table, and so no fee.
pub fn rate_for<'a>(table: &'a [ShippingRate], to: &Destination) -> Result<Option<&'a ShippingRate>, Refusal> {
    if table.is_empty() {
        return Ok(None);
    }
    let region = to.region.as_deref().map(fold);
    let rate = table
        .iter()
        .filter(|rate| rate.country.as_ref().is_none_or(|country| *country == to.country))
        .filter(|rate| rate.region.as_deref().is_none_or(|name| Some(fold(name)) == region))
        .max_by_key(|rate| (rate.country.is_some(), rate.region.is_some()));
    match rate {
        Some(rate) if rate.deliverable => Ok(Some(rate)),
        _ => {
            let region = rate.and_then(|rate| rate.region.as_ref()).map(|name| format!("{name}, ")).unwrap_or_default();
            Err(Code::Undeliverable.because(format!("the shop does not deliver to {region}{}", to.country)))
        }
    }
}

//! The shipping table: which methods can take an order, and what each charges.

use order_places::Destination;
use order_types::{Code, LocationCode, Money, Refusal, ShippingMethod};
use serde::{Deserialize, Serialize};

use crate::shipping_places::{Band, PlaceRates};

/// What one row of the table charges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShippingRate {
    pub deliverable: bool,
    pub fee: Money,
    pub free_from: Option<Money>,
}

impl ShippingRate {
    /// The fee for goods that cost `goods` after discounts.
    pub fn fee_for(&self, goods: Money) -> Money {
        if self.free_from.is_some_and(|threshold| goods >= threshold) { Money::ZERO } else { self.fee }
    }
}

/// One row, with its place as it was written. No country means every other country; no region, the rest of the country.
#[derive(Clone, Debug)]
pub struct ShippingRule<'a> {
    pub method: ShippingMethod,
    /// Where the buyer collects the goods, if the method is a pickup.
    pub pickup_at: Option<LocationCode>,
    pub country: Option<&'a str>,
    pub region: Option<&'a str>,
    pub max_grams: Option<i64>,
    pub rate: ShippingRate,
}

/// What is to be delivered.
#[derive(Clone, Copy, Debug)]
pub struct Consignment<'a> {
    /// Without it, only a pickup applies.
    pub destination: Option<&'a Destination>,
    pub grams: i64,
    /// What the goods cost after discounts.
    pub goods: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodFee {
    pub method: ShippingMethod,
    pub fee: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickup_at: Option<LocationCode>,
}

#[derive(Debug, Default)]
pub struct ShippingRates {
    /// In the table's order.
    methods: Vec<MethodRates>,
    /// Set for a currency that the table does not serve. Without it, having no rows makes shipping free.
    is_closed: bool,
}

#[derive(Debug)]
struct MethodRates {
    method: ShippingMethod,
    pickup_at: Option<LocationCode>,
    places: PlaceRates,
}

impl ShippingRates {
    /// For a currency that has no rows, in a table that has some.
    pub const CLOSED: Self = Self { methods: Vec::new(), is_closed: true };

    /// Adds a row. It is refused if it disagrees with an earlier one, which then holds.
    pub fn add(&mut self, rule: ShippingRule<'_>) -> Result<(), Refusal> {
        let known = self.methods.iter().position(|rates| rates.method == rule.method);
        let index = known.unwrap_or(self.methods.len());
        if known.is_none() {
            let pickup_at = rule.pickup_at.clone();
            self.methods.push(MethodRates { method: rule.method.clone(), pickup_at, places: PlaceRates::default() });
        }
        let rates = &mut self.methods[index];
        if rates.pickup_at != rule.pickup_at {
            return Err(Refusal::invalid("an earlier row of the same method has another `pickup_at`"));
        }
        if !rates.places.add(rule.country, rule.region, Band { max_grams: rule.max_grams, rate: rule.rate }) {
            return Err(Refusal::invalid("an earlier row has other terms for the same place, method and weight"));
        }
        Ok(())
    }

    pub fn has_method(&self, method: &ShippingMethod) -> bool {
        self.methods.iter().any(|rates| rates.method == *method)
    }

    pub fn pickup_location(&self, method: &ShippingMethod) -> Option<&LocationCode> {
        self.methods.iter().find(|rates| rates.method == *method)?.pickup_at.as_ref()
    }

    /// The methods that apply, cheapest first.
    pub fn offers(&self, consignment: Consignment<'_>) -> Vec<MethodFee> {
        if self.methods.is_empty() && !self.is_closed {
            return Vec::from_iter(consignment.destination.map(|_| free_delivery()));
        }
        let mut offers: Vec<_> = self.methods.iter().filter_map(|rates| self.fee_of(rates, consignment).ok()).collect();
        offers.sort_by_key(|offer| offer.fee);
        offers
    }

    /// The method that was asked for, or else the cheapest that delivers. A pickup has to be asked for.
    pub fn choose(&self, asked: Option<&ShippingMethod>, consignment: Consignment<'_>) -> Result<MethodFee, Refusal> {
        if self.is_closed {
            return Err(Code::Undeliverable.because("the shipping table has no row in the order's currency"));
        }
        if self.methods.is_empty() && asked.is_none_or(|asked| *asked == ShippingMethod::standard()) {
            return consignment.destination.map(|_| free_delivery()).ok_or_else(address_is_missing);
        }
        let Some(asked) = asked else { return self.cheapest_delivery(consignment) };
        let Some(rates) = self.methods.iter().find(|rates| rates.method == *asked) else {
            return Err(Code::Undeliverable.because(format!("the shop has no `{asked}`")).in_field("shipping_method"));
        };
        self.fee_of(rates, consignment)
    }

    fn cheapest_delivery(&self, consignment: Consignment<'_>) -> Result<MethodFee, Refusal> {
        let mut offers = Vec::new();
        let mut first_refusal = None;
        for rates in self.methods.iter().filter(|rates| rates.pickup_at.is_none()) {
            match self.fee_of(rates, consignment) {
                Ok(offer) => offers.push(offer),
                Err(refusal) if refusal.code == Code::Undeliverable => first_refusal = first_refusal.or(Some(refusal)),
                // With an address in doubt, there is no telling which method is the cheapest.
                Err(refusal) => return Err(refusal),
            }
        }
        let only_pickups =
            || Code::Undeliverable.because("the shop does not deliver; name a pickup as `shipping_method`");
        offers.into_iter().min_by_key(|offer| offer.fee).ok_or_else(|| first_refusal.unwrap_or_else(only_pickups))
    }

    fn fee_of(&self, rates: &MethodRates, consignment: Consignment<'_>) -> Result<MethodFee, Refusal> {
        let MethodRates { method, pickup_at, places } = rates;
        let Consignment { destination, grams, goods } = consignment;
        let bands = match destination {
            Some(to) => places.bands_for(to, || self.methods.iter().any(|any| any.places.has_own_region(to)))?,
            None if pickup_at.is_some() => places.bands_for_anywhere().ok_or_else(address_is_missing)?,
            None => return Err(address_is_missing()),
        };
        let fitting = bands.iter().filter(|band| band.max_grams.is_none_or(|max| grams <= max));
        match fitting.min_by_key(|band| band.max_grams.unwrap_or(i64::MAX)) {
            Some(band) if band.rate.deliverable => {
                Ok(MethodFee { method: method.clone(), fee: band.rate.fee_for(goods), pickup_at: pickup_at.clone() })
            }
            _ => Err(Code::Undeliverable.because(format!("`{method}` does not take {grams} g to this address"))),
        }
    }
}

/// With no table, shipping is free everywhere.
fn free_delivery() -> MethodFee {
    MethodFee { method: ShippingMethod::standard(), fee: Money::ZERO, pickup_at: None }
}

fn address_is_missing() -> Refusal {
    Refusal::invalid("an order that is delivered needs one").in_field("address")
}

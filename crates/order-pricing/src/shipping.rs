//! The shipping table, and which of its rows applies to an address.

use std::collections::{BTreeSet, HashMap};

use order_places::{Destination, PlaceName, Region, find_country, find_regions};
use order_types::{Code, Country, Money, Refusal};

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
#[derive(Clone, Copy, Debug)]
pub struct ShippingRule<'a> {
    pub country: Option<&'a str>,
    pub region: Option<&'a str>,
    pub rate: ShippingRate,
}

#[derive(Debug, Default)]
pub struct ShippingRates {
    has_rows: bool,
    countries: HashMap<Country, CountryRates>,
    elsewhere: Option<ShippingRate>,
}

#[derive(Debug, Default)]
struct CountryRates {
    regions: Vec<RegionRate>,
    rest: Option<ShippingRate>,
}

#[derive(Debug)]
struct RegionRate {
    name: PlaceName,
    /// Empty if the name is the table's own.
    regions: BTreeSet<Region>,
    rate: ShippingRate,
}

impl ShippingRates {
    /// Adds a row, and says whether it agrees with the earlier rows for the same place. If not, the earlier one holds.
    /// A row whose country is not one matches nothing.
    pub fn add(&mut self, rule: ShippingRule<'_>) -> bool {
        self.has_rows = true;
        let Some(country) = rule.country else {
            return *self.elsewhere.get_or_insert(rule.rate) == rule.rate;
        };
        let Some(country) = find_country(country) else { return true };
        let rates = self.countries.entry(country.clone()).or_default();
        let Some(region) = rule.region else {
            return *rates.rest.get_or_insert(rule.rate) == rule.rate;
        };
        let name = PlaceName::new(region);
        let new = RegionRate { regions: find_regions(&country, &name), name, rate: rule.rate };
        let agrees = rates.regions.iter().all(|old| old.rate == new.rate || !old.is_same_place(&new));
        rates.regions.push(new);
        agrees
    }

    /// The most specific row for a destination; `None` if there is no table, and so no fee.
    pub fn rate_for(&self, to: &Destination) -> Result<Option<ShippingRate>, Refusal> {
        if !self.has_rows {
            return Ok(None);
        }
        let country = self.countries.get(&to.country);
        let in_region = match country {
            Some(country) => country.region_rate(to).map_err(|why| why.in_field("region").in_field("address"))?,
            None => None,
        };
        let rate = in_region
            .or_else(|| self.region_listed_as_country(to))
            .or(country.and_then(|country| country.rest))
            .or_else(|| self.country_listed_as_region(&to.country))
            .or(self.elsewhere);
        match rate {
            Some(rate) if rate.deliverable => Ok(Some(rate)),
            _ => {
                let region = to.region.as_ref().filter(|_| in_region.is_some());
                let region = region.map(|name| format!("{name}, ")).unwrap_or_default();
                Err(Code::Undeliverable.because(format!("the shop does not deliver to {region}{}", to.country)))
            }
        }
    }

    /// The row for `PR`, for an address in `US` whose region is Puerto Rico.
    fn region_listed_as_country(&self, to: &Destination) -> Option<ShippingRate> {
        let regions = find_regions(&to.country, &PlaceName::new(to.region.as_deref()?));
        self.countries.get(&regions.iter().find_map(Region::as_country)?)?.rest
    }

    /// The row for Puerto Rico in `US`, for an address in `PR`.
    fn country_listed_as_region(&self, country: &Country) -> Option<ShippingRate> {
        let region = Region::from_country(country)?;
        self.countries.get(&region.country()?)?.rate_of(&region)
    }
}

impl RegionRate {
    fn is_same_place(&self, other: &Self) -> bool {
        if self.regions.is_empty() && other.regions.is_empty() {
            return self.name.short == other.name.short;
        }
        !self.regions.is_disjoint(&other.regions)
    }
}

impl CountryRates {
    /// `None` if the address is certainly in none of the listed regions. Where that is in doubt, it is refused.
    fn region_rate(&self, to: &Destination) -> Result<Option<ShippingRate>, Refusal> {
        if self.regions.is_empty() {
            return Ok(None);
        }
        let typed = to.region.as_deref().unwrap_or_default();
        let refuse = |why: &str| Refusal::invalid(format!("{why}, and shipping within {} depends on it", to.country));
        let name = PlaceName::new(typed);
        if name.full.is_empty() {
            return Err(refuse("it is missing"));
        }
        if let Some(row) = self.regions.iter().find(|row| row.name.full == name.full) {
            return Ok(Some(row.rate));
        }

        let meanings = find_regions(&to.country, &name);
        if meanings.is_empty() {
            let own = self.regions.iter().find(|row| row.regions.is_empty() && row.name.short == name.short);
            return own.map(|row| Some(row.rate)).ok_or_else(|| refuse(&format!("`{typed}` is not a known region")));
        }
        // A province often has the name of the region around it.
        let innermost = meanings.iter().filter(|region| !meanings.iter().any(|other| lies_in(other, region)));
        let mut rates = Vec::new();
        for region in innermost {
            if self.rate_of(region).is_none() && self.lists_part_of(region) {
                return Err(refuse(&format!("`{typed}` is too wide: name the part of it")));
            }
            rates.push(region.outwards().find_map(|around| self.rate_of(&around)));
        }
        rates.dedup();
        match rates[..] {
            [rate] => Ok(rate),
            _ => Err(refuse(&format!("`{typed}` names more than one region: give its ISO 3166-2 code"))),
        }
    }

    fn rate_of(&self, region: &Region) -> Option<ShippingRate> {
        self.regions.iter().find(|row| row.regions.contains(region)).map(|row| row.rate)
    }

    fn lists_part_of(&self, region: &Region) -> bool {
        self.regions.iter().flat_map(|row| &row.regions).any(|listed| lies_in(listed, region))
    }
}

fn lies_in(inner: &Region, outer: &Region) -> bool {
    inner.outwards().skip(1).any(|around| around == *outer)
}

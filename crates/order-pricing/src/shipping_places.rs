//! The rows of one shipping method, and which of them apply to an address.

use std::collections::{BTreeSet, HashMap};

use order_places::{Destination, PlaceName, Region, find_country, find_regions};
use order_types::{Code, Country, Refusal};

use crate::ShippingRate;

/// A rate, for goods up to a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    pub max_grams: Option<i64>,
    pub rate: ShippingRate,
}

#[derive(Debug, Default)]
pub struct PlaceRates {
    countries: HashMap<Country, CountryRates>,
    elsewhere: Vec<Band>,
}

#[derive(Debug, Default)]
struct CountryRates {
    regions: Vec<RegionRates>,
    rest: Vec<Band>,
}

#[derive(Debug)]
struct RegionRates {
    name: PlaceName,
    /// Empty if the name is the table's own.
    regions: BTreeSet<Region>,
    bands: Vec<Band>,
}

/// Says whether the band agrees with any earlier one for the same weight.
fn add_band(bands: &mut Vec<Band>, new: Band) -> bool {
    if let Some(earlier) = bands.iter().find(|band| band.max_grams == new.max_grams) {
        return *earlier == new;
    }
    bands.push(new);
    bands.sort_by_key(|band| band.max_grams);
    true
}

fn if_any(bands: &[Band]) -> Option<&[Band]> {
    (!bands.is_empty()).then_some(bands)
}

impl PlaceRates {
    /// Adds a row, and says whether it agrees with the earlier rows for the same place. If not, the earlier one holds.
    /// A row whose country is not one matches nothing.
    pub fn add(&mut self, country: Option<&str>, region: Option<&str>, band: Band) -> bool {
        let Some(country) = country else { return add_band(&mut self.elsewhere, band) };
        let Some(country) = find_country(country) else { return true };
        let rates = self.countries.entry(country.clone()).or_default();
        let Some(region) = region else { return add_band(&mut rates.rest, band) };
        let name = PlaceName::new(region);
        rates.add_region(RegionRates { regions: find_regions(&country, &name), name, bands: Vec::new() }, band)
    }

    pub fn bands_for_anywhere(&self) -> Option<&[Band]> {
        if_any(&self.elsewhere)
    }

    /// Whether the address's region is a name of the table's own.
    pub fn has_own_region(&self, to: &Destination) -> bool {
        let name = PlaceName::new(to.region.as_deref().unwrap_or_default());
        self.countries.get(&to.country).is_some_and(|country| country.own_region(&name).is_some())
    }

    /// The rows of the most specific place. `is_known_elsewhere` says whether another method has the region's name.
    pub fn bands_for(&self, to: &Destination, is_known_elsewhere: impl Fn() -> bool) -> Result<&[Band], Refusal> {
        let country = self.countries.get(&to.country);
        let in_region = country.map_or(Ok(None), |country| country.region_bands(to, is_known_elsewhere));
        let in_region = in_region.map_err(|why| why.in_field("region").in_field("address"))?;
        let bands = in_region
            .or_else(|| self.region_listed_as_country(to))
            .or(country.and_then(|country| if_any(&country.rest)))
            .or_else(|| self.country_listed_as_region(&to.country))
            .or(if_any(&self.elsewhere));
        match bands {
            Some(bands) if bands.iter().any(|band| band.rate.deliverable) => Ok(bands),
            _ => {
                let region = to.region.as_ref().filter(|_| in_region.is_some());
                let region = region.map(|name| format!("{name}, ")).unwrap_or_default();
                Err(Code::Undeliverable.because(format!("the shop does not deliver to {region}{}", to.country)))
            }
        }
    }

    /// The rows for `PR`, for an address in `US` whose region is Puerto Rico.
    fn region_listed_as_country(&self, to: &Destination) -> Option<&[Band]> {
        let regions = find_regions(&to.country, &PlaceName::new(to.region.as_deref()?));
        if_any(&self.countries.get(&regions.iter().find_map(Region::as_country)?)?.rest)
    }

    /// The rows for Puerto Rico in `US`, for an address in `PR`.
    fn country_listed_as_region(&self, country: &Country) -> Option<&[Band]> {
        let region = Region::from_country(country)?;
        self.countries.get(&region.country()?)?.bands_of(&region)
    }
}

impl RegionRates {
    fn is_same_place(&self, other: &Self) -> bool {
        if self.regions.is_empty() && other.regions.is_empty() {
            return self.name.short == other.name.short;
        }
        !self.regions.is_disjoint(&other.regions)
    }
}

impl CountryRates {
    /// Every spelling of a place gets all of its bands.
    fn add_region(&mut self, mut new: RegionRates, band: Band) -> bool {
        let mut agrees = true;
        add_band(&mut new.bands, band);
        for old in &mut self.regions {
            if old.is_same_place(&new) {
                agrees &= add_band(&mut old.bands, band);
                for &earlier in &old.bands {
                    add_band(&mut new.bands, earlier);
                }
            }
        }
        self.regions.push(new);
        agrees
    }

    fn own_region(&self, name: &PlaceName) -> Option<&RegionRates> {
        self.regions.iter().find(|row| row.regions.is_empty() && row.name.short == name.short)
    }

    /// `None` if the address is certainly in none of the listed regions. Where that is in doubt, it is refused.
    fn region_bands(
        &self,
        to: &Destination,
        is_known_elsewhere: impl Fn() -> bool,
    ) -> Result<Option<&[Band]>, Refusal> {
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
            return Ok(Some(&row.bands));
        }

        let meanings = find_regions(&to.country, &name);
        if meanings.is_empty() {
            return match self.own_region(&name) {
                Some(row) => Ok(Some(&row.bands)),
                None if is_known_elsewhere() => Ok(None),
                None => Err(refuse(&format!("`{typed}` is not a known region"))),
            };
        }
        // A province often has the name of the region around it.
        let innermost = meanings.iter().filter(|region| !meanings.iter().any(|other| other.lies_in(region)));
        let mut candidates = Vec::new();
        for region in innermost {
            if self.bands_of(region).is_none() && self.lists_part_of(region) {
                return Err(refuse(&format!("`{typed}` is too wide: name the part of it")));
            }
            candidates.push(region.outwards().find_map(|around| self.bands_of(&around)));
        }
        candidates.dedup();
        match candidates[..] {
            [bands] => Ok(bands),
            _ => Err(refuse(&format!("`{typed}` names more than one region: give its ISO 3166-2 code"))),
        }
    }

    fn bands_of(&self, region: &Region) -> Option<&[Band]> {
        self.regions.iter().find(|row| row.regions.contains(region)).map(|row| row.bands.as_slice())
    }

    fn lists_part_of(&self, region: &Region) -> bool {
        self.regions.iter().flat_map(|row| &row.regions).any(|listed| listed.lies_in(region))
    }
}

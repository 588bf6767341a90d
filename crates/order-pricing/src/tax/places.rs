//! The places that tax rows and addresses name.

use order_places::{Destination, PlaceName, Region, find_regions};
use order_types::normalize::code_key;
use order_types::{Country, Refusal};

/// The longest postcodes have nine letters and digits. Anything longer is a range or a list.
const PREFIX_LENGTH_MAX: usize = 9;

/// A place that is both a region and a country, such as Puerto Rico, counts as the country.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Country(Country),
    Region(Region),
}

/// The region and each that it lies in, up to the first country. So a territory is taxed alike however it is written.
fn outwards(country: &Country, region: Option<&Region>) -> Vec<Place> {
    let place = |region: Region| region.as_country().map_or(Place::Region(region), Place::Country);
    let regions = region.into_iter().flat_map(Region::outwards);
    let mut places: Vec<Place> = regions.map(place).chain([Place::Country(country.clone())]).collect();
    let regions = places.iter().take_while(|place| matches!(place, Place::Region(_))).count();
    places.truncate(regions + 1);
    places
}

/// A row's place, and then those around it. A name that a province shares with the region around it means the region.
pub fn of_row(country: &Country, region: Option<&str>) -> Result<Vec<Place>, Refusal> {
    let Some(typed) = region else { return Ok(outwards(country, None)) };
    let meanings = find_regions(country, &PlaceName::new(typed));
    let outermost: Vec<_> = meanings.iter().filter(|it| !meanings.iter().any(|other| it.lies_in(other))).collect();
    match outermost[..] {
        [region] => Ok(outwards(country, Some(region))),
        _ => {
            Err(Refusal::invalid(format!("`{typed}` does not name one region of {country}; give its ISO 3166-2 code")))
        }
    }
}

/// The smallest place that an address is certainly in, and then those around it.
pub fn of_address(address: &Destination) -> Vec<Place> {
    let Some(typed) = &address.region else { return outwards(&address.country, None) };
    let meanings = find_regions(&address.country, &PlaceName::new(typed));
    let innermost: Vec<_> = meanings.iter().filter(|it| !meanings.iter().any(|other| other.lies_in(it))).collect();
    match innermost[..] {
        [region] => outwards(&address.country, Some(region)),
        _ => outwards(&address.country, None),
    }
}

/// A postcode's letters and digits, without the `DE-` that some people put first.
pub fn postcode_key(country: &Country, typed: &str) -> String {
    let key = code_key(typed);
    let bare = key.strip_prefix(country.as_str()).and_then(|rest| rest.strip_prefix('-')).unwrap_or(&key);
    bare.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn prefix_key(country: &Country, typed: &str) -> Result<String, Refusal> {
    let is_plain = code_key(typed).trim_end_matches('*').chars().all(|it| it.is_alphanumeric() || it == '-');
    let key = postcode_key(country, typed);
    if !is_plain || !(1..=PREFIX_LENGTH_MAX).contains(&key.chars().count()) {
        return Err(Refusal::invalid(format!("`{typed}` is not the start of one postcode; give each prefix a row")));
    }
    Ok(key)
}

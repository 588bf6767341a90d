//! Finding a country by a code or a name.

use std::collections::HashMap;
use std::sync::LazyLock;

use kamu_iso3166::Alpha2;
use order_types::Country;
use order_types::normalize::name_words;

use crate::names::translations;

/// ISO has assigned Kosovo no code, so CLDR and the carriers use this one.
const KOSOVO: &str = "XK";

/// A name that two countries share leads to `None`.
static BY_NAME: LazyLock<HashMap<String, Option<&'static str>>> = LazyLock::new(|| {
    let mut by_name = HashMap::from([("KOSOVO".to_owned(), Some(KOSOVO))]);
    let countries: Vec<my_country::Country> = Alpha2::iter().filter_map(|code| code.as_str().parse().ok()).collect();
    for country in &countries {
        let local = translations(country.translation());
        let local = local.iter().map(|(_, name)| name.as_str());
        for name in local.chain(country.unofficial_names().iter().copied()) {
            let owner = by_name.entry(key(name)).or_insert(Some(country.alpha2()));
            if *owner != Some(country.alpha2()) {
                *owner = None;
            }
        }
    }
    // ISO's own names outrank what a country is called in some language.
    for country in &countries {
        for name in [country.alpha3(), country.iso_short_name(), country.iso_long_name()] {
            by_name.insert(key(name), Some(country.alpha2()));
        }
    }
    by_name
});

fn key(name: &str) -> String {
    name_words(name).concat()
}

/// The country that a text names: `GB`, `uk`, `GBR`, `United Kingdom` or `英国`.
pub fn find_country(text: &str) -> Option<Country> {
    let key = key(text);
    if key == KOSOVO || Alpha2::try_from_str(&key).is_ok() {
        return key.parse().ok();
    }
    BY_NAME.get(&key).copied().flatten()?.parse().ok()
}

//! The tax table, and which of its rows apply to an address.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Bound::{Excluded, Unbounded};

use order_places::Destination;
use order_types::normalize::{code_key, is_blank};
use order_types::{Country, Currency, Refusal, TaxClass, TaxName};
use serde::{Deserialize, Serialize};

use super::TaxRate;
use super::places::{self, Place};

/// Of the names that one place, prefix and class can have. Every line stores a share of each.
const STACKED_MAX: usize = 5;

pub struct TaxRule<'a> {
    pub rate: TaxRate,
    pub country: Country,
    pub region: Option<&'a str>,
    pub postal_prefix: Option<&'a str>,
    pub class: TaxClass,
}

#[derive(Debug, Default)]
pub struct TaxTable {
    /// The currencies whose prices include tax.
    pub included_in: BTreeSet<Currency>,
    pub shipping_class: Option<TaxClass>,
    /// Where the shop is.
    pub origin: Option<Destination>,
    classes: HashMap<TaxClass, ClassRates>,
    /// Each name, by what its other spellings have in common.
    names: HashMap<String, TaxName>,
    /// Each country that a row names, with no region or postcode.
    countries: Vec<Destination>,
    /// The countries that have a prefix which starts with a letter.
    lettered: HashSet<Country>,
}

#[derive(Debug, Default)]
struct ClassRates {
    /// By postcode prefix, which is empty for a whole place.
    places: HashMap<Place, BTreeMap<String, Vec<TaxRate>>>,
    /// The places that have a row for a region inside them.
    divided: HashSet<Place>,
}

/// The address whose rates apply, and the field that gave it.
#[derive(Clone, Copy)]
pub struct TaxedAt<'a> {
    pub address: &'a Destination,
    pub field: &'static str,
}

/// Why an address could fall under another row if it said more.
pub(super) enum Doubt {
    NoRegion,
    UnknownRegion(String),
    NoPostcode,
    ShortPostcode,
}

impl Doubt {
    pub fn refusal(&self, at: TaxedAt<'_>) -> Refusal {
        let (field, why) = match self {
            Self::NoRegion => ("region", "it is missing".to_owned()),
            Self::UnknownRegion(typed) => ("region", format!("`{typed}` is unknown, or too wide")),
            Self::NoPostcode => ("postal_code", "it is missing".to_owned()),
            Self::ShortPostcode => ("postal_code", "it is too short".to_owned()),
        };
        let why = format!("{why}, and tax within {} depends on it", at.address.country);
        Refusal::invalid(why).in_field(field).in_field(at.field)
    }
}

/// The rates for the classes of one order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApplicableRates {
    /// Absent if no rate applies.
    pub country: Option<Country>,
    /// A class that has none is left out.
    pub by_class: BTreeMap<TaxClass, Vec<TaxRate>>,
    /// Absent if shipping is taxed as the goods are.
    pub shipping: Option<Vec<TaxRate>>,
}

impl ApplicableRates {
    pub fn of(&self, class: &TaxClass) -> &[TaxRate] {
        self.by_class.get(class).map_or(&[], Vec::as_slice)
    }
}

impl TaxTable {
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    pub fn has_class(&self, class: &TaxClass) -> bool {
        self.classes.contains_key(class)
    }

    /// It is a refusal if an earlier row of the same name covers just the same.
    pub fn add(&mut self, rule: TaxRule<'_>) -> Result<(), Refusal> {
        let TaxRule { rate, country, class, .. } = rule;
        let places = places::of_row(&country, rule.region).map_err(|refusal| refusal.in_field("region"))?;
        let prefix = rule.postal_prefix.map(|typed| places::prefix_key(&country, typed)).transpose();
        let prefix = prefix.map_err(|refusal| refusal.in_field("postal_prefix"))?.unwrap_or_default();

        let spelling = self.names.entry(code_key(rate.name.as_str())).or_insert_with(|| rate.name.clone());
        if *spelling != rate.name {
            let why = format!("an earlier row spells it `{spelling}`, and two names would both be charged");
            return Err(Refusal::invalid(why).in_field("name"));
        }
        if prefix.starts_with(char::is_alphabetic) {
            self.lettered.insert(country.clone());
        }
        if self.countries.iter().all(|known| known.country != country) {
            self.countries.push(Destination { country: country.clone(), region: None, postal_code: None });
        }
        let class_rates = self.classes.entry(class).or_default();
        if rule.region.is_some() {
            class_rates.divided.extend(places[1..].iter().cloned());
            class_rates.divided.insert(Place::Country(country));
        }
        let rates = class_rates.places.entry(places[0].clone()).or_default().entry(prefix).or_default();
        if rates.iter().any(|earlier| earlier.name == rate.name) {
            return Err(Refusal::invalid(format!(
                "it overlaps an earlier `{}` row for the same place and class",
                rate.name
            )));
        }
        if rates.len() == STACKED_MAX {
            return Err(Refusal::invalid(format!("at most {STACKED_MAX} taxes can be listed for one place and class")));
        }
        rates.push(rate);
        Ok(())
    }

    /// Goods are taxed where they are handed over. Those that need no shipping follow the buyer.
    pub fn taxed_at<'a>(
        &'a self,
        is_pickup: bool,
        delivery: Option<&'a Destination>,
        billing: Option<&'a Destination>,
    ) -> Option<TaxedAt<'a>> {
        let at = |address: Option<&'a Destination>, field| address.map(|address| TaxedAt { address, field });
        let origin = at(self.origin.as_ref(), "origin");
        if is_pickup {
            // Never the buyer's address, or they could choose their tax by typing another.
            let only_country = self.countries.first().filter(|_| self.countries.len() == 1);
            return origin.or(at(only_country, "origin"));
        }
        at(delivery, "address").or(at(billing, "billing_address")).or(origin)
    }

    /// Refuses an address that could fall under another row if it said more.
    pub fn check_is_precise(&self, at: TaxedAt<'_>, classes: &BTreeSet<&TaxClass>) -> Result<(), Refusal> {
        self.doubt(at.address, classes).map_or(Ok(()), |doubt| Err(doubt.refusal(at)))
    }

    pub(super) fn doubt(&self, address: &Destination, classes: &BTreeSet<&TaxClass>) -> Option<Doubt> {
        let places = places::of_address(address);
        let postcode = self.postcode_of(address);
        let classes = classes.iter().copied().chain(&self.shipping_class);
        for rates in classes.filter_map(|class| self.classes.get(class)) {
            if rates.divided.contains(&places[0]) {
                let typed = address.region.clone().filter(|typed| !is_blank(typed));
                return Some(typed.map_or(Doubt::NoRegion, Doubt::UnknownRegion));
            }
            if rates.has_longer_prefix(&places, &postcode) {
                return Some(if postcode.is_empty() { Doubt::NoPostcode } else { Doubt::ShortPostcode });
            }
        }
        None
    }

    pub fn rates(&self, address: &Destination, classes: &BTreeSet<&TaxClass>) -> ApplicableRates {
        let places = places::of_address(address);
        let postcode = self.postcode_of(address);
        let find = |class| self.classes.get(class).map(|rates| rates.find(&places, &postcode)).unwrap_or_default();
        let mut by_class: BTreeMap<_, _> = classes.iter().map(|&class| (class.clone(), find(class))).collect();
        by_class.retain(|_, rates| !rates.is_empty());
        let shipping = self.shipping_class.as_ref().map(find);
        if by_class.is_empty() && shipping.as_ref().is_none_or(Vec::is_empty) {
            return ApplicableRates::default();
        }
        let country = places.into_iter().find_map(|place| match place {
            Place::Country(country) => Some(country),
            Place::Region(_) => None,
        });
        ApplicableRates { country, by_class, shipping }
    }

    /// Where prefixes are digits, the letters in `CA 94103` or `D-78266` are no part of the postcode.
    fn postcode_of(&self, address: &Destination) -> String {
        let key = places::postcode_key(&address.country, address.postal_code.as_deref().unwrap_or_default());
        if self.lettered.contains(&address.country) { key } else { key.trim_start_matches(char::is_alphabetic).into() }
    }
}

impl ClassRates {
    fn has_longer_prefix(&self, places: &[Place], postcode: &str) -> bool {
        let mut prefixes_by_place = places.iter().filter_map(|place| self.places.get(place));
        prefixes_by_place.any(|prefixes| {
            let next = prefixes.range::<str, _>((Excluded(postcode), Unbounded)).next();
            next.is_some_and(|(prefix, _)| prefix.starts_with(postcode))
        })
    }

    /// For each name, the row with the longest prefix, and of those the one for the smallest place.
    fn find(&self, places: &[Place], postcode: &str) -> Vec<TaxRate> {
        let lengths = postcode.char_indices().map(|(index, _)| index).chain([postcode.len()]);
        let mut matches = Vec::new();
        for length in lengths {
            for (width, place) in places.iter().enumerate() {
                let rates = self.places.get(place).and_then(|by_prefix| by_prefix.get(&postcode[..length]));
                matches.extend(rates.into_iter().flatten().map(|rate| (&rate.name, Reverse(length), width, rate)));
            }
        }
        matches.sort();
        matches.dedup_by_key(|(name, ..)| *name);
        matches.into_iter().map(|(.., rate)| rate.clone()).collect()
    }
}

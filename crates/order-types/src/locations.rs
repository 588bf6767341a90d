//! The places where a shop keeps stock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::checked_string;

const MAIN: &str = "main";

fn is_code(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    // A spreadsheet would take a leading hyphen for a formula.
    (1..=32).contains(&text.chars().count()) && text.chars().all(is_allowed) && !text.starts_with('-')
}

checked_string!(
    /// The code of a warehouse or a store: 1 to 32 letters, digits, hyphens or underscores.
    LocationCode,
    "a location's code has 1 to 32 letters, digits, hyphens or underscores, and no hyphen first",
    |text| is_code(&text).then_some(text)
);

impl LocationCode {
    /// Every shop has this one.
    pub fn main() -> Self {
        Self(MAIN.to_owned())
    }

    pub fn is_main(&self) -> bool {
        self.0 == MAIN
    }
}

/// A number of units for each location. A location with none is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(value_type = BTreeMap<String, i64>)]
pub struct UnitsByLocation(BTreeMap<LocationCode, i64>);

impl UnitsByLocation {
    pub fn at_main(units: i64) -> Self {
        Self::from_iter([(LocationCode::main(), units)])
    }

    pub fn at(&self, location: &LocationCode) -> i64 {
        self.0.get(location).copied().unwrap_or(0)
    }

    pub fn total(&self) -> i64 {
        self.0.values().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&LocationCode, i64)> {
        self.0.iter().map(|(location, &units)| (location, units))
    }

    pub fn locations(&self) -> impl Iterator<Item = &LocationCode> {
        self.0.keys()
    }

    /// `units` may be negative.
    pub fn add(&mut self, location: &LocationCode, units: i64) {
        match self.at(location) + units {
            0 => self.0.remove(location),
            sum => self.0.insert(location.clone(), sum),
        };
    }

    pub fn add_all(&mut self, other: &Self) {
        for (location, units) in other.iter() {
            self.add(location, units);
        }
    }

    pub fn subtract_all(&mut self, other: &Self) {
        for (location, units) in other.iter() {
            self.add(location, -units);
        }
    }

    /// Up to `wanted` of these units, from the locations in the order of their codes.
    pub fn first(&self, wanted: i64) -> Self {
        let mut chosen = Self::default();
        for (location, units) in self.iter() {
            chosen.add(location, units.clamp(0, wanted - chosen.total()));
        }
        chosen
    }
}

impl FromIterator<(LocationCode, i64)> for UnitsByLocation {
    fn from_iter<I: IntoIterator<Item = (LocationCode, i64)>>(counts: I) -> Self {
        let mut sums = Self::default();
        for (location, units) in counts {
            sums.add(&location, units);
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(counts: &[(&str, i64)]) -> UnitsByLocation {
        counts.iter().map(|&(code, units)| (code.parse::<LocationCode>().unwrap(), units)).collect()
    }

    #[test]
    fn a_code_has_up_to_32_letters_of_any_script() {
        for code in ["main", "Store-2_b", "上海", "仓".repeat(32).as_str()] {
            assert_eq!(code.parse::<LocationCode>().unwrap().as_str(), code);
        }
        for code in ["", " main", "a b", "a/b", "a.b", "a".repeat(33).as_str()] {
            assert!(code.parse::<LocationCode>().is_err(), "{code}");
        }
    }

    #[test]
    fn counts_add_up_and_a_location_with_none_is_left_out() {
        let mut sums = units(&[("main", 1), ("north", 0), ("main", 2)]);
        assert_eq!(sums, UnitsByLocation::at_main(3));
        sums.subtract_all(&units(&[("main", 3), ("north", 1)]));
        assert_eq!(serde_json::to_string(&sums).unwrap(), r#"{"north":-1}"#);
        assert_eq!((sums.total(), sums.at(&LocationCode::main())), (-1, 0));
        sums.add_all(&units(&[("north", 1)]));
        assert!(sums.is_empty());
    }

    #[test]
    fn the_first_units_come_in_the_order_of_the_codes_and_never_from_a_negative_count() {
        let all = units(&[("north", 2), ("east", -1), ("main", 1)]);
        for (wanted, main, north) in [(0, 0, 0), (1, 1, 0), (2, 1, 1), (9, 1, 2)] {
            assert_eq!(all.first(wanted), units(&[("main", main), ("north", north)]), "{wanted}");
        }
    }
}

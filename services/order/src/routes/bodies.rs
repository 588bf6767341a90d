//! Request bodies that both members' and staff's calls take.

use order_types::{Address, Count, Label, Text};
use serde::Deserialize;
use utoipa::ToSchema;

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Precondition {
    /// Refuses with `version_conflict` unless this is the present version.
    pub expected_version: Option<Count>,
}

// Serde cannot flatten `Address` into a struct that refuses unknown fields.
/// An Address, and the version of the order that it is meant for.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AddressChange {
    name: Label,
    phone: Label,
    line1: Label,
    line2: Option<Text>,
    city: Label,
    region: Option<Text>,
    postal_code: Option<Text>,
    country: String,
    pub expected_version: Option<Count>,
}

impl AddressChange {
    pub fn address(&self) -> Address {
        Address {
            name: self.name.to_string(),
            phone: self.phone.to_string(),
            line1: self.line1.to_string(),
            line2: self.line2.clone().map(String::from),
            city: self.city.to_string(),
            region: self.region.clone().map(String::from),
            postal_code: self.postal_code.clone().map(String::from),
            country: self.country.clone(),
        }
    }
}

//! Where an order goes, and how.

use serde::{Deserialize, Serialize};

use crate::{Country, Label, Text};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Address {
    pub name: Label,
    pub phone: Label,
    pub line1: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line2: Option<Text>,
    pub city: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_code: Option<Text>,
    pub country: Country,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Shipment {
    pub carrier: Label,
    pub tracking_number: Label,
}

impl Address {
    /// A phone number as it is searched for: its digits, so that spacing and punctuation do not matter.
    pub fn phone_key(phone: &str) -> String {
        phone.chars().filter(char::is_ascii_digit).take(32).collect()
    }
}

/// Written by hand so that no log line can carry personal data.
impl std::fmt::Debug for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Address").field("country", &self.country).finish_non_exhaustive()
    }
}

//! Where an order goes, and how.

use serde::{Deserialize, Serialize};

use crate::normalize::code_key;
use crate::{Label, Text};

/// An address as a person wrote it. A stored one opens whatever it holds, and a new one is checked before it is stored.
/// A quote needs only `country`, `region` and `postal_code`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Address {
    #[schema(value_type = Label, required = true)]
    #[serde(default)]
    pub name: String,
    #[schema(value_type = Label, required = true)]
    #[serde(default)]
    pub phone: String,
    #[schema(value_type = Label, required = true)]
    #[serde(default)]
    pub line1: String,
    #[schema(value_type = Option<Text>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line2: Option<String>,
    #[schema(value_type = Label, required = true)]
    #[serde(default)]
    pub city: String,
    /// A name or an ISO 3166-2 code. It is required where the shipping fee or a tax depends on it.
    #[schema(value_type = Option<Text>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    #[schema(value_type = Option<Text>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_code: Option<String>,
    /// An ISO 3166-1 code or a name. Answers give the two-letter code.
    pub country: String,
}

/// The address of a party to an invoice. Every Address is one.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PostalAddress {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<Text>,
    pub line1: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line2: Option<Text>,
    pub city: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_code: Option<Text>,
    /// An ISO 3166-1 code or a name. Answers give the two-letter code.
    pub country: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Shipment {
    pub carrier: Label,
    pub tracking_number: Label,
}

impl Shipment {
    /// Whether both name the same parcel, however they are spelt.
    pub fn is_same_parcel(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// The same for every spelling.
    pub fn key(&self) -> [String; 2] {
        [&self.carrier, &self.tracking_number].map(|text| code_key(text.as_str()))
    }
}

/// Written by hand so that no log line can carry personal data.
impl std::fmt::Debug for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Address").field("country", &self.country).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for PostalAddress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PostalAddress").field("country", &self.country).finish_non_exhaustive()
    }
}

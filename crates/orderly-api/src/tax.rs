//! The tax table, and members' exemptions.

use order_types::{Currency, Label, MemberId, Money, TaxClass, TaxName, TaxPercent, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// With no rows, no tax is charged.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaxRates {
    /// The currencies whose prices and fees include tax. In any other, tax is added.
    #[serde(default)]
    pub prices_include_tax: Vec<Currency>,
    /// The class of the shipping fee. Left out, each part of the fee is taxed as its line is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shipping_class: Option<TaxClass>,
    /// Where the shop is. Pickups, and orders with no address, are taxed there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<TaxOrigin>,
    pub rates: Vec<TaxRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaxOrigin {
    pub country: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_code: Option<Text>,
}

/// For each name, the most specific row for an address and a class applies. Rows of different names stack.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TaxRow {
    pub name: TaxName,
    /// An ISO 3166-1 code or a name.
    pub country: String,
    /// An ISO 3166-2 code or a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_prefix: Option<Label>,
    /// `standard` if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<TaxClass>,
    pub percent: TaxPercent,
}

/// What one rate comes to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Tax)]
pub struct TaxView {
    pub name: TaxName,
    pub percent: TaxPercent,
    /// What it is charged on.
    pub net: Money,
    pub amount: Money,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ExemptionRequest {
    /// For the shop's records, such as the number of a certificate.
    pub reason: Label,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
pub struct TaxExemption {
    pub member_id: MemberId,
    pub reason: String,
    pub actor: String,
    pub created_at: Timestamp,
}

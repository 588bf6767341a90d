//! SKUs, sales, stock and the shipping table.

use order_types::{Count, Currency, Delta, Label, Money, Seconds, Sku, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A SKU as buyers see it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Listing {
    pub sku: Sku,
    pub name: String,
    /// What a unit costs now.
    pub price: Money,
    pub currency: Currency,
    pub in_stock: bool,
    /// The usual price, while a sale lowers it.
    pub list_price: Option<Money>,
    pub sale_ends_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSku {
    pub sku: Sku,
    pub name: Label,
    pub price: Money,
    pub reward_points: Option<Count>,
    pub pay_within_seconds: Option<Seconds>,
    pub limit_per_member: Option<Count>,
    pub on_sale: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SkuTerms {
    pub name: Label,
    pub price: Money,
    /// Points that each unit earns on completion.
    pub reward_points: Option<Count>,
    pub pay_within_seconds: Option<Seconds>,
    /// Units in one member's orders that are not closed, less refunded ones.
    pub limit_per_member: Option<Count>,
    /// False takes the SKU off sale. Left out, it stays as it is, and a new SKU is on sale.
    pub on_sale: Option<bool>,
}

/// A term that is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SkuChanges {
    /// Refuses with `version_conflict` if the terms have been saved since this version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_version: Option<Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reward_points: Option<Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_sale: Option<bool>,
    /// Null removes it.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Seconds>)]
    pub pay_within_seconds: Option<Option<Seconds>>,
    /// Null removes it.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Count>)]
    pub limit_per_member: Option<Option<Count>>,
}

/// Reads a null as `Some(None)`, which tells it apart from a field that was left out.
fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = StockedSku)]
pub struct SkuView {
    pub sku: Sku,
    pub name: String,
    pub price: Money,
    pub on_sale: bool,
    pub reward_points: i64,
    pub pay_within_seconds: Option<i64>,
    pub limit_per_member: Option<i64>,
    pub available: i64,
    pub reserved: i64,
    pub sold: i64,
    /// The part of `sold` that waits to be shipped.
    pub unshipped: i64,
    /// Units that orders hold and the last stocktake did not find. The next units to become available cover them.
    pub shortfall: i64,
    pub sale: Option<SaleView>,
    /// Rises when the terms are saved, but not with stock or sales.
    pub version: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SaleTerms {
    pub price: Money,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    /// Units at the sale price.
    pub quantity: Option<Count>,
    /// Units that one member may buy in this sale.
    pub limit_per_member: Option<Count>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Sale)]
pub struct SaleView {
    pub price: Money,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub quantity: Option<i64>,
    pub limit_per_member: Option<i64>,
    /// Units bought in this sale by orders that are not closed, less refunded ones.
    pub taken: i64,
    /// Whether it sets the price now.
    pub running: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub delta: Delta,
    pub reason: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
#[schema(as = StockEntry)]
pub struct AdjustmentView {
    pub id: String,
    pub delta: i64,
    pub reason: Option<String>,
    pub actor: String,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShelfCount {
    /// Every unit on the shelf, those that wait for payment or shipping included.
    pub counted: Count,
    /// `available + reserved + unshipped - shortfall` when the count began. With it, shipping may go on meanwhile.
    pub expected: Option<Count>,
    pub reason: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Stocktake {
    pub sku: SkuView,
    /// The change to `available`.
    pub delta: i64,
    /// Units that orders are waiting for and the shelf does not have.
    pub shortfall: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub created: i64,
    pub updated: i64,
    pub items: Vec<SkuView>,
    pub warnings: Vec<ImportWarning>,
}

/// Where an import did less, or other, than the file may have meant.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ImportWarning {
    /// As a spreadsheet counts it.
    pub row: i64,
    pub column: String,
    pub code: WarningCode,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WarningCode {
    /// The SKU exists, so the row's stock was not applied.
    StockIgnored,
    /// A new SKU differs from another only in letter case, width, spaces or leading zeros.
    SimilarSku,
    /// The column names a term of a SKU that the import does not set.
    ColumnIgnored,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShippingRow {
    /// An ISO 3166-1 code or a name. Left out for every other country.
    pub country: Option<String>,
    /// An ISO 3166-2 code or a name, which may be the shop's own. Left out for the rest of the country.
    pub region: Option<String>,
    /// False refuses the destination.
    pub deliverable: Option<bool>,
    pub fee: Option<Money>,
    /// The cost of the goods, after discounts, from which shipping is free.
    pub free_from: Option<Money>,
}

/// With no rows, shipping is free everywhere. With any, a destination that matches none is refused.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShippingTable {
    pub rates: Vec<ShippingRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SavedShippingTable {
    pub rates: Vec<ShippingRow>,
    /// Names that are no region of their country. Such a row matches only that name, so check these for slips.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub unknown_regions: Vec<String>,
}

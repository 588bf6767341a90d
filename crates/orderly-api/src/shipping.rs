//! The shipping table.

use order_types::{Count, Currency, LocationCode, Money, ShippingMethod};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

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
    /// `standard` if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<ShippingMethod>,
    /// Of a place's rows for a method, the one with the lowest limit that covers the goods applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_grams: Option<Count>,
    /// Makes the method a pickup at this location.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickup_at: Option<LocationCode>,
    /// The row is for orders in this currency; the shop's if left out. A refusal without one holds in every currency.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<Currency>,
}

/// With no rows, shipping is free everywhere. With any, a destination or currency that matches none is refused.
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

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PickupLocations {
    pub items: Vec<PickupLocation>,
}

/// A place where buyers collect goods.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PickupLocation {
    /// As in the `pickup_at` of a quote or an order.
    pub code: LocationCode,
    pub name: String,
    pub address: Option<String>,
}

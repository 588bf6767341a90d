//! What a client needs to know about the shop.

use order_types::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ShopFacts {
    pub currency: Currency,
    /// Decimals in the currency's minor unit.
    pub exponent: u32,
    pub time_zone: String,
    pub return_within_seconds: i64,
}

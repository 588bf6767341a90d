//! Promotions, coupons and points.

use order_types::{
    Count, CouponCode, Currency, Delta, Label, Money, OrderSn, Percent, PromotionId, Quantity, Sku, Text, Timestamp,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Give one of `spend`, `multi_buy` and `tiers`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PromotionTerms {
    pub name: Label,
    /// It applies to orders in this currency only. Left out, that is the shop's, and for a multi-buy every currency.
    pub currency: Option<Currency>,
    /// The SKUs that it covers; all if left out.
    pub skus: Option<Vec<Sku>>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub spend: Option<Vec<SpendStep>>,
    pub multi_buy: Option<MultiBuy>,
    pub tiers: Option<Vec<Tier>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SpendStep {
    /// The least that the covered goods must cost.
    pub from: Money,
    pub amount_off: Money,
}

/// Of every `buy + free` covered units in a cart, the `free` cheapest cost nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MultiBuy {
    pub buy: Quantity,
    pub free: Quantity,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    /// Units of one SKU.
    pub from_quantity: Quantity,
    pub unit_price: Money,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Promotion)]
pub struct PromotionView {
    pub id: PromotionId,
    pub name: String,
    /// Null for every currency.
    pub currency: Option<Currency>,
    pub skus: Option<Vec<Sku>>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub spend: Option<Vec<SpendStep>>,
    pub multi_buy: Option<MultiBuy>,
    pub tiers: Option<Vec<Tier>>,
    pub enabled: bool,
    pub created_at: Timestamp,
}

/// Give one of `amount_off`, `percent_off` and `free_shipping`. A limit left out is no limit.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CouponTerms {
    pub code: CouponCode,
    /// It applies to orders in this currency only; the shop's if left out.
    pub currency: Option<Currency>,
    pub amount_off: Option<Money>,
    pub percent_off: Option<Percent>,
    /// True waives the shipping fee, up to `max_discount`.
    pub free_shipping: Option<bool>,
    /// True if left out. If false, an order with the coupon gets no promotion.
    pub combines_with_promotions: Option<bool>,
    pub max_discount: Option<Money>,
    /// The least that the goods in scope must cost.
    pub min_subtotal: Option<Money>,
    pub total_limit: Option<Count>,
    pub per_member_limit: Option<Count>,
    /// The SKUs in scope; all if left out.
    pub skus: Option<Vec<Sku>>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
#[schema(as = Coupon)]
pub struct CouponView {
    pub code: CouponCode,
    /// Never null in an answer.
    pub currency: Option<Currency>,
    pub amount_off: Option<Money>,
    pub percent_off: Option<i64>,
    pub free_shipping: bool,
    pub combines_with_promotions: bool,
    pub max_discount: Option<Money>,
    pub min_subtotal: Option<Money>,
    pub total_limit: Option<i64>,
    pub per_member_limit: Option<i64>,
    #[cfg_attr(feature = "sql", sqlx(json))]
    pub skus: Option<Vec<Sku>>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub enabled: bool,
    /// Orders that hold it and are not closed.
    pub used: i64,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Balance {
    pub balance: i64,
    /// Rewards that were taken back after they had been spent. The member's next points repay them.
    pub owed: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
pub struct PointEntry {
    pub id: String,
    /// `adjusted`, `spent`, `given_back`, `rewarded`, `reward_taken_back` or `debt_repaid`.
    pub kind: String,
    pub delta: i64,
    /// The change in what the member owes.
    pub owed: i64,
    /// What was due beyond `delta`, and was let go.
    pub waived: i64,
    pub order_sn: Option<OrderSn>,
    /// Shown to staff only, as is `actor`.
    pub reason: Option<String>,
    pub actor: Option<String>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PointAdjustment {
    pub delta: Delta,
    pub reason: Option<Text>,
}

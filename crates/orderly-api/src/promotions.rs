//! Coupons and points.

use order_types::{Count, CouponCode, Currency, Delta, Money, OrderSn, Percent, Sku, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Give `amount_off` or `percent_off`. A limit left out is no limit.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CouponTerms {
    pub code: CouponCode,
    /// It applies to orders in this currency only; the shop's if left out.
    pub currency: Option<Currency>,
    pub amount_off: Option<Money>,
    pub percent_off: Option<Percent>,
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

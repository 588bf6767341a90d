//! What a refusal is about, as data, so that a client can word it in its own language and money.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Currency, Money, Sku, Timestamp};

/// Only the facts that bear on a refusal are present.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Facts {
    /// The field of the request that is at fault, such as `address.region`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The lines at fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<LineFacts>,
    /// Why a coupon does not apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub term: Option<CouponTerm>,
    /// When a coupon starts or ended, or when the time for returns ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    /// The least that a coupon's goods must cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_subtotal: Option<Money>,
    /// The member's points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balance: Option<i64>,
    /// What the order comes to now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payable: Option<Money>,
    /// The fee for shipping to a new address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shipping: Option<Money>,
    /// What is left to refund.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refundable: Option<Money>,
    /// The currency of these amounts. If it is left out, it is the shop's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<Currency>,
    /// The present version of what `expected_version` was about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct LineFacts {
    pub sku: Sku,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The most units that the line could have had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available: Option<i64>,
    /// The limit for each member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CouponTerm {
    /// No coupon has this code.
    Code,
    /// It is switched off.
    Enabled,
    StartsAt,
    EndsAt,
    TotalLimit,
    PerMemberLimit,
    Skus,
    /// It is for orders in another currency.
    Currency,
    MinSubtotal,
    /// It would replace promotions that save more.
    CombinesWithPromotions,
}

impl LineFacts {
    pub fn new(sku: &Sku) -> Self {
        Self { sku: sku.clone(), name: None, available: None, limit: None }
    }
}

impl From<LineFacts> for Facts {
    fn from(line: LineFacts) -> Self {
        Self { lines: vec![line], ..Self::default() }
    }
}

impl From<CouponTerm> for Facts {
    fn from(term: CouponTerm) -> Self {
        Self { term: Some(term), ..Self::default() }
    }
}

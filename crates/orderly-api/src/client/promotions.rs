//! Calls about promotions, coupons and points.

use order_types::{CouponCode, IdempotencyKey, MemberId, Page, Paging, PromotionId};
use reqwest::Method;

use super::{Call, Client};
use crate::promotions::{Balance, CouponTerms, CouponView, PointAdjustment, PointEntry, PromotionTerms, PromotionView};

impl Client {
    /// Create a promotion.
    pub fn create_promotion(&self, key: Option<&IdempotencyKey>, terms: &PromotionTerms) -> Call<PromotionView> {
        self.call(Method::POST, &["v1", "admin", "promotions"]).key(key).json(terms)
    }

    /// List promotions.
    pub fn list_promotions(&self, paging: &Paging) -> Call<Page<PromotionView>> {
        self.call(Method::GET, &["v1", "admin", "promotions"]).query(paging)
    }

    /// Read a promotion.
    pub fn get_promotion(&self, id: &PromotionId) -> Call<PromotionView> {
        self.call(Method::GET, &["v1", "admin", "promotions", id.as_str()])
    }

    /// Switch a promotion off; orders that have it keep it.
    pub fn disable_promotion(&self, id: &PromotionId) -> Call<PromotionView> {
        self.call(Method::POST, &["v1", "admin", "promotions", id.as_str(), "disable"])
    }

    /// Switch a promotion back on.
    pub fn enable_promotion(&self, id: &PromotionId) -> Call<PromotionView> {
        self.call(Method::POST, &["v1", "admin", "promotions", id.as_str(), "enable"])
    }

    /// Create a coupon.
    pub fn create_coupon(&self, terms: &CouponTerms) -> Call<CouponView> {
        self.call(Method::POST, &["v1", "admin", "coupons"]).json(terms)
    }

    /// List coupons.
    pub fn list_coupons(&self, paging: &Paging) -> Call<Page<CouponView>> {
        self.call(Method::GET, &["v1", "admin", "coupons"]).query(paging)
    }

    /// Read a coupon.
    pub fn get_coupon(&self, code: &CouponCode) -> Call<CouponView> {
        self.call(Method::GET, &["v1", "admin", "coupons", code.as_str()])
    }

    /// Switch a coupon off; orders that hold it keep it.
    pub fn disable_coupon(&self, code: &CouponCode) -> Call<CouponView> {
        self.call(Method::POST, &["v1", "admin", "coupons", code.as_str(), "disable"])
    }

    /// Switch a coupon back on.
    pub fn enable_coupon(&self, code: &CouponCode) -> Call<CouponView> {
        self.call(Method::POST, &["v1", "admin", "coupons", code.as_str(), "enable"])
    }

    /// Read my balance of points.
    pub fn my_points(&self) -> Call<Balance> {
        self.call(Method::GET, &["v1", "me", "points"])
    }

    /// Read my ledger of points.
    pub fn my_point_entries(&self, paging: &Paging) -> Call<Page<PointEntry>> {
        self.call(Method::GET, &["v1", "me", "points", "entries"]).query(paging)
    }

    /// Read a member's balance of points.
    pub fn inspect_points(&self, id: &MemberId) -> Call<Balance> {
        self.call(Method::GET, &["v1", "admin", "members", id.as_str(), "points"])
    }

    /// Read a member's ledger of points.
    pub fn inspect_point_entries(&self, id: &MemberId, paging: &Paging) -> Call<Page<PointEntry>> {
        self.call(Method::GET, &["v1", "admin", "members", id.as_str(), "points", "entries"]).query(paging)
    }

    /// Add or remove a member's points.
    pub fn adjust_points(&self, id: &MemberId, key: &IdempotencyKey, adjustment: &PointAdjustment) -> Call<Balance> {
        self.call(Method::POST, &["v1", "admin", "members", id.as_str(), "points"]).key(Some(key)).json(adjustment)
    }
}

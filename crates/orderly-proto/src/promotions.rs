//! Promotions, coupons and points.

use order_types::{CouponCode, Keyed, MemberId, Page, Paging, PromotionId};
use orderly_api::promotions::{
    Balance, CouponTerms, CouponView, PointAdjustment, PointEntry, PromotionTerms, PromotionView,
};

pub type PromotionPage = Page<PromotionView>;
pub type CouponPage = Page<CouponView>;
pub type PointPage = Page<PointEntry>;

pair!(PromotionPage { items, next_cursor });
pair!(CouponPage { items, next_cursor });
pair!(PointPage { items, next_cursor });
pair!(CouponTerms {
    code,
    currency,
    amount_off,
    percent_off,
    free_shipping,
    combines_with_promotions,
    max_discount,
    min_subtotal,
    total_limit,
    per_member_limit,
    skus,
    starts_at,
    ends_at
});
pair!(CouponView {
    code,
    currency,
    amount_off,
    percent_off,
    free_shipping,
    combines_with_promotions,
    max_discount,
    min_subtotal,
    total_limit,
    per_member_limit,
    skus,
    starts_at,
    ends_at,
    enabled,
    used,
    created_at
});
pair!(PointAdjustment { delta, reason });
pair!(Balance { balance, owed });
pair!(PointEntry { id, kind, delta, owed, waived, order_sn, reason, actor, created_at });

messages! {
    struct NewPromotion { terms: PromotionTerms, keyed: Option<Keyed> }
    struct PromotionRef { id: PromotionId }
    struct SwitchPromotion { id: PromotionId, enabled: bool }
    struct PromotionAnswer { promotion: PromotionView }
    struct CouponRef { code: CouponCode }
    struct SwitchCoupon { code: CouponCode, enabled: bool }
    struct MemberRef { member_id: MemberId }
    struct AdjustPoints { keyed: Keyed, member_id: MemberId, adjustment: PointAdjustment }
    struct PointFilter { member_id: MemberId, paging: Paging }
}

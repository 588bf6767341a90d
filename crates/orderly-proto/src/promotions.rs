//! Coupons and points.

use order_types::{CouponCode, Keyed, MemberId, Page, Paging};
use orderly_api::promotions::{Balance, CouponTerms, CouponView, PointAdjustment, PointEntry};

pub type CouponPage = Page<CouponView>;
pub type PointPage = Page<PointEntry>;

pair!(CouponPage { items, next_cursor });
pair!(PointPage { items, next_cursor });
pair!(CouponTerms {
    code,
    currency,
    amount_off,
    percent_off,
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
    struct CouponRef { code: CouponCode }
    struct SwitchCoupon { code: CouponCode, enabled: bool }
    struct MemberRef { member_id: MemberId }
    struct AdjustPoints { keyed: Keyed, member_id: MemberId, adjustment: PointAdjustment }
    struct PointFilter { member_id: MemberId, paging: Paging }
}

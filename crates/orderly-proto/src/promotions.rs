//! Coupons and points.

use order_store::keys::Keyed;
use order_types::{Count, CouponCode, MemberId, Money, OrderSn, Page, Paging, Percent, Sku, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::catalogue::Adjustment;

pub type CouponPage = Page<CouponView>;
pub type PointPage = Page<PointEntry>;

pair!(CouponPage { items, next_cursor });
pair!(PointPage { items, next_cursor });

messages! {
    struct CouponRef { code: CouponCode }

    /// Give `amount_off` or `percent_off`. A limit left out is no limit.
    #[derive(Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct CouponTerms {
        code: CouponCode,
        amount_off: Option<Money>,
        percent_off: Option<Percent>,
        max_discount: Option<Money>,
        /// The least that the goods in scope must cost.
        min_subtotal: Option<Money>,
        total_limit: Option<Count>,
        per_member_limit: Option<Count>,
        /// The SKUs in scope; all if left out.
        skus: Option<Vec<Sku>>,
        starts_at: Option<Timestamp>,
        ends_at: Option<Timestamp>,
    }

    struct SwitchCoupon { code: CouponCode, enabled: bool }

    #[derive(Serialize, ToSchema, sqlx::FromRow)]
    #[schema(as = Coupon)]
    struct CouponView {
        code: CouponCode,
        amount_off: Option<Money>,
        percent_off: Option<i64>,
        max_discount: Option<Money>,
        min_subtotal: Option<Money>,
        total_limit: Option<i64>,
        per_member_limit: Option<i64>,
        #[sqlx(json)]
        skus: Option<Vec<Sku>>,
        starts_at: Option<Timestamp>,
        ends_at: Option<Timestamp>,
        enabled: bool,
        /// Orders that hold it and are not closed.
        used: i64,
        created_at: Timestamp,
    }

    struct MemberRef { member_id: MemberId }

    struct AdjustPoints { keyed: Keyed, member_id: MemberId, adjustment: Adjustment }

    #[derive(Serialize, ToSchema)]
    struct Balance {
        balance: i64,
        /// Rewards that were taken back after they had been spent. The member's next points repay them.
        owed: i64,
    }

    struct PointFilter { member_id: MemberId, paging: Paging }

    #[derive(Serialize, ToSchema, sqlx::FromRow)]
    struct PointEntry {
        id: String,
        /// `adjusted`, `spent`, `given_back`, `rewarded`, `reward_taken_back` or `debt_repaid`.
        kind: String,
        delta: i64,
        /// The change in what the member owes.
        owed: i64,
        /// What was due beyond `delta`, and was let go.
        waived: i64,
        order_sn: Option<OrderSn>,
        /// Shown to staff only, as is `actor`.
        reason: Option<String>,
        actor: Option<String>,
        created_at: Timestamp,
    }
}

//! Coupons and points, for members and for staff.

use orderly_api::promotions::{Balance, CouponTerms, CouponView, PointAdjustment, PointEntry};
use orderly_proto::promotions::*;

use super::check_covered_skus;
use crate::http::prelude::*;

router![
    create_coupon,
    list_coupons,
    get_coupon,
    disable_coupon,
    enable_coupon,
    my_points,
    my_point_entries,
    inspect_points,
    inspect_point_entries,
    adjust_points,
];

/// Create a coupon
#[utoipa::path(post, path = "/v1/admin/coupons", tag = "Admin: coupons", request_body = CouponTerms,
    responses((status = 201, body = CouponView)))]
async fn create_coupon(app: State<App>, staff: Staff, Body(terms): Body<CouponTerms>) -> Created<CouponView> {
    check_covered_skus(terms.skus.as_deref())?;
    let terms = CouponTerms { currency: app.rules.other_currency(terms.currency.as_ref())?, ..terms };
    created(with_currency(&app, app.inventory.create_coupon(&terms, &staff.actor()).await?))
}

/// List coupons
#[utoipa::path(get, path = "/v1/admin/coupons", tag = "Admin: coupons", params(Paging), responses((status = 200, body = Page<CouponView>)))]
async fn list_coupons(app: State<App>, staff: Staff, Query(paging): Query<Paging>) -> Answer<CouponPage> {
    Ok(Json(app.inventory.list_coupons(&paging, &staff.actor()).await?.map(|view| with_currency(&app, view))))
}

/// Read a coupon
#[utoipa::path(get, path = "/v1/admin/coupons/{code}", tag = "Admin: coupons", responses((status = 200, body = CouponView)))]
async fn get_coupon(app: State<App>, staff: Staff, Id(code): Id<CouponCode>) -> Answer<CouponView> {
    Ok(Json(with_currency(&app, app.inventory.get_coupon(&CouponRef { code }, &staff.actor()).await?)))
}

/// Switch a coupon off; orders that hold it keep it
#[utoipa::path(post, path = "/v1/admin/coupons/{code}/disable", tag = "Admin: coupons", responses((status = 200, body = CouponView)))]
async fn disable_coupon(app: State<App>, staff: Staff, Id(code): Id<CouponCode>, _: NoBody) -> Answer<CouponView> {
    let view = app.inventory.switch_coupon(&SwitchCoupon { code, enabled: false }, &staff.actor()).await?;
    Ok(Json(with_currency(&app, view)))
}

/// Switch a coupon back on
#[utoipa::path(post, path = "/v1/admin/coupons/{code}/enable", tag = "Admin: coupons", responses((status = 200, body = CouponView)))]
async fn enable_coupon(app: State<App>, staff: Staff, Id(code): Id<CouponCode>, _: NoBody) -> Answer<CouponView> {
    let view = app.inventory.switch_coupon(&SwitchCoupon { code, enabled: true }, &staff.actor()).await?;
    Ok(Json(with_currency(&app, view)))
}

/// Inventory does not know the shop's currency.
fn with_currency(app: &App, view: CouponView) -> CouponView {
    CouponView { currency: view.currency.or_else(|| Some(app.rules.currency.clone())), ..view }
}

/// Read my balance of points
#[utoipa::path(get, path = "/v1/me/points", tag = "Points", responses((status = 200, body = Balance)))]
async fn my_points(app: State<App>, member: Member) -> Answer<Balance> {
    Ok(Json(app.inventory.get_points(&MemberRef { member_id: member.0.clone() }, &member.actor()).await?))
}

/// Read my ledger of points
#[utoipa::path(get, path = "/v1/me/points/entries", tag = "Points", params(Paging), responses((status = 200, body = Page<PointEntry>)))]
async fn my_point_entries(app: State<App>, member: Member, Query(paging): Query<Paging>) -> Answer<PointPage> {
    let page =
        app.inventory.list_point_entries(&PointFilter { member_id: member.0.clone(), paging }, &member.actor()).await?;
    Ok(Json(page.map(|entry| PointEntry { reason: None, actor: None, ..entry })))
}

/// Read a member's balance of points
#[utoipa::path(get, path = "/v1/admin/members/{id}/points", tag = "Admin: members", responses((status = 200, body = Balance)))]
async fn inspect_points(app: State<App>, staff: Staff, Name(member_id): Name<MemberId>) -> Answer<Balance> {
    Ok(Json(app.inventory.get_points(&MemberRef { member_id }, &staff.actor()).await?))
}

/// Read a member's ledger of points
#[utoipa::path(get, path = "/v1/admin/members/{id}/points/entries", tag = "Admin: members", params(Paging),
    responses((status = 200, body = Page<PointEntry>)))]
async fn inspect_point_entries(
    app: State<App>,
    staff: Staff,
    Name(member_id): Name<MemberId>,
    Query(paging): Query<Paging>,
) -> Answer<PointPage> {
    Ok(Json(app.inventory.list_point_entries(&PointFilter { member_id, paging }, &staff.actor()).await?))
}

/// Add or remove a member's points
#[utoipa::path(post, path = "/v1/admin/members/{id}/points", tag = "Admin: members", params(Key), request_body = PointAdjustment,
    responses((status = 200, body = Balance)))]
async fn adjust_points(
    app: State<App>,
    staff: Staff,
    Name(member_id): Name<MemberId>,
    key: Key,
    Body(adjustment): Body<PointAdjustment>,
) -> Answer<Balance> {
    let keyed = key.for_request(&staff.0, ("points", &member_id, &adjustment));
    Ok(Json(app.inventory.adjust_points(&AdjustPoints { keyed, member_id, adjustment }, &staff.actor()).await?))
}

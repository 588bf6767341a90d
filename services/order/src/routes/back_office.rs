//! The pick list, notes, the summary, erasure and the log of staff's actions.

use order_store::actions::{self, StaffAction};
use orderly_proto::promotions::MemberRef;

use super::prelude::*;
use crate::erasure;
use crate::notes::{self, Note};
use crate::views::{Days, Pick, Summary};

router![pick_list, add_note, list_notes, summary, erase_member, list_order_actions, list_inventory_actions];

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NoteRequest {
    text: Label,
}

#[derive(Serialize, ToSchema)]
struct Erased {
    orders: usize,
}

/// List what is to be packed, oldest payment first
#[utoipa::path(get, path = "/v1/admin/pick-list", tag = "Admin: orders", params(Paging), responses((status = 200, body = Page<Pick>)))]
async fn pick_list(app: State<App>, _: Staff, Query(paging): Query<Paging>) -> Answer<Page<Pick>> {
    Ok(Json(views::pick_list(&mut app.db.conn().await?, &paging).await?))
}

/// Add an internal note to an order
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/notes", tag = "Admin: orders", params(OptionalKey), request_body = NoteRequest,
    responses((status = 201, body = Note)))]
async fn add_note(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    OptionalKey(key): OptionalKey,
    Body(request): Body<NoteRequest>,
) -> Created<Note> {
    let cause = staff.cause();
    let keyed = key.map(|key| key.for_request(&staff.0, ("note", &sn)));
    created(app.db.transact(|tx| notes::add(tx, &sn, &request.text, keyed.as_ref(), &cause).boxed()).await?)
}

/// List an order's internal notes
#[utoipa::path(get, path = "/v1/admin/orders/{sn}/notes", tag = "Admin: orders", params(Paging), responses((status = 200, body = Page<Note>)))]
async fn list_notes(
    app: State<App>,
    _: Staff,
    Id(sn): Id<OrderSn>,
    Query(paging): Query<Paging>,
) -> Answer<Page<Note>> {
    Ok(Json(notes::list(&mut app.db.conn().await?, &sn, &paging).await?))
}

/// Sum up a range of days, and count what needs attention
#[utoipa::path(get, path = "/v1/admin/summary", tag = "Admin: finance", params(Days), responses((status = 200, body = Summary)))]
async fn summary(app: State<App>, _: Staff, Query(range): Query<Days>) -> Answer<Summary> {
    Ok(Json(views::summary(&mut app.db.conn().await?, &app.rules, range).await?))
}

/// Erase a member's names, phones, addresses, tracking numbers, notes and reasons
#[utoipa::path(post, path = "/v1/admin/members/{id}/erase", tag = "Admin: members", responses((status = 200, body = Erased)))]
async fn erase_member(app: State<App>, staff: Staff, Name(member_id): Name<MemberId>, _: NoBody) -> Answer<Erased> {
    let cause = staff.cause();
    let orders = app.db.transact(|tx| erasure::erase(tx, &member_id, &cause).boxed()).await?;
    app.inventory.erase_member(&MemberRef { member_id }, &cause).await?;
    Ok(Json(Erased { orders }))
}

/// Read who did what to refunds, returns, webhooks, members and controls
#[utoipa::path(get, path = "/v1/admin/actions/orders", tag = "Operations", params(Paging), responses((status = 200, body = Page<StaffAction>)))]
async fn list_order_actions(app: State<App>, _: Staff, Query(paging): Query<Paging>) -> Answer<Page<StaffAction>> {
    Ok(Json(actions::list(&mut app.db.conn().await?, &paging).await?))
}

/// Read who did what to SKUs, coupons and shipping rates
#[utoipa::path(get, path = "/v1/admin/actions/inventory", tag = "Operations", params(Paging),
    responses((status = 200, body = Page<StaffAction>)))]
async fn list_inventory_actions(
    app: State<App>,
    staff: Staff,
    Query(paging): Query<Paging>,
) -> Answer<Page<StaffAction>> {
    Ok(Json(app.inventory.list_actions(&paging, &staff.cause()).await?))
}

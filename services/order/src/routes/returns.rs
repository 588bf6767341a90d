//! Returns, for members and for staff.

use order_fsm::returns::{ReturnEvent, ReturnStatus};
use order_store::Cause;

use super::prelude::*;
use crate::returns;
use crate::views::{ReturnChange, ReturnView, Scope};

router![
    request_return,
    list_order_returns,
    list_returns,
    get_return,
    withdraw_return,
    ship_return,
    inspect_returns,
    search_returns,
    inspect_return,
    approve_return,
    reject_return,
    receive_return,
];
status_filter!(ByStatus, ReturnStatus);

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReturnRequest {
    #[schema(min_items = 1, max_items = 200)]
    lines: Vec<Units>,
    reason: Text,
    /// The order's.
    // Skipped when absent, so that it leaves the fingerprints of stored keys as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_version: Option<Count>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Reception {
    /// Whether the units go back on sale.
    restock: bool,
    /// The order's, which the refund changes.
    expected_version: Option<Count>,
}

async fn list(app: &App, scope: Scope<'_>, ByStatus { status, limit, cursor }: ByStatus) -> Answer<Page<ReturnView>> {
    Ok(Json(views::returns(&mut app.db.conn().await?, scope, status, &Paging { limit, cursor }).await?))
}

async fn get(app: &App, id: &ReturnId, owner: Option<&MemberId>) -> Answer<ReturnView> {
    Ok(Json(order_store::returns::load(&mut app.db.conn().await?, id, owner).await?.into()))
}

async fn decide(
    app: &App,
    id: &ReturnId,
    owner: Option<&MemberId>,
    event: ReturnEvent,
    cause: Cause,
) -> Answer<ReturnChange> {
    Ok(Json(app.db.transact(|tx| returns::decide(tx, id, owner, event, &cause).boxed()).await?))
}

/// Ask to return units of my completed order
#[utoipa::path(post, path = "/v1/orders/{sn}/returns", tag = "Returns", params(Key), request_body = ReturnRequest,
    responses((status = 201, body = ReturnView)))]
async fn request_return(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    key: Key,
    Body(body): Body<ReturnRequest>,
) -> Created<ReturnView> {
    let (keyed, window) = (key.for_request(&member.0, ("return", &sn, &body)), app.rules.return_within_seconds.into());
    let request = returns::Request {
        keyed,
        sn,
        units: merge_lines(body.lines)?,
        reason: body.reason,
        expected_version: body.expected_version,
        window,
        cause: member.cause(),
    };
    created(app.db.transact(|tx| returns::request(tx, &request).boxed()).await?.into())
}

/// List my order's returns
#[utoipa::path(get, path = "/v1/orders/{sn}/returns", tag = "Returns", params(ByStatus),
    responses((status = 200, body = Page<ReturnView>)))]
async fn list_order_returns(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    Query(query): Query<ByStatus>,
) -> Answer<Page<ReturnView>> {
    list(&app, Scope { order: Some(&sn), owner: Some(&member.0) }, query).await
}

/// List my returns
#[utoipa::path(get, path = "/v1/returns", tag = "Returns", params(ByStatus), responses((status = 200, body = Page<ReturnView>)))]
async fn list_returns(app: State<App>, member: Member, Query(query): Query<ByStatus>) -> Answer<Page<ReturnView>> {
    list(&app, Scope { order: None, owner: Some(&member.0) }, query).await
}

/// Read my return
#[utoipa::path(get, path = "/v1/returns/{id}", tag = "Returns", responses((status = 200, body = ReturnView)))]
async fn get_return(app: State<App>, member: Member, Id(id): Id<ReturnId>) -> Answer<ReturnView> {
    get(&app, &id, Some(&member.0)).await
}

/// Withdraw my return
#[utoipa::path(post, path = "/v1/returns/{id}/withdraw", tag = "Returns", responses((status = 200, body = ReturnChange)))]
async fn withdraw_return(app: State<App>, member: Member, Id(id): Id<ReturnId>, _: NoBody) -> Answer<ReturnChange> {
    decide(&app, &id, Some(&member.0), ReturnEvent::Withdraw, member.cause()).await
}

/// Say how my return was sent
#[utoipa::path(put, path = "/v1/returns/{id}/shipment", tag = "Returns", request_body = Shipment,
    responses((status = 200, body = ReturnView)))]
async fn ship_return(
    app: State<App>,
    member: Member,
    Id(id): Id<ReturnId>,
    Body(shipment): Body<Shipment>,
) -> Answer<ReturnView> {
    let cause = member.cause();
    Ok(Json(app.db.transact(|tx| returns::set_shipment(tx, &id, &member.0, &shipment, &cause).boxed()).await?.into()))
}

/// List an order's returns
#[utoipa::path(get, path = "/v1/admin/orders/{sn}/returns", tag = "Admin: returns", params(ByStatus),
    responses((status = 200, body = Page<ReturnView>)))]
async fn inspect_returns(
    app: State<App>,
    _: Staff,
    Id(sn): Id<OrderSn>,
    Query(query): Query<ByStatus>,
) -> Answer<Page<ReturnView>> {
    list(&app, Scope { order: Some(&sn), owner: None }, query).await
}

/// List returns
#[utoipa::path(get, path = "/v1/admin/returns", tag = "Admin: returns", params(ByStatus),
    responses((status = 200, body = Page<ReturnView>)))]
async fn search_returns(app: State<App>, _: Staff, Query(query): Query<ByStatus>) -> Answer<Page<ReturnView>> {
    list(&app, Scope::default(), query).await
}

/// Read a return
#[utoipa::path(get, path = "/v1/admin/returns/{id}", tag = "Admin: returns", responses((status = 200, body = ReturnView)))]
async fn inspect_return(app: State<App>, _: Staff, Id(id): Id<ReturnId>) -> Answer<ReturnView> {
    get(&app, &id, None).await
}

/// Approve a return
#[utoipa::path(post, path = "/v1/admin/returns/{id}/approve", tag = "Admin: returns", responses((status = 200, body = ReturnChange)))]
async fn approve_return(app: State<App>, staff: Staff, Id(id): Id<ReturnId>, _: NoBody) -> Answer<ReturnChange> {
    decide(&app, &id, None, ReturnEvent::Approve, staff.cause()).await
}

/// Reject a return
#[utoipa::path(post, path = "/v1/admin/returns/{id}/reject", tag = "Admin: returns", responses((status = 200, body = ReturnChange)))]
async fn reject_return(app: State<App>, staff: Staff, Id(id): Id<ReturnId>, _: NoBody) -> Answer<ReturnChange> {
    decide(&app, &id, None, ReturnEvent::Reject, staff.cause()).await
}

/// Receive an approved return, which creates its refund
#[utoipa::path(post, path = "/v1/admin/returns/{id}/receive", tag = "Admin: returns", request_body = Reception,
    responses((status = 200, body = ReturnChange)))]
async fn receive_return(
    app: State<App>,
    staff: Staff,
    Id(id): Id<ReturnId>,
    Body(body): Body<Reception>,
) -> Answer<ReturnChange> {
    let cause = staff.cause();
    let change =
        app.db.transact(|tx| returns::receive(tx, &id, body.restock, body.expected_version, &cause).boxed()).await?;
    app.settle_soon(&change.subject.order_sn, &cause).await;
    Ok(Json(change))
}

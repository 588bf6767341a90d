//! Refunds.

use order_fsm::refund::RefundStatus;
use order_store::refunds;
use orderly_proto::payment::{Changed, RefundClose, RefundOrder, RefundRef, SettleRefund};

use super::prelude::*;
use crate::views::{OrderChange, RefundView, Scope};

router![
    list_refunds,
    refund_order,
    refund_close,
    inspect_refunds,
    search_refunds,
    inspect_refund,
    retry_refund,
    settle_refund,
    acknowledge_refund,
];

#[derive(Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct RefundFilter {
    status: Option<RefundStatus>,
    /// True for the refunds that were paid more than once, and not yet acknowledged.
    needs_review: Option<bool>,
    #[param(inline)]
    limit: Option<Limit>,
    #[param(value_type = Option<String>)]
    cursor: Option<Cursor>,
}

/// Give `amount` alone, or `lines` and `restock`.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RefundRequest {
    amount: Option<Money>,
    lines: Option<Vec<Units>>,
    /// Whether the units go back on sale.
    restock: Option<bool>,
    /// The order's. Every refund makes a new one, so two people cannot make the same refund.
    // Skipped when absent, so that it leaves the fingerprints of stored keys as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_version: Option<Count>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OfflineSettlement {
    /// How the money was paid, such as the number of a bank transfer.
    reference: Label,
}

#[derive(Serialize, ToSchema)]
struct RefundChange {
    changed: bool,
    refund: RefundView,
}

async fn view(app: &App, id: &RefundId) -> Result<RefundView, Problem> {
    Ok(RefundView::new(refunds::load(&mut app.db.conn().await?, id).await?, true))
}

/// List my order's refunds
#[utoipa::path(get, path = "/v1/orders/{sn}/refunds", tag = "Payments", params(Paging),
    responses((status = 200, body = Page<RefundView>)))]
async fn list_refunds(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    Query(paging): Query<Paging>,
) -> Answer<Page<RefundView>> {
    let scope = Scope { order: Some(&sn), owner: Some(&member.0) };
    Ok(Json(views::refunds(&mut app.db.conn().await?, scope, None, None, &paging).await?))
}

/// Refund an amount, or some units
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/refunds", tag = "Admin: refunds", params(Key), request_body = RefundRequest,
    responses((status = 201, body = RefundView)))]
async fn refund_order(
    app: State<App>,
    staff: Staff,
    Id(order_sn): Id<OrderSn>,
    key: Key,
    Body(request): Body<RefundRequest>,
) -> Created<RefundView> {
    let keyed = key.for_request(&staff.0, ("refund", &order_sn, &request));
    let expected_version = request.expected_version;
    let (amount, lines, restock) = match request {
        RefundRequest { amount: Some(amount), lines: None, restock: None, .. } => (Some(amount), Vec::new(), false),
        RefundRequest { amount: None, lines: Some(lines), restock: Some(restock), .. } => (None, lines, restock),
        _ => return Err(Refusal::invalid("give `amount` alone, or `lines` and `restock`").into()),
    };
    let order = RefundOrder { keyed, order_sn, amount, lines, restock, expected_version };
    let refund = app.payments.refund_order(&order, &staff.cause()).await?;
    app.settle_soon(&order.order_sn, &staff.cause()).await;
    created(view(&app, &refund.id).await?)
}

/// Close a paid, unshipped order and refund what remains
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/refund-close", tag = "Admin: refunds", request_body = Option<Precondition>,
    responses((status = 200, body = OrderChange)))]
async fn refund_close(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    OptionalBody(body): OptionalBody<Precondition>,
) -> Answer<OrderChange> {
    let request = RefundClose { order_sn: sn.clone(), expected_version: body.expected_version };
    let Changed { changed } = app.payments.refund_close(&request, &staff.cause()).await?;
    app.settle_soon(&sn, &staff.cause()).await;
    Ok(Json(OrderChange { changed, order: views::order(&mut app.db.conn().await?, &sn, None).await? }))
}

/// List an order's refunds
#[utoipa::path(get, path = "/v1/admin/orders/{sn}/refunds", tag = "Admin: refunds", params(Paging),
    responses((status = 200, body = Page<RefundView>)))]
async fn inspect_refunds(
    app: State<App>,
    _: Staff,
    Id(sn): Id<OrderSn>,
    Query(paging): Query<Paging>,
) -> Answer<Page<RefundView>> {
    Ok(Json(
        views::refunds(&mut app.db.conn().await?, Scope { order: Some(&sn), owner: None }, None, None, &paging).await?,
    ))
}

/// List refunds
#[utoipa::path(get, path = "/v1/admin/refunds", tag = "Admin: refunds", params(RefundFilter),
    responses((status = 200, body = Page<RefundView>)))]
async fn search_refunds(app: State<App>, _: Staff, Query(query): Query<RefundFilter>) -> Answer<Page<RefundView>> {
    let paging = Paging { limit: query.limit, cursor: query.cursor };
    Ok(Json(
        views::refunds(&mut app.db.conn().await?, Scope::default(), query.status, query.needs_review, &paging).await?,
    ))
}

/// Read a refund
#[utoipa::path(get, path = "/v1/admin/refunds/{id}", tag = "Admin: refunds", responses((status = 200, body = RefundView)))]
async fn inspect_refund(app: State<App>, _: Staff, Id(id): Id<RefundId>) -> Answer<RefundView> {
    Ok(Json(view(&app, &id).await?))
}

/// Send a failed refund to its provider again
#[utoipa::path(post, path = "/v1/admin/refunds/{id}/retry", tag = "Admin: refunds", responses((status = 200, body = RefundChange)))]
async fn retry_refund(app: State<App>, staff: Staff, Id(id): Id<RefundId>, _: NoBody) -> Answer<RefundChange> {
    let Changed { changed } = app.payments.retry_refund(&RefundRef { id: id.clone() }, &staff.cause()).await?;
    Ok(Json(RefundChange { changed, refund: view(&app, &id).await? }))
}

/// Record that a failed refund was paid by other means
#[utoipa::path(post, path = "/v1/admin/refunds/{id}/settle", tag = "Admin: refunds", request_body = OfflineSettlement,
    responses((status = 200, body = RefundChange)))]
async fn settle_refund(
    app: State<App>,
    staff: Staff,
    Id(id): Id<RefundId>,
    Body(body): Body<OfflineSettlement>,
) -> Answer<RefundChange> {
    let settle = SettleRefund { id, reference: body.reference };
    let Changed { changed } = app.payments.settle_refund(&settle, &staff.cause()).await?;
    Ok(Json(RefundChange { changed, refund: view(&app, &settle.id).await? }))
}

/// Record that someone has seen to a refund that was paid more than once
#[utoipa::path(post, path = "/v1/admin/refunds/{id}/acknowledge", tag = "Admin: refunds", responses((status = 200, body = RefundChange)))]
async fn acknowledge_refund(app: State<App>, staff: Staff, Id(id): Id<RefundId>, _: NoBody) -> Answer<RefundChange> {
    let Changed { changed } = app.payments.acknowledge_refund(&RefundRef { id: id.clone() }, &staff.cause()).await?;
    Ok(Json(RefundChange { changed, refund: view(&app, &id).await? }))
}

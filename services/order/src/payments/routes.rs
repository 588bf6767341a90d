//! Payments, and the door for providers' callbacks.

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use orderly_api::payments::{ChannelFilter, ChannelView, PaymentRequest, PaymentView, Reconcile, Reconciliation};
use orderly_proto::payment::{Callback, Header, StartPayment, payment_view};
use orders_db::{Scope, payments};

use crate::http::prelude::*;

router![list_channels, start_payment, list_payments, inspect_payments, callback, reconcile];

/// List the payment channels that are on
#[utoipa::path(get, path = "/v1/channels", tag = "Payments", security(()), params(ChannelFilter), responses((status = 200, body = Page<ChannelView>)))]
async fn list_channels(app: State<App>, Query(mut filter): Query<ChannelFilter>) -> Answer<Page<ChannelView>> {
    if filter.currency.is_some() || filter.amount.is_some() {
        filter.currency = Some(app.rules.currency_or_own(filter.currency.as_ref())?);
    }
    Ok(Json(Page { items: app.payments.list_channels(&filter, &anonymous()).await?.items, next_cursor: None }))
}

/// Start paying for my order
#[utoipa::path(post, path = "/v1/orders/{sn}/payments", tag = "Payments", params(Key), request_body = PaymentRequest,
    responses((status = 201, body = PaymentView)))]
async fn start_payment(
    app: State<App>,
    member: Member,
    Id(order_sn): Id<OrderSn>,
    key: Key,
    Body(request): Body<PaymentRequest>,
) -> Created<PaymentView> {
    let keyed = key.for_request(&member.0, ("payment", &order_sn, &request));
    created(app.payments.start_payment(&StartPayment { keyed, order_sn, request }, &member.actor()).await?)
}

/// List my order's payments
#[utoipa::path(get, path = "/v1/orders/{sn}/payments", tag = "Payments", params(Paging),
    responses((status = 200, body = Page<PaymentView>)))]
async fn list_payments(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    Query(paging): Query<Paging>,
) -> Answer<Page<PaymentView>> {
    let scope = Scope { viewer: &member.principal(), order: Some(&sn) };
    Ok(Json(payments::list(&mut app.db.conn().await?, scope, &paging).await?.map(payment_view)))
}

/// List an order's payments
#[utoipa::path(get, path = "/v1/admin/orders/{sn}/payments", tag = "Admin: orders", params(Paging),
    responses((status = 200, body = Page<PaymentView>)))]
async fn inspect_payments(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Query(paging): Query<Paging>,
) -> Answer<Page<PaymentView>> {
    let scope = Scope { viewer: &staff.principal(), order: Some(&sn) };
    Ok(Json(payments::list(&mut app.db.conn().await?, scope, &paging).await?.map(payment_view)))
}

/// Receive a provider's signed notice
#[utoipa::path(post, path = "/v1/callbacks/{channel}", tag = "Payments", security(()),
    request_body(content = inline(Raw), content_type = "application/octet-stream", description = "As the provider sent it"),
    responses((status = 200, description = "Committed, and acknowledged in the provider's own form")))]
async fn callback(
    app: State<App>,
    Id(channel): Id<Label>,
    headers: HeaderMap,
    Raw(body): Raw,
) -> Result<Response, Problem> {
    let headers = headers.iter().map(|(name, value)| Header { name: name.to_string(), value: value.as_bytes().into() });
    let callback = Callback { channel: channel.into(), headers: headers.collect(), body: body.into() };
    let reply = app.payments.callback(&callback, &anonymous()).await?;
    Ok((StatusCode::OK, [(header::CONTENT_TYPE, reply.content_type)], reply.body).into_response())
}

/// Compare one of a provider's days with our records, and record missed payments
#[utoipa::path(post, path = "/v1/admin/reconciliations", tag = "Admin: finance", request_body = Reconcile,
    responses((status = 200, body = Reconciliation)))]
async fn reconcile(app: State<App>, staff: Staff, Body(request): Body<Reconcile>) -> Answer<Reconciliation> {
    Ok(Json(app.payments.reconcile(&request, &staff.actor()).await?))
}

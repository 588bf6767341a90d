//! Webhooks and their delivery log.

use axum::http::StatusCode;
use orderly_api::orders::Precondition;
use orderly_api::webhooks::{Delivery, DeliveryStatusFilter, Webhook, WebhookRequest, WebhookSecret};
use orders_db::webhooks::deliveries;
use orders_db::webhooks::endpoints::{self, NewEndpoint};

use super::setup;
use crate::http::prelude::*;

router![create_webhook, list_webhooks, delete_webhook, rotate_webhook_secret, list_deliveries, redeliver];

/// Add a webhook
#[utoipa::path(post, path = "/v1/admin/webhooks", tag = "Admin: webhooks", params(OptionalKey), request_body = WebhookRequest,
    responses((status = 201, body = WebhookSecret)))]
async fn create_webhook(
    app: State<App>,
    staff: Staff,
    OptionalKey(key): OptionalKey,
    Body(request): Body<WebhookRequest>,
) -> Created<WebhookSecret> {
    app.courier.check(request.url.as_str())?;
    let events = setup::expand(request.events.as_deref())?;
    let keyed = key.map(|key| key.for_request(&staff.0, ("webhook", &request)));
    let new = NewEndpoint { url: request.url, events, secret: setup::new_secret() };
    let actor = staff.actor();
    created(app.db.transact(|tx| endpoints::create(tx, &new, keyed.as_ref(), &actor).boxed()).await?)
}

/// List webhooks
#[utoipa::path(get, path = "/v1/admin/webhooks", tag = "Admin: webhooks", params(Paging), responses((status = 200, body = Page<Webhook>)))]
async fn list_webhooks(app: State<App>, _: Staff, Query(paging): Query<Paging>) -> Answer<Page<Webhook>> {
    Ok(Json(endpoints::list(&mut app.db.conn().await?, &paging).await?))
}

/// Delete a webhook
#[utoipa::path(delete, path = "/v1/admin/webhooks/{id}", tag = "Admin: webhooks", responses((status = 204, description = "Deleted")))]
async fn delete_webhook(
    app: State<App>,
    staff: Staff,
    Id(id): Id<WebhookId>,
    _: NoBody,
) -> Result<StatusCode, Problem> {
    let actor = staff.actor();
    app.db.transact(|tx| endpoints::delete(tx, &id, &actor).boxed()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a new secret; the old one also signs for 24 hours
#[utoipa::path(post, path = "/v1/admin/webhooks/{id}/rotate-secret", tag = "Admin: webhooks", request_body = Option<Precondition>,
    responses((status = 200, body = WebhookSecret)))]
async fn rotate_webhook_secret(
    app: State<App>,
    staff: Staff,
    Id(id): Id<WebhookId>,
    OptionalBody(body): OptionalBody<Precondition>,
) -> Answer<WebhookSecret> {
    let new = WebhookSecret { id, secret: setup::new_secret() };
    let actor = staff.actor();
    app.db.transact(|tx| endpoints::rotate(tx, &new, body.expected_version, &actor).boxed()).await?;
    Ok(Json(new))
}

/// Read a webhook's delivery log
#[utoipa::path(get, path = "/v1/admin/webhooks/{id}/deliveries", tag = "Admin: webhooks", params(DeliveryStatusFilter),
    responses((status = 200, body = Page<Delivery>)))]
async fn list_deliveries(
    app: State<App>,
    _: Staff,
    Id(id): Id<WebhookId>,
    Query(query): Query<DeliveryStatusFilter>,
) -> Answer<Page<Delivery>> {
    Ok(Json(deliveries::list(&mut app.db.conn().await?, &id, &query).await?))
}

/// Send a delivery again
#[utoipa::path(post, path = "/v1/admin/deliveries/{id}/redeliver", tag = "Admin: webhooks", responses((status = 200, body = Delivery)))]
async fn redeliver(app: State<App>, staff: Staff, Id(id): Id<DeliveryId>, _: NoBody) -> Answer<Delivery> {
    let actor = staff.actor();
    Ok(Json(app.db.transact(|tx| deliveries::redeliver(tx, &id, &actor).boxed()).await?))
}

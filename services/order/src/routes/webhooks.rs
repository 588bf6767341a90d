//! Webhooks and their delivery log.

use axum::http::StatusCode;
use order_fsm::delivery::DeliveryStatus;

use super::prelude::*;
use crate::webhooks::deliveries::{self, Delivery};
use crate::webhooks::endpoints::{self, Webhook, WebhookSecret};

router![create_webhook, list_webhooks, delete_webhook, rotate_webhook_secret, list_deliveries, redeliver];
status_filter!(ByStatus, DeliveryStatus);

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    url: Label,
    /// Event types, or patterns like `order.*`; all if left out.
    events: Option<Vec<String>>,
}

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
    let (events, cause) = (endpoints::expand(request.events.as_deref())?, staff.cause());
    let keyed = key.map(|key| key.for_request(&staff.0, ("webhook", &request)));
    created(app.db.transact(|tx| endpoints::create(tx, &request.url, &events, keyed.as_ref(), &cause).boxed()).await?)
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
    let cause = staff.cause();
    app.db.transact(|tx| endpoints::delete(tx, &id, &cause).boxed()).await?;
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
    let cause = staff.cause();
    Ok(Json(app.db.transact(|tx| endpoints::rotate(tx, &id, body.expected_version, &cause).boxed()).await?))
}

/// Read a webhook's delivery log
#[utoipa::path(get, path = "/v1/admin/webhooks/{id}/deliveries", tag = "Admin: webhooks", params(ByStatus),
    responses((status = 200, body = Page<Delivery>)))]
async fn list_deliveries(
    app: State<App>,
    _: Staff,
    Id(id): Id<WebhookId>,
    Query(query): Query<ByStatus>,
) -> Answer<Page<Delivery>> {
    let paging = Paging { limit: query.limit, cursor: query.cursor };
    Ok(Json(deliveries::list(&mut app.db.conn().await?, &id, query.status, &paging).await?))
}

/// Send a delivery again
#[utoipa::path(post, path = "/v1/admin/deliveries/{id}/redeliver", tag = "Admin: webhooks", responses((status = 200, body = Delivery)))]
async fn redeliver(app: State<App>, staff: Staff, Id(id): Id<DeliveryId>, _: NoBody) -> Answer<Delivery> {
    let cause = staff.cause();
    Ok(Json(app.db.transact(|tx| deliveries::redeliver(tx, &id, &cause).boxed()).await?))
}

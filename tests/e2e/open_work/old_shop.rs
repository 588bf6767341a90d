//! The dump, loaded and not yet migrated.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use orderly_stack::Shop;
use sqlx::MySqlPool;

use super::folder;
use super::old_broker::OldBroker;
use crate::support::*;
use crate::upgrades::load_dump;

/// The dump, loaded into MySQL and RabbitMQ and not yet migrated.
pub struct OldShop {
    pub stack: Shop,
    pub orders_db: MySqlPool,
    pub inventory_db: MySqlPool,
    /// The events that were waiting in the outbox.
    pub outbox_events: Vec<Value>,
    /// The events that were waiting for the webhook's endpoint.
    pub undelivered_events: Vec<Value>,
    /// The correctly signed events that the endpoint has received.
    pub delivered_events: Arc<Mutex<Vec<Value>>>,
    pub broker: OldBroker,
}

impl OldShop {
    pub async fn load() -> Self {
        let plan = plan()
            .set("ORDERLY_RESETTLE_SECONDS", "")
            .set("ORDERLY_WEBHOOKS_ALLOW_PRIVATE", true)
            // The summary would otherwise count late shipments as the dump grows older.
            .set("ORDERLY_SHIP_WITHIN_SECONDS", 315_360_000);
        let [orders_db, inventory_db] = load_dump(&plan, &folder()).await;
        refresh_times(&orders_db, &inventory_db).await;
        let outbox_events = stored_events(&orders_db, "SELECT CAST(body AS CHAR) FROM outbox").await;
        let undelivered_events = stored_events(&orders_db, "SELECT CAST(body AS CHAR) FROM webhook_deliveries").await;
        let delivered_events = serve_webhook(&orders_db).await;
        let broker = OldBroker::load(&plan.name).await;
        let stack = Shop::new(plan);
        Self { stack, orders_db, inventory_db, outbox_events, undelivered_events, delivered_events, broker }
    }
}

/// Keys, markers, events and deliveries are kept for some days, and the dump grows older than that.
async fn refresh_times(orders_db: &MySqlPool, inventory_db: &MySqlPool) {
    for statement in [
        "UPDATE placements SET created_at = UTC_TIMESTAMP(3) - INTERVAL 1 MINUTE",
        "UPDATE idempotency_keys SET created_at = UTC_TIMESTAMP(3)",
        // A delivery is listed by its event's time, so these must stay newer than the deliveries below.
        "UPDATE outbox SET created_at = UTC_TIMESTAMP(3), \
         body = JSON_SET(body, '$.time', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%s.000Z'))",
        "UPDATE webhook_deliveries SET due_at = UTC_TIMESTAMP(3), retry_until = UTC_TIMESTAMP(3) + INTERVAL 1 DAY, \
         created_at = created_at + INTERVAL (DATEDIFF(UTC_DATE(), created_at) - 1) DAY",
    ] {
        execute(orders_db, statement).await;
    }
    execute(inventory_db, "UPDATE idempotency_keys SET created_at = UTC_TIMESTAMP(3)").await;
    execute(inventory_db, "UPDATE reservations SET marked_at = UTC_TIMESTAMP(3) WHERE marked_at IS NOT NULL").await;
}

async fn stored_events(orders_db: &MySqlPool, query: &'static str) -> Vec<Value> {
    let bodies: Vec<String> = sqlx::query_scalar(query).fetch_all(orders_db).await.unwrap();
    bodies.iter().map(|body| serde_json::from_str(body).unwrap()).collect()
}

/// Points the stored webhook at an endpoint that collects the events signed with the stored secret.
async fn serve_webhook(orders_db: &MySqlPool) -> Arc<Mutex<Vec<Value>>> {
    let secret: String =
        sqlx::query_scalar("SELECT CAST(secret AS CHAR) FROM webhooks").fetch_one(orders_db).await.unwrap();
    let events: Arc<Mutex<Vec<Value>>> = Arc::default();
    let collected = events.clone();
    let receive = move |headers: HeaderMap, body: String| {
        let is_signed = standardwebhooks::Webhook::new(&secret).unwrap().verify(body.as_bytes(), &headers).is_ok();
        if is_signed {
            collected.lock().unwrap().push(serde_json::from_str(&body).unwrap());
        }
        std::future::ready(if is_signed { StatusCode::OK } else { StatusCode::UNAUTHORIZED })
    };
    let url = serve(axum::Router::new().fallback(receive)).await;
    execute(orders_db, &format!("UPDATE webhooks SET url = '{url}'")).await;
    events
}

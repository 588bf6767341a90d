//! The queue and log of deliveries.

use std::time::Duration;

use order_fsm::Status;
use order_fsm::delivery::{DeliveryEvent, DeliveryStatus};
use order_store::events::OutboxRow;
use order_store::{Cause, Coded, Conn, Direction, Result, Sql, Tx, insert, sql};
use order_types::{Cursor, DeliveryId, OrderSn, Page, Paging, Refusal, Timestamp, WebhookId};

use super::endpoints;

/// Seconds between attempts. They come to a little over a day.
const GAPS: [u64; 10] = [5, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 32_400];
/// An endpoint that hangs gets through few attempts, so its deliveries also fail by age.
const LIFE: Duration = Duration::from_secs(26 * 3600);
const LEASE: Duration = Duration::from_secs(30);

#[derive(serde::Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct Delivery {
    pub id: DeliveryId,
    /// Sent as `webhook-id`, the same on every attempt.
    pub event_id: String,
    event_type: String,
    order_sn: OrderSn,
    #[serde(skip)]
    pub body: String,
    #[sqlx(try_from = "Coded<DeliveryStatus>")]
    status: DeliveryStatus,
    attempts: i64,
    /// The next attempt.
    due_at: Option<Timestamp>,
    /// The last attempt's HTTP status, or why there was none.
    last_outcome: Option<String>,
    last_at: Option<Timestamp>,
    created_at: Timestamp,
}

#[derive(serde::Deserialize)]
struct Envelope<'a> {
    id: &'a str,
}

impl Envelope<'_> {
    fn of(event: &OutboxRow) -> Option<Envelope<'_>> {
        serde_json::from_str(&event.body).ok()
    }
}

/// Queues events for the endpoints that want them. An event that is relayed twice is queued once.
pub async fn enqueue(conn: &mut Conn, events: &[OutboxRow]) -> Result<()> {
    let mut rows = Vec::new();
    for endpoint in if events.is_empty() { Vec::new() } else { endpoints::all(conn).await? } {
        let wants =
            |event: &&OutboxRow| event.created_at >= endpoint.created_at && endpoint.events.contains(&event.event_type);
        // A damaged row must not stop the relay. Its consumers will park it.
        let readable = |event| Some((endpoint.id.clone(), Envelope::of(event)?.id, event));
        rows.extend(events.iter().filter(wants).filter_map(readable));
    }
    let statement = "INSERT INTO webhook_deliveries (id, webhook_id, event_id, event_type, order_sn, member_id, body, \
                     status, due_at, retry_until, created_at) VALUES ? ON DUPLICATE KEY UPDATE id = id";
    insert(conn, statement, &rows, |row, (webhook_id, event_id, event)| {
        let row = row.bind(DeliveryId::generate()).bind(webhook_id).bind(*event_id).bind(&event.event_type);
        let row = row.bind(&event.order_sn).bind(&event.member_id).bind(&event.body);
        row.bind(DeliveryStatus::Pending.code())
            .bind(event.created_at)
            .bind(Timestamp::now() + LIFE)
            .bind(event.created_at)
    })
    .await
}

/// Leases an endpoint's next few deliveries.
pub async fn claim(tx: &mut Tx, webhook: &WebhookId) -> Result<Vec<Delivery>> {
    let due = "SELECT * FROM webhook_deliveries FORCE INDEX (by_due) WHERE webhook_id = ? AND due_at <= ? \
               ORDER BY due_at LIMIT 16 FOR UPDATE SKIP LOCKED";
    let due: Vec<Delivery> = sql(due).bind(webhook).bind(tx.now()).all(tx).await?;
    let lease =
        sql("UPDATE webhook_deliveries FORCE INDEX (PRIMARY) SET due_at = ? WHERE id IN (?)").bind(tx.now() + LEASE);
    lease.list(due.iter().map(|delivery| &delivery.id)).run(tx).await?;
    Ok(due)
}

pub async fn record(tx: &mut Tx, attempts: &[(Delivery, Result<String, String>)]) -> Result<()> {
    for (delivery, outcome) in attempts {
        let gap = GAPS.get(delivery.attempts as usize).filter(|_| outcome.is_err());
        let status = match (outcome, gap) {
            (Ok(_), _) => delivery.status.on(DeliveryEvent::Deliver)?.to,
            (Err(_), None) => delivery.status.on(DeliveryEvent::GiveUp)?.to,
            (Err(_), Some(_)) => delivery.status,
        };
        let (Ok(said) | Err(said)) = outcome;
        let update = "UPDATE webhook_deliveries SET status = ?, attempts = attempts + 1, due_at = ?, last_outcome = LEFT(?, 500), \
                      last_at = ? WHERE id = ? AND status = ? AND attempts = ?";
        let update =
            sql(update).bind(status.code()).bind(gap.map(|&gap| tx.now() + Duration::from_secs(gap))).bind(said);
        update.bind(tx.now()).bind(&delivery.id).bind(delivery.status.code()).bind(delivery.attempts).run(tx).await?;
    }
    Ok(())
}

/// Sends a delivery again now, with a fresh day of retries.
pub async fn redeliver(tx: &mut Tx, id: &DeliveryId, cause: &Cause) -> Result<Delivery> {
    let load = || sql("SELECT * FROM webhook_deliveries WHERE id = ? FOR UPDATE").bind(id);
    let delivery: Delivery = load().optional(tx).await?.ok_or_else(|| Refusal::not_found("delivery", id))?;
    let update =
        sql("UPDATE webhook_deliveries SET status = ?, attempts = 0, due_at = ?, retry_until = ? WHERE id = ?");
    update
        .bind(delivery.status.on(DeliveryEvent::Redeliver)?.to.code())
        .bind(tx.now())
        .bind(tx.now() + LIFE)
        .bind(id)
        .run(tx)
        .await?;
    tx.note_action(cause, "redeliver", id.as_str()).await?;
    load().one(tx).await
}

pub async fn list(
    conn: &mut Conn,
    webhook: &WebhookId,
    status: Option<DeliveryStatus>,
    paging: &Paging,
) -> Result<Page<Delivery>> {
    endpoints::load(conn, webhook).await?;
    let query = sql("SELECT * FROM webhook_deliveries WHERE webhook_id = ?")
        .bind(webhook)
        .filter(" AND status = ?", status.map(Status::code));
    let position = |row: &Delivery| Cursor { at: row.created_at, id: row.id.to_string() };
    query.page(conn, paging, ("created_at", "id", Direction::NewestFirst), position).await
}

pub async fn prune(conn: &mut Conn) -> Result<()> {
    let expired =
        "UPDATE webhook_deliveries SET status = ?, due_at = NULL WHERE status = ? AND retry_until < UTC_TIMESTAMP()";
    Sql::prune(|| sql(expired).bind(DeliveryStatus::Failed.code()).bind(DeliveryStatus::Pending.code()), conn).await?;
    let ended = [DeliveryStatus::Delivered, DeliveryStatus::Failed].map(Status::code);
    let old = "DELETE FROM webhook_deliveries WHERE status IN (?) AND created_at < UTC_TIMESTAMP() - INTERVAL 30 DAY";
    Sql::prune(|| sql(old).list(ended), conn).await?;
    let orphans =
        "SELECT DISTINCT webhook_id FROM webhook_deliveries WHERE webhook_id NOT IN (SELECT id FROM webhooks)";
    let orphans: Vec<WebhookId> = sql(orphans).scalars(conn).await?;
    Sql::prune(|| sql("DELETE FROM webhook_deliveries WHERE webhook_id IN (?)").list(&orphans), conn).await
}

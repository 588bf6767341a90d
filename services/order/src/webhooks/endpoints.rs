//! The shop's webhook endpoints and their secrets.

use std::time::Duration;

use order_store::events::EventType;
use order_store::keys::{self, Keyed};
use order_store::{Cause, Conn, Direction, Json, Result, Tx, sql};
use order_types::{Count, Cursor, Label, Page, Paging, Refusal, Timestamp, WebhookId};
use serde::Serialize;
use utoipa::ToSchema;

const ENDPOINTS_MAX: usize = 20;
/// How long deliveries are also signed with a rotated secret.
const OVERLAP: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Serialize, ToSchema, sqlx::FromRow)]
pub struct Webhook {
    pub id: WebhookId,
    pub url: Label,
    #[sqlx(json)]
    pub events: Vec<String>,
    pub created_at: Timestamp,
    #[serde(skip)]
    secret: String,
    #[serde(skip)]
    previous_secret: Option<String>,
    rotated_at: Option<Timestamp>,
    /// Rises with each new secret.
    version: i64,
}

/// The secret is shown only here.
#[derive(Serialize, ToSchema)]
pub struct WebhookSecret {
    id: WebhookId,
    secret: String,
}

impl Webhook {
    pub fn secrets(&self, now: Timestamp) -> impl Iterator<Item = &String> {
        let overlaps = self.rotated_at.is_some_and(|at| now < at + OVERLAP);
        [&self.secret].into_iter().chain(self.previous_secret.as_ref().filter(|_| overlaps))
    }
}

/// Turns names, and patterns like `order.*`, into event types. None means all.
pub fn expand(patterns: Option<&[String]>) -> Result<Vec<EventType>, Refusal> {
    let public = EventType::ALL.iter().copied().filter(|&event| event != EventType::PlacementAbandoned);
    let matches = |pattern: &String, event: EventType| match pattern.strip_suffix('*') {
        Some(start) => event.name().starts_with(start),
        None => event.name() == pattern,
    };
    let Some(patterns) = patterns else { return Ok(public.collect()) };
    if patterns.is_empty() || patterns.iter().any(|pattern| !public.clone().any(|event| matches(pattern, event))) {
        let names: Vec<_> = public.map(EventType::name).collect();
        return Err(Refusal::invalid(format!("events: list patterns like order.*, or some of {}", names.join(", "))));
    }
    Ok(public.filter(|&event| patterns.iter().any(|pattern| matches(pattern, event))).collect())
}

fn new_secret() -> String {
    format!("whsec_{}", data_encoding::BASE64.encode(&rand::random::<[u8; 32]>()))
}

pub async fn all(conn: &mut Conn) -> Result<Vec<Webhook>> {
    sql("SELECT * FROM webhooks ORDER BY id DESC").all(conn).await
}

pub async fn list(conn: &mut Conn, paging: &Paging) -> Result<Page<Webhook>> {
    let position = |row: &Webhook| Cursor { at: row.created_at, id: row.id.to_string() };
    sql("SELECT * FROM webhooks WHERE TRUE")
        .page(conn, paging, ("created_at", "id", Direction::NewestFirst), position)
        .await
}

pub async fn load(conn: &mut Conn, id: &WebhookId) -> Result<Webhook> {
    Ok(sql("SELECT * FROM webhooks WHERE id = ?")
        .bind(id)
        .optional(conn)
        .await?
        .ok_or_else(|| Refusal::not_found("webhook", id))?)
}

pub async fn create(
    tx: &mut Tx,
    url: &Label,
    events: &[EventType],
    keyed: Option<&Keyed>,
    cause: &Cause,
) -> Result<WebhookSecret> {
    let id = WebhookId::generate();
    if let Some(keyed) = keyed
        && let Some(earlier) = keys::claim(tx, keyed, id.as_str()).await?
    {
        let Webhook { id, secret, .. } = load(tx, &earlier.parse()?).await?;
        return Ok(WebhookSecret { id, secret });
    }
    // Holding the others makes two creations take turns. The count is read afterwards, and so sees the first.
    sql("SELECT id FROM webhooks ORDER BY id FOR UPDATE").scalars::<WebhookId>(tx).await?;
    if all(tx).await?.len() >= ENDPOINTS_MAX {
        return Err(Refusal::invalid(format!("a shop is limited to {ENDPOINTS_MAX} webhooks")).into());
    }
    let secret = new_secret();
    let row = sql("INSERT INTO webhooks (id, url, events, secret, created_at) VALUES (?, ?, ?, ?, ?)");
    row.bind(&id).bind(url).bind(Json(events)).bind(&secret).bind(tx.now()).run(tx).await?;
    tx.note_action(cause, "create_webhook", id.as_str()).await?;
    Ok(WebhookSecret { id, secret })
}

pub async fn rotate(
    tx: &mut Tx,
    id: &WebhookId,
    expected_version: Option<Count>,
    cause: &Cause,
) -> Result<WebhookSecret> {
    let held = sql("SELECT version FROM webhooks WHERE id = ? FOR UPDATE").bind(id).scalars(tx).await?.pop();
    Refusal::check_version("webhook", held.ok_or_else(|| Refusal::not_found("webhook", id))?, expected_version)?;
    let id = id.clone();
    let secret = new_secret();
    let update = "UPDATE webhooks SET previous_secret = secret, secret = ?, rotated_at = ?, version = version + 1 \
                  WHERE id = ?";
    sql(update).bind(&secret).bind(tx.now()).bind(&id).run(tx).await?;
    tx.note_action(cause, "rotate_webhook_secret", id.as_str()).await?;
    Ok(WebhookSecret { id, secret })
}

/// Its deliveries stop at once, and their rows go when they are next pruned.
pub async fn delete(tx: &mut Tx, id: &WebhookId, cause: &Cause) -> Result<()> {
    load(tx, id).await?;
    sql("DELETE FROM webhooks WHERE id = ?").bind(id).run(tx).await?;
    tx.note_action(cause, "delete_webhook", id.as_str()).await
}

//! Messages that a consumer could not understand. They are kept in MySQL, where an operator can see and replay them.

use futures::FutureExt;
use order_store::{Cause, Conn, Direction, Result, Tx, insert, sql};
use order_types::{Cursor, Page, Paging, Refusal, Timestamp};
use orderly_broker::{Message, Outgoing, Queue, Target};
use serde::Serialize;

use crate::app::App;

#[derive(Serialize, utoipa::ToSchema)]
pub struct ParkedMessage {
    id: String,
    queue: String,
    reason: String,
    /// The first 4,096 bytes, as text.
    body: String,
    created_at: Timestamp,
}

type Row = (String, String, String, Vec<u8>, Timestamp);

pub async fn store(app: App, messages: Vec<Message>) -> Vec<Result<()>> {
    app.db.transact_each(&messages, |tx, messages| store_in(tx, messages).boxed()).await
}

async fn store_in(tx: &mut Tx, messages: &[Message]) -> Result<Vec<Result<()>>> {
    let now = tx.now();
    insert(
        tx,
        "INSERT INTO parked_messages (id, queue, reason, body, created_at) VALUES ?",
        messages,
        |row, message| {
            let header =
                |name, length| message.header(name).unwrap_or_default().chars().take(length).collect::<String>();
            let row = row.bind(uuid::Uuid::now_v7().simple().to_string()).bind(header("queue", 255));
            row.bind(header("reason", 500)).bind(message.body()).bind(now)
        },
    )
    .await?;
    Ok(vec![Ok(()); messages.len()])
}

pub async fn list(conn: &mut Conn, paging: &Paging) -> Result<Page<ParkedMessage>> {
    let query = sql("SELECT id, queue, reason, LEFT(body, 4096), created_at FROM parked_messages WHERE TRUE");
    let position = |row: &Row| Cursor { at: row.4, id: row.0.clone() };
    let page = query.page(conn, paging, ("created_at", "id", Direction::NewestFirst), position).await?;
    Ok(page.map(|(id, queue, reason, body, created_at)| ParkedMessage {
        id,
        queue,
        reason,
        body: String::from_utf8_lossy(&body).into(),
        created_at,
    }))
}

pub async fn replay(app: &App, id: &str, cause: &Cause) -> Result<()> {
    let row = sql("SELECT queue, body FROM parked_messages WHERE id = ?")
        .bind(id)
        .optional(&mut app.db.conn().await?)
        .await?;
    let (name, body): (String, Vec<u8>) = row.ok_or_else(|| Refusal::not_found("parked message", id))?;
    let queue = Queue::ALL.into_iter().find(|queue| queue.name() == name);
    let queue = queue.ok_or_else(|| Refusal::invalid("the message does not say which queue it came from"))?;
    app.broker.connect(None).await?.publish(&[Outgoing { to: Target::Queue(queue), body: &body }]).await?;
    app.db.transact(|tx| remove(tx, id, "replay_message", cause).boxed()).await
}

pub async fn remove(tx: &mut Tx, id: &str, action: &str, cause: &Cause) -> Result<()> {
    match sql("DELETE FROM parked_messages WHERE id = ?").bind(id).run(tx).await? {
        0 => Err(Refusal::not_found("parked message", id).into()),
        _ => tx.note_action(cause, action, id).await,
    }
}

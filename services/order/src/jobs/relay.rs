//! Moves events from the outbox to RabbitMQ and to webhooks. A row is deleted only once the broker has confirmed it.

use std::time::Duration;

use order_store::events::{EventType, OutboxRow};
use order_store::{Conn, Error, Result, sql};
use orderly_broker::{Link, Outgoing, Target};
use orderly_runtime::{Pace, Runtime};

use super::deadlines::Reminder;
use crate::app::App;
use crate::webhooks;

const ROWS_MAX: usize = 500;

/// One replica relays at a time, which only saves repeats: two at once would be harmless.
pub async fn run(app: App, runtime: Runtime) -> Result<Pace> {
    let window = app.rules.pay_within_seconds.into();
    let link = app.broker.connect(Some(window)).await?;
    while !runtime.is_stopping() {
        let Some(mut conn) = app.db.conn().await?.lead("relay").await? else {
            runtime.rest(Duration::from_millis(500)).await;
            continue;
        };
        while !runtime.is_stopping() {
            if relay(&mut conn, &link, window).await? < ROWS_MAX {
                runtime.rest(Duration::from_millis(100)).await;
            }
        }
    }
    Ok(Pace::Rest)
}

async fn relay(conn: &mut Conn, link: &Link, window: Duration) -> Result<usize> {
    // Ids commit out of order, so this reads from the start each time and follows no cursor.
    let oldest = sql("SELECT * FROM outbox ORDER BY id LIMIT ?").bind(ROWS_MAX as u64);
    let rows: Vec<OutboxRow> = oldest.all(conn).await?;
    let mut messages: Vec<_> =
        rows.iter().map(|row| Outgoing { to: Target::Event(&row.event_type), body: row.body.as_bytes() }).collect();

    let placed = rows.iter().filter(|row| row.event_type == EventType::OrderPlaced.name());
    let reminder = Reminder { orders: placed.map(|row| row.order_sn.clone()).collect() };
    let body = serde_json::to_vec(&reminder).map_err(Error::internal)?;
    if !reminder.orders.is_empty() {
        messages.push(Outgoing { to: Target::Delayed(window), body: &body });
    }
    webhooks::enqueue(conn, &rows).await?;
    link.publish(&messages).await?;
    sql("DELETE FROM outbox WHERE id IN (?)").list(rows.iter().map(|row| row.id).collect::<Vec<_>>()).run(conn).await?;
    Ok(rows.len())
}

//! A page of the log, for a program that keeps its own cursor. The cursor is the position of the last event passed.

use order_store::{Conn, Error, Result, log};
use order_types::{Paging, Refusal};
use orderly_api::events::{EventPage, EventQuery};
use orders_db::events;

pub async fn read(conn: &mut Conn, query: &EventQuery) -> Result<EventPage> {
    let size = Paging { limit: query.limit, cursor: None }.size();
    let (pruned, last) = log::bounds(conn).await?;
    let mut position = query.cursor.as_deref().map_or(Ok(pruned), |cursor| check_cursor(cursor, pruned, last))?;
    let mut items = Vec::new();
    // It reads on past events that it does not show, since an empty page means that there are no more.
    while items.len() < size {
        let entries = log::read_after(conn, position, (size - items.len()) as i64).await?;
        let Some(end) = entries.last().map(|entry| entry.position) else { break };
        let (mut events, _) = events::split(&entries);
        events.retain(|logged| logged.position > position && logged.event.is_public());
        let room = size - items.len();
        position = if events.len() > room { events[room - 1].position } else { end };
        for logged in events.iter().take(room) {
            items.push(serde_json::from_str(logged.json).map_err(Error::internal)?);
        }
    }
    Ok(EventPage { items, next_cursor: position.to_string() })
}

fn check_cursor(cursor: &str, pruned: i64, last: i64) -> Result<i64, Refusal> {
    let refusal = match cursor.parse::<i64>() {
        Ok(position) if (pruned..=last).contains(&position) => return Ok(position),
        Ok(position) if (0..pruned).contains(&position) => Refusal::invalid(
            "events after it are older than 30 days and gone; catch up by `updated_since`, and start without a cursor",
        ),
        _ => Refusal::invalid("it must be the `next_cursor` of an earlier page"),
    };
    Err(refusal.in_field("cursor"))
}

//! The feed of events.

use orderly_api::events::{EventPage, EventQuery};

use super::feed;
use crate::http::prelude::*;

router![list_events];

/// Read the last 30 days' events, oldest first
///
/// Their order never changes, and resuming from `next_cursor` misses none. A page with no items has caught up.
#[utoipa::path(get, path = "/v1/admin/events", tag = "Admin: webhooks", params(EventQuery), responses((status = 200, body = EventPage)))]
async fn list_events(app: State<App>, _: Staff, Query(query): Query<EventQuery>) -> Answer<EventPage> {
    Ok(Json(app.db.read(|tx| feed::read(tx, &query).boxed()).await?))
}

//! Passes an order's events on, as a browser's `EventSource` cannot send the token itself.

use axum::body::Body;
use axum::response::IntoResponse;
use futures::{StreamExt, future};

use crate::prelude::*;

pub async fn follow(v: Visit, Path(sn): Path<String>) -> Page {
    let call = v.get(&["orders", &sn, "events"]).header("last-event-id", v.header("last-event-id"));
    let events = call.patient().send().await?.bytes_stream();
    // A clean end, on failure or shutdown, has the browser resume from its last id.
    let events = events.take_while(|chunk| future::ready(chunk.is_ok())).take_until(v.app.runtime.stopping());
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(events)).into_response())
}

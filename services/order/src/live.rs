//! Following an order as server-sent events.
//!
//! One query a replica asks MySQL for the versions of all the orders that are being followed. That works across
//! replicas with no help from Redis, and no lost wake-up can delay it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_store::{Result, sql};
use order_types::{Code, MemberId, OrderSn};
use orderly_runtime::{Pace, Runtime};
use tokio::sync::watch;

use crate::app::App;
use crate::views::{self, HistoryEntry, OrderView};

const ORDERS_MAX: usize = 10_000;
/// A client then reconnects, which checks its token again.
const STREAM_LIFE: Duration = Duration::from_secs(600);

pub struct Watchers {
    versions: Mutex<HashMap<OrderSn, watch::Sender<i64>>>,
    runtime: Runtime,
}

impl Watchers {
    pub fn new(runtime: Runtime) -> Self {
        Self { versions: Mutex::default(), runtime }
    }

    fn versions(&self) -> MutexGuard<'_, HashMap<OrderSn, watch::Sender<i64>>> {
        self.versions.lock().expect("no panic under this lock")
    }

    fn subscribe(&self, sn: &OrderSn) -> Result<watch::Receiver<i64>> {
        let mut versions = self.versions();
        if versions.len() >= ORDERS_MAX && !versions.contains_key(sn) {
            return Err(Code::Unavailable.because("too many orders are being followed").into());
        }
        Ok(versions.entry(sn.clone()).or_default().subscribe())
    }
}

pub async fn poll(app: App) -> Result<Pace> {
    let followed: Vec<_> = {
        let mut versions = app.watchers.versions();
        versions.retain(|_, sender| !sender.is_closed());
        versions.keys().cloned().collect()
    };
    for sns in followed.chunks(1000) {
        let query = sql("SELECT sn, version FROM orders FORCE INDEX (PRIMARY) WHERE sn IN (?)").list(sns);
        let found: Vec<(OrderSn, i64)> = query.all(&mut app.db.conn().await?).await?;
        let versions = app.watchers.versions();
        for (sender, version) in found.iter().filter_map(|(sn, version)| Some((versions.get(sn)?, *version))) {
            sender.send_if_modified(|known| std::mem::replace(known, version) != version);
        }
    }
    Ok(Pace::Rest)
}

pub async fn follow(app: App, sn: OrderSn, member: MemberId, seen: Option<i64>) -> Result<Response> {
    let (first, seen) = since(&app, &sn, &member, seen).await?;
    let (versions, stopping) = (app.watchers.subscribe(&sn)?, app.watchers.runtime.stopping());
    // On any failure the stream ends, and the client resumes from its last id.
    let later = stream::unfold((app, sn, member, versions, seen), |(app, sn, member, mut versions, seen)| async move {
        versions.wait_for(|&version| version > seen).await.ok()?;
        let (orders, seen) = since(&app, &sn, &member, Some(seen)).await.ok()?;
        Some((stream::iter(orders), (app, sn, member, versions, seen)))
    });
    let events = stream::iter(first)
        .chain(later.flatten())
        .map(|order| Event::default().id(order.version.to_string()).json_data(order));
    let events = events.take_until(tokio::time::timeout(STREAM_LIFE, stopping));
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

/// The order at each version after `seen`, or as it is now if none was seen, and its newest version.
async fn since(app: &App, sn: &OrderSn, member: &MemberId, seen: Option<i64>) -> Result<(Vec<OrderView>, i64)> {
    let mut conn = app.db.conn().await?;
    let order = views::order(&mut conn, sn, Some(member)).await?;
    let (newest, mut versions) = (order.version, Vec::new());
    let seen = seen.filter(|&seen| seen <= newest).unwrap_or(newest - 1);
    if seen + 1 < newest {
        let history = views::history(&mut conn, sn, Some(member)).await?.items;
        let missed = |entry: &&HistoryEntry| (seen + 1..newest).contains(&entry.version);
        versions.extend(history.iter().filter(missed).map(|entry| rewound(order.clone(), entry)));
    }
    versions.extend((seen < newest).then_some(order));
    Ok((versions, newest))
}

/// History keeps no old addresses or refunded lines, so those stay as they are now.
fn rewound(mut order: OrderView, &HistoryEntry { version, to: status, .. }: &HistoryEntry) -> OrderView {
    (order.version, order.status, order.status_code) = (version, status, status.code());
    order.allowed_events = status.allowed_events().collect();
    order.close_reason.take_if(|_| status != OrderStatus::Closed);
    order.completed_at.take_if(|_| status != OrderStatus::Completed);
    if status < OrderStatus::Shipped {
        (order.shipment, order.auto_confirm_at) = (None, None);
    }
    if status == OrderStatus::PendingPayment {
        (order.paid_at, order.payment_channel) = (None, None);
    }
    order
}

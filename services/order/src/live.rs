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
use order_store::{Result, sql};
use order_types::{Code, MemberId, OrderSn};
use orderly_runtime::{Pace, Runtime};
use tokio::sync::watch;

use crate::app::App;
use crate::views::{self, OrderView};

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

/// Only the order as it stands is ever sent. History keeps too little to show an earlier version truly.
pub async fn follow(app: App, sn: OrderSn, member: MemberId, seen: Option<i64>) -> Result<Response> {
    let order = views::order(&mut app.db.conn().await?, &sn, Some(&member)).await?;
    let follower = Follower { versions: app.watchers.subscribe(&sn)?, sent: order.version, app, sn, member };
    let stopping = follower.app.watchers.runtime.stopping();
    let first = (seen != Some(order.version)).then_some(order);
    let orders = stream::iter(first).chain(stream::unfold(follower, Follower::next));
    let events = orders.map(|order| Event::default().id(order.version.to_string()).json_data(order));
    let events = events.take_until(tokio::time::timeout(STREAM_LIFE, stopping));
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

struct Follower {
    app: App,
    sn: OrderSn,
    member: MemberId,
    versions: watch::Receiver<i64>,
    sent: i64,
}

impl Follower {
    /// On any failure the stream ends, and the client resumes from its last id.
    async fn next(mut self) -> Option<(OrderView, Self)> {
        self.versions.wait_for(|&version| version > self.sent).await.ok()?;
        let read = async { views::order(&mut self.app.db.conn().await?, &self.sn, Some(&self.member)).await };
        let order = read.await.inspect_err(|error| tracing::warn!(%error, "a live stream was cut short")).ok()?;
        self.sent = order.version;
        Some((order, self))
    }
}

//! Filling each endpoint's queue from the log, and sending from it.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures::future::join_all;
use futures::{FutureExt, StreamExt, stream};
use order_store::{Result, log};
use order_types::WebhookId;
use orderly_runtime::{Pace, Runtime, background_failures};
use orders_db::events;
use orders_db::webhooks::deliveries;
use orders_db::webhooks::endpoints::{self, Endpoint};

use crate::app::App;

pub const FILL_QUEUES: &str = "webhook queues";
const QUEUES_AT_ONCE: usize = 3;

/// One endpoint's failure does not keep the others from their turn, or slow them down.
pub async fn fill_queues(app: App) -> Result<Pace> {
    let endpoints = endpoints::all(&mut app.db.conn().await?).await?;
    let fills: Vec<_> = endpoints.iter().map(|endpoint| fill_queue(&app, endpoint)).collect();
    let outcomes: Vec<Result<bool>> = stream::iter(fills).buffer_unordered(QUEUES_AT_ONCE).collect().await;
    for error in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
        tracing::warn!(%error, "a webhook's events will be queued later");
        background_failures(FILL_QUEUES).increment(1);
    }
    Ok(Pace::again_if(outcomes.iter().any(|outcome| matches!(outcome, Ok(true)))))
}

/// Says whether more events may be waiting.
async fn fill_queue(app: &App, endpoint: &Endpoint) -> Result<bool> {
    let reader = endpoints::reader_name(&endpoint.id);
    let Some(turn) = log::take_turn(&app.db, &reader, Duration::ZERO).await? else { return Ok(false) };
    let (mut events, _) = events::split(&turn.entries);
    events.retain(|logged| endpoint.wants(&logged.event));
    let conn = &mut app.db.conn().await?;
    deliveries::enqueue(conn, &endpoint.id, &events).await?;
    turn.finish(conn).await?;
    Ok(turn.is_full)
}

/// Each endpoint has a task of its own, so a dead one delays no other.
#[derive(Clone)]
pub struct Senders {
    runtime: Runtime,
    running: Arc<Mutex<HashSet<WebhookId>>>,
}

impl Senders {
    pub fn new(runtime: Runtime) -> Self {
        Self { runtime, running: Arc::default() }
    }

    fn running(&self) -> MutexGuard<'_, HashSet<WebhookId>> {
        self.running.lock().expect("no panic under this lock")
    }

    /// Starts a task for each endpoint that has deliveries due and none running.
    pub async fn start_due(self, app: App) -> Result<Pace> {
        let due = deliveries::webhooks_with_due(&mut app.db.conn().await?).await?;
        for id in due {
            if self.running().insert(id.clone()) {
                self.runtime.spawn("webhook", self.clone().run(app.clone(), id));
            }
        }
        Ok(Pace::Rest)
    }

    async fn run(self, app: App, id: WebhookId) {
        if let Err(error) = self.send_all_due(&app, &id).await {
            tracing::warn!(webhook_id = id.as_str(), %error, "deliveries were interrupted");
        }
        self.running().remove(&id);
    }

    async fn send_all_due(&self, app: &App, id: &WebhookId) -> Result<()> {
        while !self.runtime.is_stopping() {
            let endpoint = endpoints::load(&mut app.db.conn().await?, id).await?;
            let due = app.db.transact(|tx| deliveries::lease_due(tx, id).boxed()).await?;
            if due.is_empty() {
                break;
            }
            let attempts = join_all(due.into_iter().map(|delivery| app.courier.attempt(&endpoint, delivery))).await;
            app.db.transact(|tx| deliveries::record(tx, &attempts).boxed()).await?;
        }
        Ok(())
    }
}

//! Sends pending refunds to their provider, and keeps asking until it knows what became of them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use order_domain::Refund;
use order_store::{Db, Error, Result, Tx};
use order_types::{Actor, Timestamp};
use orderly_runtime::Runtime;
use orders_db::{receipts, refunds};
use tokio::sync::Semaphore;

use super::recorder::RefundRecorder;
use crate::channels::{Channel, ProviderRefund, RefundCall, RefundOutcome, Unknown};
use crate::counters;
use crate::worker::{self, CALLS_MAX, LEASE, Work};

/// Far less than the day for which Stripe keeps a key.
const FRESH: Duration = Duration::from_secs(600);
/// A refund that waits longer for its turn could outlast its lease, and is left to the next.
const TURN_WAIT_MAX: Duration = Duration::from_secs(5);

struct RefundWorker {
    db: Db,
    channel: Arc<dyn Channel>,
    recorder: Arc<RefundRecorder>,
    calls: Semaphore,
}

struct Job {
    call: RefundCall,
    must_ask_first: bool,
}

pub fn start(runtime: &Runtime, db: Db, channel: Arc<dyn Channel>, recorder: Arc<RefundRecorder>) {
    worker::start(runtime, RefundWorker { db, channel, recorder, calls: Semaphore::new(CALLS_MAX) });
}

/// After the first try the provider may have the refund and have forgotten its key, so it is asked first.
/// So it is for an old refund, whose tries a database restored from a backup may not remember.
fn must_ask_first(refund: &Refund, now: Timestamp) -> bool {
    refund.tries > 1 || refund.created_at + FRESH < now
}

impl Work for RefundWorker {
    const NAME: &'static str = "refunds";
    const JOBS_MAX: usize = 256;
    type Job = Job;

    async fn lease(&self, limit: usize) -> Result<Vec<Job>> {
        self.db.transact(|tx| lease(tx, self.channel.name(), limit).boxed()).await
    }

    async fn finish(&self, job: Job) -> Result<()> {
        let turn = tokio::time::timeout(TURN_WAIT_MAX, self.calls.acquire()).await;
        let turn = turn.map_err(|_| Error::unavailable("the provider is busy with other refunds"))?;
        let answer = self.call_provider(&job).await?;
        drop(turn);

        let name = self.channel.name();
        let refund = &job.call.refund;
        let said = answer.unwrap_or_else(|unknown| {
            counters::unanswered_calls(name).increment(1);
            tracing::warn!(channel = name, order_sn = %refund.order_sn, refund_id = %refund.id, %unknown, "no answer about a refund");
            ProviderRefund { outcome: RefundOutcome::Pending(Some(format!("no answer yet: {unknown}"))), provider_id: None }
        });
        let pause = worker::back_off(Duration::from_secs(1), refund.tries);
        self.recorder.record(refund, said, Some(pause), Actor::channel(name, None)).await
    }
}

impl RefundWorker {
    async fn call_provider(&self, job: &Job) -> Result<Result<ProviderRefund, Unknown>> {
        if job.must_ask_first {
            if let Some(known) = self.channel.query_refund(&job.call).await.transpose() {
                return Ok(known);
            }
            refunds::mark_sent(&mut self.db.conn().await?, &[&job.call.refund.id]).await?;
        }
        Ok(self.channel.refund(&job.call).await)
    }
}

async fn lease(tx: &mut Tx, channel: &str, limit: usize) -> Result<Vec<Job>> {
    let leased = refunds::lease_due(tx, channel, limit, LEASE).await?;
    let now = tx.now();
    let to_send: Vec<_> =
        leased.iter().filter(|refund| !must_ask_first(refund, now)).map(|refund| &refund.id).collect();
    refunds::mark_sent(tx, &to_send).await?;
    let ids: Vec<_> = leased.iter().filter_map(|refund| refund.receipt_id.as_ref()).collect();
    let receipts = receipts::by_ids(tx, &ids).await?;
    let receipts: HashMap<_, _> = receipts.iter().map(|receipt| (&receipt.id, receipt)).collect();

    let mut jobs = Vec::new();
    for refund in leased {
        let Some(&receipt) = refund.receipt_id.as_ref().and_then(|id| receipts.get(id)) else {
            tracing::error!(refund_id = %refund.id, "a due refund has no receipt");
            continue;
        };
        jobs.push(Job {
            must_ask_first: must_ask_first(&refund, now),
            call: RefundCall { refund, receipt: receipt.clone() },
        });
    }
    Ok(jobs)
}

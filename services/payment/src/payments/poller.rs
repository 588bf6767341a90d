//! Asks the provider about open payments, as callbacks get lost, and closes those whose order no longer wants money.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use order_store::{Db, Result, Tx};
use order_types::{Actor, PaymentId, Timestamp};
use orderly_runtime::Runtime;
use orders_db::payments::{self, Ending};

use super::news::PaymentRecorder;
use crate::channels::{Channel, PaymentNews, ProviderStatus};
use crate::counters;
use crate::worker::{self, CALLS_MAX, LEASE, Work};

struct Poller {
    db: Db,
    channel: Arc<dyn Channel>,
    recorder: Arc<PaymentRecorder>,
}

struct Poll {
    id: PaymentId,
    began: Timestamp,
}

/// What was true when the provider was asked, and its answer if it gave one.
struct Asked {
    began: Timestamp,
    order_wanted_money: bool,
    version: i64,
    answer: Option<ProviderStatus>,
}

pub fn start(runtime: &Runtime, db: Db, channel: Arc<dyn Channel>, recorder: Arc<PaymentRecorder>) {
    worker::start(runtime, Poller { db, channel, recorder });
}

pub fn pause_after(polls: i64) -> Duration {
    worker::back_off(Duration::from_secs(5), polls)
}

impl Work for Poller {
    const NAME: &'static str = "payment polls";
    const JOBS_MAX: usize = CALLS_MAX;
    type Job = Poll;

    async fn lease(&self, limit: usize) -> Result<Vec<Poll>> {
        self.db.transact(|tx| lease(tx, self.channel.name(), limit).boxed()).await
    }

    async fn finish(&self, Poll { id, began }: Poll) -> Result<()> {
        let (payment, order) = self.db.transact(|tx| payments::lock_with_order(tx, &id).boxed()).await?;
        let name = self.channel.name();
        let actor = Actor::channel(name, None);
        let answer =
            if order.wants_money { self.channel.query(&payment).await } else { self.channel.close(&payment).await };
        match &answer {
            Ok(ProviderStatus::Paid(funds)) => {
                self.recorder.record(name, PaymentNews::Paid(funds.clone()), actor.clone()).await?
            }
            Ok(ProviderStatus::Open | ProviderStatus::Closed) => {}
            Err(unknown) => {
                counters::unanswered_calls(name).increment(1);
                tracing::warn!(channel = name, order_sn = %payment.order_sn, payment_id = %id, %unknown, "no answer about a payment");
            }
        }
        let asked =
            Asked { began, order_wanted_money: order.wants_money, version: payment.version, answer: answer.ok() };
        self.db.transact(|tx| reschedule(tx, &id, &asked, &actor).boxed()).await
    }
}

async fn lease(tx: &mut Tx, channel: &str, limit: usize) -> Result<Vec<Poll>> {
    let ids = payments::lease_polls(tx, channel, limit, LEASE).await?;
    Ok(ids.into_iter().map(|id| Poll { id, began: tx.now() }).collect())
}

async fn reschedule(tx: &mut Tx, id: &PaymentId, asked: &Asked, actor: &Actor) -> Result<()> {
    let (payment, order) = payments::lock_with_order(tx, id).await?;
    if payment.poll_at.is_none() {
        return Ok(());
    }
    let is_stale = payment.version != asked.version
        || order.wants_money != asked.order_wanted_money
        || order.asked_at > Some(asked.began);
    let poll_at = match asked.answer {
        _ if is_stale => Some(tx.now()),
        Some(ProviderStatus::Closed | ProviderStatus::Paid(_)) => None,
        Some(ProviderStatus::Open) | None => Some(tx.now() + pause_after(payment.polls - 1)),
    };
    let unpaid_at = (asked.answer == Some(ProviderStatus::Open)).then_some(asked.began);
    payments::schedule_poll(tx, id, poll_at, unpaid_at).await?;
    if poll_at.is_none() {
        payments::end_all(tx, vec![(&payment, Ending::Closed, actor)]).await?;
    }
    Ok(())
}

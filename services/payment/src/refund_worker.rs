//! Sends pending refunds to their provider, and keeps asking until it knows what became of them.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_store::refunds::{self, Refund};
use order_store::{Cause, Db, Error, Result, Tx, receipts, sql};
use order_types::{RefundId, Timestamp};
use orderly_runtime::Runtime;

use crate::channels::{Channel, RefundOrder, RefundOutcome, RefundStanding, Unknown};
use crate::worker::{self, LEASE, Work};

/// Far less than the day for which Stripe keeps a key.
const FRESH: Duration = Duration::from_secs(600);

struct RefundWorker {
    db: Db,
    channel: Arc<dyn Channel>,
}

pub fn start(runtime: &Runtime, db: Db, channel: Arc<dyn Channel>) {
    worker::start(runtime, RefundWorker { db, channel });
}

impl Work for RefundWorker {
    const NAME: &'static str = "refunds";
    type Job = RefundId;

    async fn claim(&self, limit: usize) -> Result<Vec<RefundId>> {
        self.db.transact(|tx| claim(tx, self.channel.name(), limit).boxed()).await
    }

    async fn finish(&self, id: RefundId) -> Result<()> {
        let order = {
            let mut conn = self.db.conn().await?;
            let refund = refunds::load(&mut conn, &id).await?;
            let receipt = refund.receipt_id.as_ref().ok_or_else(|| Error::internal("a due refund has no receipt"))?;
            RefundOrder { receipt: receipts::load(&mut conn, receipt).await?, refund }
        };
        if order.refund.status != RefundStatus::Pending {
            return Ok(());
        }
        let name = self.channel.name();
        let standing = self.ask(&order).await?.unwrap_or_else(|unknown| {
            crate::counters::unanswered_calls(name).increment(1);
            tracing::warn!(channel = name, order_sn = %order.refund.order_sn, refund_id = %id, %unknown, "no answer about a refund");
            RefundStanding { outcome: RefundOutcome::Pending(Some(format!("no answer yet: {unknown}"))), provider_id: None }
        });
        self.db.transact(|tx| record(tx, name, &order.refund, &standing).boxed()).await
    }
}

impl RefundWorker {
    /// After the first try the provider may have the refund and have forgotten its key, so it is asked first.
    /// So it is for an old refund, whose tries a database restored from a backup may not remember.
    async fn ask(&self, order: &RefundOrder) -> Result<Result<RefundStanding, Unknown>> {
        let is_old = order.refund.created_at + FRESH < Timestamp::now();
        if (order.refund.tries > 1 || is_old)
            && let Some(known) = self.channel.query_refund(order).await.transpose()
        {
            return Ok(known);
        }
        let sending = sql("UPDATE refunds SET sent_at = UTC_TIMESTAMP(3) WHERE id = ?").bind(&order.refund.id);
        sending.run(&mut self.db.conn().await?).await?;
        Ok(self.channel.refund(order).await)
    }
}

async fn claim(tx: &mut Tx, channel: &str, limit: usize) -> Result<Vec<RefundId>> {
    let due = sql("SELECT id FROM refunds FORCE INDEX (by_due) WHERE channel = ? AND due_at <= ?");
    let due = due.push(" ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED").bind(channel).bind(tx.now());
    let ids: Vec<RefundId> = due.bind(limit as u64).scalars(tx).await?;
    let lease = sql("UPDATE refunds FORCE INDEX (PRIMARY) SET due_at = ?, tries = tries + 1 WHERE id IN (?)");
    lease.bind(tx.now() + LEASE).list(&ids).run(tx).await?;
    Ok(ids)
}

async fn record(tx: &mut Tx, channel: &str, refund: &Refund, standing: &RefundStanding) -> Result<()> {
    crate::refund_news::record(tx, channel, &refund.channel_key(), standing, &Cause::channel(channel, None)).await?;
    let due_at = tx.now() + worker::back_off(Duration::from_secs(1), refund.tries);
    let again = sql("UPDATE refunds SET due_at = ? WHERE id = ? AND status = ? AND attempt = ?").bind(due_at);
    again.bind(&refund.id).bind(RefundStatus::Pending.code()).bind(refund.attempt).run(tx).await.map(drop)
}

//! Compares one day of a provider's statement with our receipts and refunds.
//!
//! A statement may be unsigned or out of date, so what it would change in the books is first confirmed by a query.

mod differences;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use order_domain::{AttemptState, Receipt, Refund};
use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_store::{Db, Locking, Result};
use order_types::{Actor, Code, Day, Principal, Refusal, Timestamp};
use orderly_api::payments::{Difference, DifferenceKind, Reconciliation};
use orders_db::receipts::{self, ForeignReceipt};
use orders_db::{orders, payments, refunds};

use self::differences::{about_payment, about_refund, judge_payment};
use crate::channels::{
    Channel, Entry, PaymentNews, ProviderStatus, ReceivedFunds, RefundCall, RefundEntry, RefundOutcome,
};
use crate::payments::news::PaymentRecorder;
use crate::refunds::recorder::RefundRecorder;

/// Money that moved this close to midnight may be in the neighbouring day's statement.
const MIDNIGHT: Duration = Duration::from_secs(600);

const QUERIES_AT_ONCE: usize = 4;

/// The ways in for what a provider says, whether it is in a notice, a reply or a statement.
pub struct Recorders {
    pub payments: Arc<PaymentRecorder>,
    pub refunds: Arc<RefundRecorder>,
}

impl Recorders {
    pub fn start(db: &Db) -> Self {
        Self { payments: Arc::new(PaymentRecorder::start(db)), refunds: Arc::new(RefundRecorder::start(db)) }
    }
}

struct Comparison<'a> {
    db: &'a Db,
    recorders: &'a Recorders,
    channel: &'a dyn Channel,
    report: Reconciliation,
}

pub async fn run(db: &Db, recorders: &Recorders, channel: &dyn Channel, day: Day) -> Result<Reconciliation> {
    let name = channel.name();
    let from = day.start_in(&channel.zone());
    let until = day.plus(1).start_in(&channel.zone());
    let statement = channel.statement(day).await;
    let statement = statement.map_err(|why| Code::Unavailable.because(format!("no statement from {name}: {why}")))?;
    let has_statement = statement.is_some();
    let report =
        Reconciliation { channel: name.into(), from, until, has_statement, matched: 0, differences: Vec::new() };
    let mut comparison = Comparison { db, recorders, channel, report };
    let entries = statement.unwrap_or_default();
    for chunk in entries.chunks(256) {
        comparison.compare(chunk).await?;
    }
    let listed: HashSet<_> = entries.iter().filter_map(identity).map(str::to_owned).collect();
    comparison.add_foreign_notices(&listed).await?;
    if has_statement {
        comparison.add_unlisted(day, listed).await?;
    }
    Ok(comparison.report)
}

/// A payment's transaction id, or a refund's key.
fn identity(entry: &Entry) -> Option<&str> {
    match entry {
        Entry::Payment(funds) => Some(&funds.transaction_id),
        Entry::Refund(refund) => refund.key.as_deref(),
    }
}

fn transaction(entry: &Entry) -> &str {
    match entry {
        Entry::Payment(ReceivedFunds { transaction_id, .. }) | Entry::Refund(RefundEntry { transaction_id, .. }) => {
            transaction_id
        }
    }
}

impl Comparison<'_> {
    async fn receipts(&self, transactions: &[&str]) -> Result<HashMap<String, Receipt>> {
        let found = receipts::by_transactions(&mut self.db.conn().await?, transactions).await?.into_iter();
        let ours = found.filter(|receipt| receipt.channel == self.channel.name());
        Ok(ours.map(|receipt| (receipt.transaction_id.clone(), receipt)).collect())
    }

    /// Entries are looked up by id whatever their date, so that clocks need not agree.
    async fn compare(&mut self, entries: &[Entry]) -> Result<()> {
        let transactions: Vec<_> = entries.iter().map(transaction).collect();
        let known = self.receipts(&transactions).await?;
        let mut recoveries = Vec::new();
        for entry in entries {
            if let Entry::Payment(listed) = entry
                && !known.contains_key(&listed.transaction_id)
            {
                recoveries.push(self.recover(listed));
            }
        }
        let asked: Vec<Option<&str>> = stream::iter(recoveries).buffered(QUERIES_AT_ONCE).try_collect().await?;
        let ours: HashSet<&str> = asked.into_iter().flatten().collect();

        let receipts = self.receipts(&transactions).await?;
        let ids: Vec<_> =
            entries.iter().filter_map(|entry| Some(Refund::parse_channel_key(identity(entry)?)?.0)).collect();
        let mut refunds = refunds::by_ids(&mut self.db.conn().await?, &Vec::from_iter(&ids)).await?;
        refunds.retain(|refund| refund.channel.as_deref() == Some(self.channel.name()));
        for entry in entries {
            let receipt = receipts.get(transaction(entry));
            let difference = match entry {
                Entry::Payment(funds) if receipt.is_none() && ours.contains(transaction(entry)) => {
                    let id = funds.payment_id.as_ref().map(ToString::to_string);
                    Some(Difference { id, ..about_payment(DifferenceKind::Unconfirmed, None, Some(funds)) })
                }
                Entry::Payment(funds) => judge_payment(funds, receipt, known.contains_key(&funds.transaction_id)),
                Entry::Refund(entry) => {
                    let id = entry.key.as_deref().and_then(Refund::parse_channel_key).map(|(id, _)| id);
                    let refund = refunds.iter().find(|refund| Some(&refund.id) == id.as_ref());
                    self.judge_refund(entry, receipt, refund).await?
                }
            };
            self.report.matched += i64::from(difference.is_none());
            self.report.differences.extend(difference);
        }
        Ok(())
    }

    /// Records a missed payment as the provider describes it when asked. Returns its transaction id if it names ours.
    async fn recover<'a>(&self, listed: &'a ReceivedFunds) -> Result<Option<&'a str>> {
        let name = self.channel.name();
        let Some(id) = &listed.payment_id else { return Ok(None) };
        let payment = payments::load_all(&mut self.db.conn().await?, &[id], Locking::None).await?.remove(id);
        let Some(payment) = payment.filter(|payment| payment.channel == name) else { return Ok(None) };
        match self.channel.query(&payment).await {
            Ok(ProviderStatus::Paid(confirmed)) if confirmed.transaction_id == listed.transaction_id => {
                let funds = ReceivedFunds { at: confirmed.at.or(listed.at), ..confirmed };
                self.recorders.payments.record(name, PaymentNews::Paid(funds), Actor::channel(name, None)).await?;
            }
            Ok(_) => tracing::warn!(channel = name, payment_id = %id, "the provider denies a payment in its statement"),
            Err(unknown) => tracing::warn!(channel = name, payment_id = %id, %unknown, "no answer about a payment"),
        }
        Ok(Some(&listed.transaction_id))
    }

    async fn judge_refund(
        &self,
        entry: &RefundEntry,
        receipt: Option<&Receipt>,
        ours: Option<&Refund>,
    ) -> Result<Option<Difference>> {
        let number = entry.key.as_deref().and_then(Refund::parse_channel_key).map(|(_, attempt)| attempt);
        let Some((refund, number)) = ours.zip(number) else {
            let kind = if receipt.is_some() { DifferenceKind::MissingHere } else { DifferenceKind::NotOurs };
            return Ok(Some(about_refund(kind, receipt.map(|receipt| &receipt.order_sn), None, Some(entry))));
        };
        let differ = |kind| about_refund(kind, Some(&refund.order_sn), ours, Some(entry));
        if (refund.amount, &refund.currency) != (entry.amount, &entry.currency) {
            return Ok(Some(differ(DifferenceKind::AmountDiffers)));
        }
        let (mut latest, before) = self.read_attempt(refund, number).await?;
        let agrees = match (&entry.outcome, before) {
            (Some(RefundOutcome::Failed(_)), before) => !matches!(before, AttemptState::Paid | AttemptState::GivenUp),
            (Some(RefundOutcome::Succeeded), AttemptState::Failed) => false,
            (_, before) => before != AttemptState::GivenUp,
        };
        let mut after = before;
        if !agrees {
            if !self.confirm_refund(refund, number, entry).await? {
                return Ok(Some(differ(DifferenceKind::Unconfirmed)));
            }
            (latest, after) = self.read_attempt(refund, number).await?;
        }
        if after == AttemptState::Paid && latest.extra_payouts > 0 {
            return Ok(Some(differ(DifferenceKind::PaidTwice)));
        }
        let (ours, theirs) = match (before, after) {
            (AttemptState::Paid, AttemptState::Failed) => (RefundStatus::Succeeded, RefundStatus::Failed),
            (AttemptState::GivenUp, AttemptState::Paid) => (RefundStatus::Failed, RefundStatus::Succeeded),
            (AttemptState::GivenUp, AttemptState::GivenUp) => (RefundStatus::Failed, RefundStatus::Pending),
            (AttemptState::Failed, _) if !agrees => (RefundStatus::Failed, RefundStatus::Succeeded),
            _ => return Ok(None),
        };
        let difference = differ(DifferenceKind::StatusDiffers);
        Ok(Some(Difference { ours: Some(ours.name().into()), theirs: Some(theirs.name().into()), ..difference }))
    }

    /// The refund as it now stands, and what the ledger says of one attempt at it.
    async fn read_attempt(&self, refund: &Refund, attempt: i64) -> Result<(Refund, AttemptState)> {
        let order = self.db.read(|tx| orders::load(tx, &refund.order_sn, &Principal::System).boxed()).await?;
        let refund = order.ledger.refund(&refund.id).ok_or_else(|| Refusal::not_found("refund", &refund.id))?;
        Ok((refund.clone(), order.ledger.attempt_state(refund, attempt)))
    }

    /// Asks the provider about one attempt, records its answer, and says whether it gave one.
    async fn confirm_refund(&self, refund: &Refund, attempt: i64, entry: &RefundEntry) -> Result<bool> {
        let name = self.channel.name();
        let Some(receipt_id) = &refund.receipt_id else { return Ok(false) };
        let Some(receipt) = receipts::by_ids(&mut self.db.conn().await?, &[receipt_id]).await?.pop() else {
            return Ok(false);
        };
        let asked = RefundCall {
            refund: Refund { attempt, provider_id: entry.provider_id.clone(), ..refund.clone() },
            receipt,
        };
        let answer = self.channel.query_refund(&asked).await.inspect_err(|unknown| {
            tracing::warn!(channel = name, refund_id = %refund.id, %unknown, "no answer about a refund");
        });
        let Ok(Some(news)) = answer else { return Ok(false) };
        self.recorders.refunds.record(&asked.refund, news, None, Actor::channel(name, None)).await?;
        Ok(true)
    }

    async fn add_foreign_notices(&mut self, listed: &HashSet<String>) -> Result<()> {
        let day = self.report.from..self.report.until;
        let foreign = receipts::foreign_during(&mut self.db.conn().await?, self.channel.name(), &day).await?;
        for ForeignReceipt { transaction_id, amount, currency, .. } in foreign {
            if !listed.contains(&transaction_id) {
                let funds = ReceivedFunds { payment_id: None, transaction_id, amount, currency, at: None };
                self.report.differences.push(about_payment(DifferenceKind::NotOurs, None, Some(&funds)));
            }
        }
        Ok(())
    }

    /// Reports our money of the day that the statement lacks.
    async fn add_unlisted(&mut self, day: Day, listed: HashSet<String>) -> Result<()> {
        let name = self.channel.name();
        let Reconciliation { from, until, .. } = self.report;
        let mut conn = self.db.conn().await?.with_long_timeout();
        let receipts = receipts::received_during(&mut conn, name, &(from..until)).await?;
        let refunds = refunds::paid_during(&mut conn, name, &(from..until)).await?;
        drop(conn);

        let kind = DifferenceKind::MissingAtProvider;
        let receipts =
            receipts.iter().map(|it| (it.transaction_id.clone(), it.received_at, about_payment(kind, Some(it), None)));
        let refunds = refunds.iter().map(|it| {
            (it.channel_key(), it.sent_at.unwrap_or(from), about_refund(kind, Some(&it.order_sn), Some(it), None))
        });
        let mut missing: Vec<(String, Timestamp, Difference)> =
            receipts.chain(refunds).filter(|(id, ..)| !listed.contains(id)).collect();
        for (neighbour, edge) in [(day.plus(-1), from..from + MIDNIGHT), (day.plus(1), until - MIDNIGHT..until)] {
            if missing.iter().any(|(_, at, _)| edge.contains(at))
                && let Ok(Some(entries)) = self.channel.statement(neighbour).await
            {
                let listed: HashSet<_> = entries.iter().filter_map(identity).collect();
                missing.retain(|(id, ..)| !listed.contains(id.as_str()));
            }
        }
        self.report.differences.extend(missing.into_iter().map(|(.., difference)| difference));
        Ok(())
    }
}

//! Compares one day of a provider's statement with our receipts and refunds.
//!
//! A statement may be unsigned or out of date, so what it would change in the books is first confirmed by a query.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_store::receipts::{self, Receipt};
use order_store::refunds::{self, Refund};
use order_store::{Cause, Db, Result, payments, sql};
use order_types::{Code, Currency, Day, Money, OrderSn, Timestamp};
use orderly_proto::payment::{Difference, DifferenceKind, Reconciliation};

use crate::channels::{Arrival, Channel, Entry, PaymentNews, RefundEntry, RefundOrder, RefundOutcome, Standing};
use crate::notices::Notices;
use crate::refund_news::{self, Attempt};

/// Money that moved this close to midnight may be in the neighbouring day's statement.
const MIDNIGHT: Duration = Duration::from_secs(600);

const QUERIES_AT_ONCE: usize = 4;

struct Comparison<'a> {
    db: &'a Db,
    notices: &'a Notices,
    channel: &'a dyn Channel,
    report: Reconciliation,
}

pub async fn run(db: &Db, notices: &Notices, channel: &dyn Channel, day: Day) -> Result<Reconciliation> {
    let (name, from, until) = (channel.name(), day.start_in(&channel.zone()), day.plus(1).start_in(&channel.zone()));
    let statement = channel.statement(day).await;
    let statement = statement.map_err(|why| Code::Unavailable.because(format!("no statement from {name}: {why}")))?;
    let has_statement = statement.is_some();
    let report =
        Reconciliation { channel: name.into(), from, until, has_statement, matched: 0, differences: Vec::new() };
    let (mut comparison, entries) = (Comparison { db, notices, channel, report }, statement.unwrap_or_default());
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
        Entry::Payment(arrival) => Some(&arrival.transaction_id),
        Entry::Refund(refund) => refund.key.as_deref(),
    }
}

fn transaction(entry: &Entry) -> &str {
    match entry {
        Entry::Payment(Arrival { transaction_id, .. }) | Entry::Refund(RefundEntry { transaction_id, .. }) => {
            transaction_id
        }
    }
}

fn sum(amount: Money, currency: &Currency) -> Option<String> {
    Some(format!("{} {currency}", amount.to_decimal(currency.decimals())))
}

fn about_payment(kind: DifferenceKind, ours: Option<&Receipt>, theirs: Option<&Arrival>) -> Difference {
    Difference {
        kind,
        is_refund: false,
        order_sn: ours.map(|receipt| receipt.order_sn.clone()),
        id: ours.map(|receipt| receipt.payment_id.to_string()),
        provider_id: theirs
            .map(|arrival| &arrival.transaction_id)
            .or(ours.map(|receipt| &receipt.transaction_id))
            .cloned(),
        ours: ours.and_then(|receipt| sum(receipt.amount, &receipt.currency)),
        theirs: theirs.and_then(|arrival| sum(arrival.amount, &arrival.currency)),
    }
}

fn about_refund(
    kind: DifferenceKind,
    sn: Option<&OrderSn>,
    ours: Option<&Refund>,
    theirs: Option<&RefundEntry>,
) -> Difference {
    let provider_id = theirs.and_then(|entry| entry.provider_id.as_ref().or(entry.key.as_ref()));
    Difference {
        kind,
        is_refund: true,
        order_sn: sn.cloned(),
        id: ours.map(|refund| refund.id.to_string()),
        provider_id: provider_id.or(ours.and_then(|refund| refund.provider_id.as_ref())).cloned(),
        ours: ours.and_then(|refund| sum(refund.amount, &refund.currency)),
        theirs: theirs.and_then(|entry| sum(entry.amount, &entry.currency)),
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
        let (name, transactions) = (self.channel.name(), entries.iter().map(transaction).collect::<Vec<_>>());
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
        let ids: Vec<_> = entries.iter().filter_map(|entry| Refund::id_in(identity(entry)?)).collect();
        let refunds = sql("SELECT * FROM refunds WHERE id IN (?) AND channel = ?").list(ids).bind(name);
        let refunds: Vec<Refund> = refunds.all(&mut self.db.conn().await?).await?;
        for entry in entries {
            let receipt = receipts.get(transaction(entry));
            let difference = match entry {
                Entry::Payment(arrival) if receipt.is_none() && ours.contains(transaction(entry)) => {
                    let id = arrival.payment_id.as_ref().map(ToString::to_string);
                    Some(Difference { id, ..about_payment(DifferenceKind::Unconfirmed, None, Some(arrival)) })
                }
                Entry::Payment(arrival) => judge_payment(arrival, receipt, known.contains_key(&arrival.transaction_id)),
                Entry::Refund(entry) => {
                    let id = entry.key.as_deref().and_then(Refund::id_in);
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
    async fn recover<'a>(&self, listed: &'a Arrival) -> Result<Option<&'a str>> {
        let name = self.channel.name();
        let Some(id) = &listed.payment_id else { return Ok(None) };
        let payment = payments::load_all(&mut self.db.conn().await?, &[id], false).await?.remove(id);
        let Some(payment) = payment.filter(|payment| payment.channel == name) else { return Ok(None) };
        match self.channel.query(&payment).await {
            Ok(Standing::Paid(confirmed)) if confirmed.transaction_id == listed.transaction_id => {
                let arrival = Arrival { at: confirmed.at.or(listed.at), ..confirmed };
                self.notices.record(name, PaymentNews::Paid(arrival), Cause::channel(name, None)).await?;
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
        let number = entry.key.as_deref().and_then(Refund::attempt_in);
        let Some((refund, number)) = ours.zip(number) else {
            let kind = if receipt.is_some() { DifferenceKind::MissingHere } else { DifferenceKind::NotOurs };
            return Ok(Some(about_refund(kind, receipt.map(|receipt| &receipt.order_sn), None, Some(entry))));
        };
        let differ = |kind| about_refund(kind, Some(&refund.order_sn), ours, Some(entry));
        if (refund.amount, &refund.currency) != (entry.amount, &entry.currency) {
            return Ok(Some(differ(DifferenceKind::AmountDiffers)));
        }
        let before = refund_news::attempt_of(&mut self.db.conn().await?, refund, number).await?;
        let agrees = match (&entry.outcome, before) {
            (Some(RefundOutcome::Failed(_)), before) => !matches!(before, Attempt::Paid | Attempt::GivenUp),
            (Some(RefundOutcome::Succeeded), Attempt::Failed) => false,
            (_, before) => before != Attempt::GivenUp,
        };
        if !agrees && !self.confirm_refund(refund, number, entry).await? {
            return Ok(Some(differ(DifferenceKind::Unconfirmed)));
        }

        let mut conn = self.db.conn().await?;
        let refund = refunds::load(&mut conn, &refund.id).await?;
        let after = refund_news::attempt_of(&mut conn, &refund, number).await?;
        if after == Attempt::Paid && refund.extra_payouts > 0 {
            return Ok(Some(differ(DifferenceKind::PaidTwice)));
        }
        let (ours, theirs) = match (before, after) {
            (Attempt::Paid, Attempt::Failed) => (RefundStatus::Succeeded, RefundStatus::Failed),
            (Attempt::GivenUp, Attempt::Paid) => (RefundStatus::Failed, RefundStatus::Succeeded),
            (Attempt::GivenUp, Attempt::GivenUp) => (RefundStatus::Failed, RefundStatus::Pending),
            (Attempt::Failed, _) if !agrees => (RefundStatus::Failed, RefundStatus::Succeeded),
            _ => return Ok(None),
        };
        let difference = differ(DifferenceKind::StatusDiffers);
        Ok(Some(Difference { ours: Some(ours.name().into()), theirs: Some(theirs.name().into()), ..difference }))
    }

    /// Asks the provider about one attempt, records its answer, and says whether it gave one.
    async fn confirm_refund(&self, refund: &Refund, attempt: i64, entry: &RefundEntry) -> Result<bool> {
        let name = self.channel.name();
        let Some(receipt_id) = &refund.receipt_id else { return Ok(false) };
        let receipt = receipts::load(&mut self.db.conn().await?, receipt_id).await?;
        let asked = RefundOrder {
            refund: Refund { attempt, provider_id: entry.provider_id.clone(), ..refund.clone() },
            receipt,
        };
        let answer = self.channel.query_refund(&asked).await.inspect_err(|unknown| {
            tracing::warn!(channel = name, refund_id = %refund.id, %unknown, "no answer about a refund");
        });
        let Ok(Some(news)) = answer else { return Ok(false) };
        let key = asked.refund.channel_key();
        let cause = Cause::channel(name, None);
        self.db.transact(|tx| refund_news::record(tx, name, &key, &news, &cause).boxed()).await?;
        Ok(true)
    }

    async fn add_foreign_notices(&mut self, listed: &HashSet<String>) -> Result<()> {
        let query = "SELECT transaction_id, amount, currency FROM foreign_receipts \
                     WHERE channel = ? AND received_at >= ? AND received_at < ?";
        let query = sql(query).bind(self.channel.name()).bind(self.report.from).bind(self.report.until);
        for (transaction_id, amount, currency) in query.all::<(String, _, _)>(&mut self.db.conn().await?).await? {
            if !listed.contains(&transaction_id) {
                let arrival = Arrival { payment_id: None, transaction_id, amount, currency, at: None };
                self.report.differences.push(about_payment(DifferenceKind::NotOurs, None, Some(&arrival)));
            }
        }
        Ok(())
    }

    /// Reports our money of the day that the statement lacks.
    async fn add_unlisted(&mut self, day: Day, listed: HashSet<String>) -> Result<()> {
        let (name, from, until) = (self.channel.name(), self.report.from, self.report.until);
        let mut conn = self.db.conn().await?.patient();
        let receipts = sql("SELECT * FROM receipts WHERE channel = ? AND received_at >= ? AND received_at < ?");
        let receipts: Vec<Receipt> = receipts.bind(name).bind(from).bind(until).all(&mut conn).await?;
        // Only the latest attempt's day is known, and the money may have gone under an earlier one, or offline.
        let refunds = "SELECT * FROM refunds r WHERE channel = ? AND sent_at >= ? AND sent_at < ? AND \
                       (SELECT SUM(IF(is_reversal, -1, 1)) FROM refund_movements m \
                        WHERE m.refund_id = r.id AND m.attempt = r.attempt) > 0";
        let refunds = sql(refunds).bind(name).bind(from).bind(until);
        let refunds: Vec<Refund> = refunds.all(&mut conn).await?;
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

fn judge_payment(arrival: &Arrival, receipt: Option<&Receipt>, was_known: bool) -> Option<Difference> {
    let kind = match receipt {
        None => DifferenceKind::NotOurs,
        Some(_) if !was_known => DifferenceKind::Recovered,
        Some(ours) if (ours.amount, &ours.currency) != (arrival.amount, &arrival.currency) => {
            DifferenceKind::AmountDiffers
        }
        Some(_) => return None,
    };
    Some(about_payment(kind, receipt, Some(arrival)))
}

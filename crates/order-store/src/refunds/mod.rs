//! Money on its way back.

mod grant;
mod movements;

use order_fsm::Status;
use order_fsm::refund::{RefundEvent, RefundStatus};
use order_types::{Currency, MemberId, Money, OrderSn, PaymentId, ReceiptId, RefundId, Refusal, Timestamp, Units};

pub use grant::{close_order, grant, remaining};
pub use movements::{Movement, book, paid_attempts, set_extra_payouts};
pub use order_types::RefundReason;

use crate::cas::{Change, Won};
use crate::events::EventType;
use crate::receipts::{self, Receipt};
use crate::{Cause, Conn, Error, Json, Result, Tx, orders, sql, versioned};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Refund {
    pub id: RefundId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    #[sqlx(try_from = "crate::Coded<RefundStatus>")]
    pub status: RefundStatus,
    pub version: i64,
    /// Absent, as are payment and channel, if the order cost nothing.
    pub receipt_id: Option<ReceiptId>,
    pub payment_id: Option<PaymentId>,
    pub channel: Option<String>,
    pub amount: Money,
    pub currency: Currency,
    #[sqlx(try_from = "String")]
    pub reason: RefundReason,
    #[sqlx(json)]
    pub units: Vec<Units>,
    pub restock: bool,
    pub attempt: i64,
    pub tries: i64,
    pub sent_at: Option<Timestamp>,
    pub provider_id: Option<String>,
    pub failure: Option<String>,
    pub offline_reference: Option<String>,
    pub actor: String,
    pub created_at: Timestamp,
    pub refunded_at: Option<Timestamp>,
    /// The attempts that the provider has ended for good. Later news of their success is stale.
    pub failed_attempts: Option<Json<Vec<i64>>>,
    /// How often the money has gone out beyond the once that was meant.
    pub extra_payouts: i64,
    /// Set by an extra payout, until an operator acknowledges it.
    pub needs_review: bool,
}

versioned!(Refund, RefundStatus, "refunds", id);

impl Refund {
    /// The channel's idempotency key. It changes only on an operator's retry, and only if the old one is spent.
    pub fn channel_key(&self) -> String {
        match self.attempt {
            0 => self.id.to_string(),
            attempt => format!("{}_{attempt}", self.id),
        }
    }

    /// The refund that a channel key belongs to.
    pub fn id_in(channel_key: &str) -> Option<RefundId> {
        channel_key.get(..30)?.parse().ok()
    }

    pub fn attempt_in(channel_key: &str) -> Option<i64> {
        match channel_key.get(30..)? {
            "" => Some(0),
            suffix => suffix.strip_prefix('_')?.parse().ok().filter(|&attempt| attempt > 0),
        }
    }

    pub fn failed_attempts(&self) -> &[i64] {
        self.failed_attempts.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn overpaid(&self) -> i64 {
        self.amount.minor_units().saturating_mul(self.extra_payouts)
    }
}

struct NewRefund<'a> {
    id: &'a RefundId,
    order_sn: &'a OrderSn,
    member_id: &'a MemberId,
    currency: &'a Currency,
    receipt: Option<&'a Receipt>,
    amount: Money,
    reason: RefundReason,
    units: &'a [Units],
    restock: bool,
}

async fn create(tx: &mut Tx, new: NewRefund<'_>, cause: &Cause) -> Result<()> {
    if let Some(receipt) = new.receipt {
        receipts::commit_to_refund(tx, &receipt.id, new.amount).await?;
    }
    let statement = "INSERT INTO refunds (id, order_sn, member_id, status, version, receipt_id, payment_id, channel, \
                     amount, currency, reason, units, restock, due_at, actor, created_at) \
                     VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let row = sql(statement).bind(new.id).bind(new.order_sn).bind(new.member_id).bind(RefundStatus::Pending.code());
    let row = row
        .bind(new.receipt.map(|receipt| receipt.id.clone()))
        .bind(new.receipt.map(|receipt| receipt.payment_id.clone()));
    let row = row.bind(new.receipt.map(|receipt| receipt.channel.clone())).bind(new.amount).bind(new.currency);
    let row = row.bind(serde_plain::to_string(&new.reason).map_err(Error::internal)?).bind(Json(new.units));
    row.bind(new.restock).bind(tx.now()).bind(&cause.actor).bind(tx.now()).run(tx).await?;

    let won = Won::created(load(tx, new.id).await?, "create");
    tx.announce(&won, EventType::RefundCreated, cause);
    if new.amount.is_zero() {
        advance(tx, won.into_row(), RefundEvent::Succeed, cause, |change| change).await?;
    }
    Ok(())
}

/// Gives back the whole of a receipt that did not pay its order.
pub async fn give_back(tx: &mut Tx, receipt: &Receipt, reason: RefundReason, cause: &Cause) -> Result<()> {
    let Receipt { order_sn, member_id, currency, amount, .. } = receipt;
    let (id, receipt) = (&RefundId::generate(), Some(receipt));
    let new =
        NewRefund { id, order_sn, member_id, currency, receipt, amount: *amount, reason, units: &[], restock: false };
    create(tx, new, cause).await
}

pub async fn load(conn: &mut Conn, id: &RefundId) -> Result<Refund> {
    let refund = sql("SELECT * FROM refunds WHERE id = ?").bind(id).optional(conn).await?;
    Ok(refund.ok_or_else(|| Refusal::not_found("refund", id))?)
}

/// Holds a refund and, before it, its order, whose refunded total it may change.
pub async fn lock(tx: &mut Tx, id: &RefundId) -> Result<Refund> {
    let order_sn = load(tx, id).await?.order_sn;
    orders::lock(tx, &order_sn, None).await?;
    sql("SELECT * FROM refunds WHERE id = ? FOR UPDATE").bind(id).one(tx).await
}

/// Applies an event, with any further fields that `extra` sets, and says whether the refund changed.
/// The caller books any money that moved.
pub async fn advance(
    tx: &mut Tx,
    refund: Refund,
    event: RefundEvent,
    cause: &Cause,
    extra: impl FnOnce(Change<Refund>) -> Change<Refund>,
) -> Result<bool> {
    let now = Some(tx.now());
    let change = Change::event(refund, event)?;
    let (change, kind, due_at, refunded_at) = match event {
        RefundEvent::Succeed => (change.set("failure", None::<String>), EventType::RefundSucceeded, None, now),
        RefundEvent::SettleOffline => (change, EventType::RefundSucceeded, None, now),
        RefundEvent::Fail => (change, EventType::RefundFailed, None, None),
        RefundEvent::Retry => {
            let change = change.set("tries", 0).set("provider_id", None::<String>);
            (change.set("failure", None::<String>), EventType::RefundRetried, now, None)
        }
    };
    let won = extra(change.set("due_at", due_at).set("refunded_at", refunded_at)).apply(tx).await?.or_retry()?;
    let Some(won) = won else { return Ok(false) };
    tx.announce(&won, kind, cause);
    Ok(true)
}

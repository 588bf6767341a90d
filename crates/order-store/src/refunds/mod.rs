//! Money on its way back.

mod grant;

use order_fsm::Status;
use order_fsm::refund::{RefundEvent, RefundStatus};
use order_types::{
    Currency, MemberId, Money, MovementId, OrderSn, PaymentId, ReceiptId, RefundId, Refusal, Timestamp, Units,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use grant::{close_order, grant, remaining};

use crate::cas::{Change, Won};
use crate::events::{Announced, EventType};
use crate::receipts::{self, Receipt};
use crate::{Cause, Conn, Error, Json, Result, Tx, sql, versioned};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RefundReason {
    OrderClosed,
    DuplicatePayment,
    AmountMismatch,
    Requested,
    Return,
}

impl TryFrom<String> for RefundReason {
    type Error = serde_plain::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        serde_plain::from_str(&name)
    }
}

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
}

versioned!(Refund, RefundStatus, "refunds", id);

impl Announced for Refund {
    fn order_sn(&self) -> &OrderSn {
        &self.order_sn
    }

    fn details(&self) -> Value {
        let Self { id, payment_id, amount, currency, reason, .. } = self;
        json!({ "id": id, "payment_id": payment_id, "amount": amount, "currency": currency, "reason": reason })
    }
}

impl Refund {
    /// The channel's idempotency key. It changes only when an operator retries what the channel has refused.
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

/// Applies an event, with any further fields that `extra` sets, and says whether the refund changed.
pub async fn advance(
    tx: &mut Tx,
    refund: Refund,
    event: RefundEvent,
    cause: &Cause,
    extra: impl FnOnce(Change<Refund>) -> Change<Refund>,
) -> Result<bool> {
    let (now, attempt) = (Some(tx.now()), refund.attempt);
    let change = Change::event(refund, event)?;
    let (change, kind, due_at, refunded_at) = match event {
        RefundEvent::Succeed => (change.set("failure", None::<String>), EventType::RefundSucceeded, None, now),
        RefundEvent::SettleOffline => (change, EventType::RefundSucceeded, None, now),
        RefundEvent::Fail => (change, EventType::RefundFailed, None, None),
        RefundEvent::Retry => {
            let change = change.set("attempt", attempt + 1).set("tries", 0).set("provider_id", None::<String>);
            (change.set("failure", None::<String>), EventType::RefundRetried, now, None)
        }
    };
    let won = extra(change.set("due_at", due_at).set("refunded_at", refunded_at)).apply(tx).await?.or_retry()?;
    let Some(won) = won else { return Ok(false) };
    tx.announce(&won, kind, cause);
    let is_reversal = won.from() == Some(RefundStatus::Succeeded);
    if (is_reversal || refunded_at.is_some()) && !won.row().amount.is_zero() {
        let movement = "INSERT INTO refund_movements (id, refund_id, member_id, is_reversal, is_offline, provider_id, moved_at) \
                        SELECT ?, id, member_id, ?, offline_reference IS NOT NULL, provider_id, ? FROM refunds WHERE id = ?";
        sql(movement).bind(MovementId::generate()).bind(is_reversal).bind(now).bind(&won.row().id).run(tx).await?;
    }
    Ok(true)
}

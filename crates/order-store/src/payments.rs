//! Attempts to collect an order's money.

use std::collections::HashMap;

use order_fsm::Status;
use order_fsm::payment::{PaymentEvent, PaymentStatus};
pub use order_types::{Checkout, CheckoutKind};
use order_types::{Currency, MemberId, Money, OrderSn, PaymentId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::cas::Won;
use crate::events::EventType;
use crate::{Cause, Conn, Json, Result, Tx, insert, sql, versioned};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Payment {
    pub id: PaymentId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    #[sqlx(try_from = "crate::Coded<PaymentStatus>")]
    pub status: PaymentStatus,
    pub version: i64,
    pub channel: String,
    pub amount: Money,
    pub currency: Currency,
    #[sqlx(json)]
    pub options: PaymentOptions,
    pub checkout: Option<Json<Checkout>>,
    /// The channel's own name for this payment, if it gives one.
    pub provider_id: Option<String>,
    pub transaction_id: Option<String>,
    /// When the channel should stop taking money for it.
    pub expires_at: Timestamp,
    /// When to ask the channel next. Absent once the channel can take no more money for it.
    pub poll_at: Option<Timestamp>,
    pub polls: i64,
    pub created_at: Timestamp,
}

versioned!(Payment, PaymentStatus, "payments", id);

/// What a channel may need to know about the payer's side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PaymentOptions {
    pub scene: Option<String>,
    pub return_url: Option<String>,
    pub openid: Option<String>,
}

pub async fn create(tx: &mut Tx, payments: &[Payment]) -> Result<()> {
    let statement = "INSERT INTO payments (id, order_sn, member_id, status, version, channel, amount, currency, \
                     options, checkout, expires_at, poll_at, created_at) VALUES ?";
    insert(tx, statement, payments, |row, new| {
        let row = row.bind(&new.id).bind(&new.order_sn).bind(&new.member_id).bind(new.status.code());
        let row = row.bind(new.version).bind(&new.channel).bind(new.amount).bind(&new.currency);
        row.bind(Json(&new.options)).bind(&new.checkout).bind(new.expires_at).bind(new.poll_at).bind(new.created_at)
    })
    .await
}

pub async fn load_all(conn: &mut Conn, ids: &[&PaymentId], lock: bool) -> Result<HashMap<PaymentId, Payment>> {
    let query = sql("SELECT * FROM payments FORCE INDEX (PRIMARY) WHERE id IN (?)").list(ids.iter().copied());
    let found: Vec<Payment> = query.push(if lock { " FOR UPDATE" } else { "" }).all(conn).await?;
    Ok(found.into_iter().map(|payment| (payment.id.clone(), payment)).collect())
}

pub fn announce(tx: &mut Tx, won: &Won<Payment>, event: PaymentEvent, cause: &Cause) {
    let kind = match event {
        PaymentEvent::Succeed => EventType::PaymentSucceeded,
        PaymentEvent::Fail => EventType::PaymentFailed,
        PaymentEvent::Close => EventType::PaymentClosed,
    };
    tx.announce(won, kind, cause);
}

/// Has the open payments of orders that the caller holds polled at once.
///
/// Payments lock before orders, so this skips the ones that are held. Whoever holds an open payment
/// goes on to lock its order, and so learns of the caller's change by itself.
pub async fn poll_now(tx: &mut Tx, orders: &[&OrderSn]) -> Result<()> {
    let open = sql("SELECT id FROM payments FORCE INDEX (by_order) WHERE order_sn IN (?) AND poll_at IS NOT NULL");
    let open: Vec<PaymentId> = open.list(orders.iter().copied()).scalars(tx).await?;
    let free = sql("SELECT id FROM payments FORCE INDEX (PRIMARY) WHERE id IN (?) AND poll_at IS NOT NULL");
    let free: Vec<PaymentId> = free.list(open).push(" FOR UPDATE SKIP LOCKED").scalars(tx).await?;
    let poll = sql("UPDATE payments FORCE INDEX (PRIMARY) SET poll_at = ?, polls = 0 WHERE id IN (?)");
    poll.bind(tx.now()).list(free).run(tx).await.map(drop)
}

/// Those of the orders with an open payment that no channel has called unpaid since the order's timeout asked,
/// and for each whether the question is still waiting its turn to be sent.
pub async fn unconfirmed(conn: &mut Conn, orders: &[&OrderSn]) -> Result<HashMap<OrderSn, bool>> {
    let query = "SELECT order_sn, MAX(polls = 0) FROM payments JOIN orders ON sn = order_sn \
                 WHERE order_sn IN (?) AND poll_at IS NOT NULL AND NOT COALESCE(checked_at >= asked_at, FALSE) GROUP BY 1";
    Ok(sql(query).list(orders.iter().copied()).all::<(OrderSn, bool)>(conn).await?.into_iter().collect())
}

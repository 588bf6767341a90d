//! Goods on their way back.

use order_fsm::Status;
use order_fsm::returns::{ReturnEvent, ReturnStatus};
use order_pricing::Refunded;
use order_types::{Currency, Label, MemberId, Money, OrderSn, RefundId, Refusal, ReturnId, Text, Timestamp, Units};

use crate::cas::{Change, Won};
use crate::events::EventType;
use crate::orders::Order;
use crate::{Cause, Conn, Json, Result, Tx, sql, versioned};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Return {
    pub id: ReturnId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    #[sqlx(try_from = "crate::Coded<ReturnStatus>")]
    pub status: ReturnStatus,
    pub version: i64,
    #[sqlx(json)]
    pub units: Vec<Units>,
    pub reason: Option<Text>,
    pub refund_amount: Money,
    pub currency: Currency,
    pub refund_id: Option<RefundId>,
    pub carrier: Option<Label>,
    pub tracking_number: Option<Label>,
    pub created_at: Timestamp,
}

versioned!(Return, ReturnStatus, "returns", id);

pub struct NewReturn<'a> {
    pub id: &'a ReturnId,
    pub order: &'a Order,
    pub units: &'a [Units],
    pub reason: &'a Text,
    pub refund_amount: Money,
}

pub async fn create(tx: &mut Tx, new: NewReturn<'_>, cause: &Cause) -> Result<Return> {
    let statement = "INSERT INTO returns (id, order_sn, member_id, status, version, units, reason, refund_amount, \
                     currency, created_at) VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?)";
    let row = sql(statement).bind(new.id).bind(&new.order.sn).bind(&new.order.member_id);
    let row = row.bind(ReturnStatus::Requested.code()).bind(Json(new.units)).bind(new.reason);
    row.bind(new.refund_amount).bind(&new.order.currency).bind(tx.now()).run(tx).await?;
    let won = Won::created(load(tx, new.id, None).await?, "request");
    tx.announce(&won, EventType::ReturnRequested, cause);
    Ok(won.into_row())
}

pub async fn load(conn: &mut Conn, id: &ReturnId, owner: Option<&MemberId>) -> Result<Return> {
    let query = sql("SELECT * FROM returns WHERE id = ?").bind(id).filter(" AND member_id = ?", owner);
    Ok(query.optional(conn).await?.ok_or_else(|| Refusal::not_found("return", id))?)
}

/// Applies an event, and gives the win if there was one.
pub async fn advance(tx: &mut Tx, current: Return, event: ReturnEvent, cause: &Cause) -> Result<Option<Won<Return>>> {
    let kind = match event {
        ReturnEvent::Approve => EventType::ReturnApproved,
        ReturnEvent::Reject => EventType::ReturnRejected,
        ReturnEvent::Withdraw => EventType::ReturnWithdrawn,
        ReturnEvent::Receive => EventType::ReturnReceived,
    };
    Ok(Change::event(current, event)?.apply(tx).await?.or_retry()?.inspect(|won| tx.announce(won, kind, cause)))
}

/// The units of an order that open returns have set aside.
pub async fn open_units(conn: &mut Conn, sn: &OrderSn) -> Result<Refunded> {
    let query = sql("SELECT units FROM returns FORCE INDEX (by_order) WHERE order_sn = ? AND status IN (?)");
    let mut open = Refunded::default();
    for Json(units) in query.bind(sn).list(open_codes()).scalars::<Json<Vec<Units>>>(conn).await? {
        open.add(&units, false);
    }
    Ok(open)
}

pub fn open_codes() -> Vec<u8> {
    ReturnStatus::ALL.iter().filter(|status| status.is_open()).map(|status| status.code()).collect()
}

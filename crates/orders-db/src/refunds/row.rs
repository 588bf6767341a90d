//! The `refunds` and `refund_movements` tables.

use order_domain::{LineUnits, Movement, Order, Refund, RefundShare};
use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_store::cas::Snapshot;
use order_store::{Coded, Json, Row, Table};
use order_types::{
    Currency, MemberId, Money, MovementId, OrderSn, PaymentId, ReceiptId, RefundId, RefundReason, Text, Timestamp,
};

pub const REFUNDS: Table = Table { name: "refunds", key: "id" };

#[derive(sqlx::FromRow)]
pub struct RefundRow {
    id: RefundId,
    order_sn: OrderSn,
    member_id: MemberId,
    status: Coded<RefundStatus>,
    version: i64,
    receipt_id: Option<ReceiptId>,
    payment_id: Option<PaymentId>,
    channel: Option<String>,
    amount: Money,
    currency: Currency,
    #[sqlx(try_from = "String")]
    reason: RefundReason,
    units: Json<Vec<LineUnits>>,
    shares: Option<Json<Vec<RefundShare>>>,
    restock: bool,
    note: Option<Text>,
    attempt: i64,
    tries: i64,
    due_at: Option<Timestamp>,
    sent_at: Option<Timestamp>,
    provider_id: Option<String>,
    failure: Option<String>,
    offline_reference: Option<String>,
    actor: String,
    created_at: Timestamp,
    refunded_at: Option<Timestamp>,
    failed_attempts: Option<Json<Vec<i64>>>,
    extra_payouts: i64,
    needs_review: bool,
}

impl From<RefundRow> for Refund {
    fn from(row: RefundRow) -> Self {
        Self {
            id: row.id,
            order_sn: row.order_sn,
            member_id: row.member_id,
            status: row.status.0,
            version: row.version,
            receipt_id: row.receipt_id,
            payment_id: row.payment_id,
            channel: row.channel,
            amount: row.amount,
            currency: row.currency,
            reason: row.reason,
            lines: row.units.0,
            shares: row.shares.map(|json| json.0).unwrap_or_default(),
            restock: row.restock,
            note: row.note,
            attempt: row.attempt,
            tries: row.tries,
            due_at: row.due_at,
            sent_at: row.sent_at,
            provider_id: row.provider_id,
            failure: row.failure,
            offline_reference: row.offline_reference,
            actor: row.actor,
            created_at: row.created_at,
            refunded_at: row.refunded_at,
            failed_attempts: row.failed_attempts.map(|json| json.0).unwrap_or_default(),
            extra_payouts: row.extra_payouts,
            needs_review: row.needs_review,
        }
    }
}

pub fn new_columns(refund: &Refund) -> Row {
    Row::new()
        .set("id", &refund.id)
        .set("order_sn", &refund.order_sn)
        .set("member_id", &refund.member_id)
        .set("status", refund.status.code())
        .set("version", refund.version)
        .set("receipt_id", &refund.receipt_id)
        .set("payment_id", &refund.payment_id)
        .set("channel", &refund.channel)
        .set("amount", refund.amount)
        .set("currency", &refund.currency)
        .set("reason", <&str>::from(refund.reason))
        .set("units", Json(&refund.lines))
        .set("shares", (!refund.shares.is_empty()).then_some(Json(&refund.shares)))
        .set("restock", refund.restock)
        .set("note", &refund.note)
        .set("due_at", refund.due_at)
        .set("actor", &refund.actor)
        .set("created_at", refund.created_at)
        .set("refunded_at", refund.refunded_at)
}

pub fn changeable_columns(refund: &Refund) -> Row {
    Row::new()
        .set("attempt", refund.attempt)
        .set("tries", refund.tries)
        .set("due_at", refund.due_at)
        .set("provider_id", &refund.provider_id)
        .set("failure", &refund.failure)
        .set("offline_reference", &refund.offline_reference)
        .set("refunded_at", refund.refunded_at)
        .set("failed_attempts", Json(&refund.failed_attempts))
        .set("extra_payouts", refund.extra_payouts)
        .set("needs_review", refund.needs_review)
}

pub fn snapshot(refund: &Refund) -> Snapshot<RefundStatus> {
    let member_id = refund.member_id.clone();
    Snapshot { table: REFUNDS, id: refund.id.to_string(), member_id, status: refund.status, version: refund.version }
}

#[derive(sqlx::FromRow)]
pub struct MovementRow {
    id: MovementId,
    pub refund_id: RefundId,
    attempt: Option<i64>,
    is_reversal: bool,
    is_offline: bool,
    provider_id: Option<String>,
    moved_at: Timestamp,
}

impl From<MovementRow> for Movement {
    fn from(row: MovementRow) -> Self {
        let MovementRow { id, refund_id, is_reversal, provider_id, moved_at, .. } = row;
        Self { id, refund_id, attempt: row.attempt.filter(|_| !row.is_offline), is_reversal, provider_id, moved_at }
    }
}

pub fn movement_columns(order: &Order, movement: &Movement) -> Row {
    Row::new()
        .set("id", &movement.id)
        .set("refund_id", &movement.refund_id)
        .set("member_id", &order.member_id)
        .set("attempt", movement.attempt)
        .set("is_reversal", movement.is_reversal)
        .set("is_offline", movement.attempt.is_none())
        .set("provider_id", &movement.provider_id)
        .set("moved_at", movement.moved_at)
}

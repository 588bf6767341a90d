//! Payments, refunds and returns.

use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_fsm::returns::ReturnStatus;
use order_store::payments::Payment;
use order_store::refunds::{Refund, RefundReason};
use order_store::returns::Return;
use order_store::{Conn, Direction, Result, Sql, orders, sql};
use order_types::*;
use orderly_proto::payment::PaymentView;
use serde::Serialize;
use utoipa::ToSchema;

const NEWEST: (&str, &str, Direction) = ("created_at", "id", Direction::NewestFirst);

#[derive(Serialize, ToSchema)]
#[schema(as = Refund)]
pub struct RefundView {
    id: RefundId,
    order_sn: OrderSn,
    /// Null, as is `channel`, if the order cost nothing.
    payment_id: Option<PaymentId>,
    channel: Option<String>,
    amount: Money,
    currency: Currency,
    status: RefundStatus,
    reason: RefundReason,
    lines: Vec<Units>,
    restock: bool,
    /// Why it failed or is held up. Shown to staff only, as are the next three.
    failure: Option<String>,
    provider_id: Option<String>,
    offline_reference: Option<String>,
    actor: Option<String>,
    created_at: Timestamp,
    refunded_at: Option<Timestamp>,
    /// What went out beyond `amount`, because an attempt that was given up on succeeded after all.
    overpaid: i64,
    /// Set by an overpayment, until staff acknowledge it.
    needs_review: bool,
}

impl RefundView {
    pub fn new(refund: Refund, for_staff: bool) -> Self {
        let overpaid = refund.overpaid();
        let Refund { id, order_sn, payment_id, channel, amount, currency, status, reason, restock, .. } = refund;
        let private = |text: Option<String>| text.filter(|_| for_staff);
        Self {
            id,
            order_sn,
            payment_id,
            channel,
            amount,
            currency,
            status,
            reason,
            lines: refund.units,
            restock,
            failure: private(refund.failure),
            provider_id: private(refund.provider_id),
            offline_reference: private(refund.offline_reference),
            actor: private(Some(refund.actor)),
            created_at: refund.created_at,
            refunded_at: refund.refunded_at,
            overpaid,
            needs_review: refund.needs_review && for_staff,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Return)]
pub struct ReturnView {
    id: ReturnId,
    pub order_sn: OrderSn,
    member_id: MemberId,
    status: ReturnStatus,
    lines: Vec<Units>,
    reason: Option<Text>,
    /// What the lines are worth; final once the return is received.
    refund_amount: Money,
    currency: Currency,
    refund_id: Option<RefundId>,
    shipment: Option<Shipment>,
    created_at: Timestamp,
}

impl From<Return> for ReturnView {
    fn from(row: Return) -> Self {
        let Return {
            id, order_sn, member_id, status, units: lines, reason, refund_amount, refund_id, created_at, ..
        } = row;
        let shipment = row
            .carrier
            .zip(row.tracking_number)
            .map(|(carrier, tracking_number)| Shipment { carrier, tracking_number });
        let currency = row.currency;
        Self {
            id,
            order_sn,
            member_id,
            status,
            lines,
            reason,
            refund_amount,
            currency,
            refund_id,
            shipment,
            created_at,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ReturnChange {
    pub changed: bool,
    #[serde(rename = "return")]
    pub subject: ReturnView,
}

/// Which rows a list shows. With no owner, it is for staff.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub order: Option<&'a OrderSn>,
    pub owner: Option<&'a MemberId>,
}

impl Scope<'_> {
    async fn select(self, conn: &mut Conn, table: &'static str, status: Option<u8>) -> Result<Sql> {
        if let Some(sn) = self.order {
            orders::load(conn, sn, self.owner).await?;
        }
        let query = sql("SELECT * FROM ").push(table).push(" WHERE TRUE").filter(" AND order_sn = ?", self.order);
        Ok(query.filter(" AND member_id = ?", self.owner).filter(" AND status = ?", status))
    }
}

pub async fn payments(conn: &mut Conn, scope: Scope<'_>, paging: &Paging) -> Result<Page<PaymentView>> {
    let position = |row: &Payment| Cursor { at: row.created_at, id: row.id.to_string() };
    Ok(scope.select(conn, "payments", None).await?.page(conn, paging, NEWEST, position).await?.map(Into::into))
}

pub async fn refunds(
    conn: &mut Conn,
    scope: Scope<'_>,
    status: Option<RefundStatus>,
    needs_review: Option<bool>,
    paging: &Paging,
) -> Result<Page<RefundView>> {
    let position = |row: &Refund| Cursor { at: row.created_at, id: row.id.to_string() };
    let query = scope.select(conn, "refunds", status.map(Status::code)).await?;
    let page = query.filter(" AND needs_review = ?", needs_review).page(conn, paging, NEWEST, position).await?;
    Ok(page.map(|refund| RefundView::new(refund, scope.owner.is_none())))
}

pub async fn returns(
    conn: &mut Conn,
    scope: Scope<'_>,
    status: Option<ReturnStatus>,
    paging: &Paging,
) -> Result<Page<ReturnView>> {
    let position = |row: &Return| Cursor { at: row.created_at, id: row.id.to_string() };
    let page =
        scope.select(conn, "returns", status.map(Status::code)).await?.page(conn, paging, NEWEST, position).await?;
    Ok(page.map(Into::into))
}

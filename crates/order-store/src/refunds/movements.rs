//! The ledger of each time that a refund's money left or came back.

use order_fsm::order::OrderStatus;
use order_types::{MovementId, RefundId};

use super::grant::refund_the_rest;
use super::{Refund, RefundReason};
use crate::cas::Change;
use crate::events::EventType;
use crate::{Cause, Conn, Result, Tx, orders, sql};

pub struct Movement {
    /// `None` for money that was paid by other means.
    pub attempt: Option<i64>,
    pub is_reversal: bool,
    pub provider_id: Option<String>,
}

/// The caller holds the refund and its order.
pub async fn book(tx: &mut Tx, refund: &Refund, movement: Movement) -> Result<()> {
    let statement = "INSERT INTO refund_movements \
                     (id, refund_id, member_id, attempt, is_reversal, is_offline, provider_id, moved_at) \
                     VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    let row = sql(statement).bind(MovementId::generate()).bind(&refund.id).bind(&refund.member_id);
    let row = row.bind(movement.attempt).bind(movement.is_reversal).bind(movement.attempt.is_none());
    row.bind(movement.provider_id).bind(tx.now()).run(tx).await?;
    orders::touch(tx, &refund.order_sn).await
}

/// The attempts whose money has left and not come back.
pub async fn paid_attempts(conn: &mut Conn, id: &RefundId) -> Result<Vec<i64>> {
    let query = "SELECT attempt FROM refund_movements WHERE refund_id = ? AND attempt IS NOT NULL \
                 GROUP BY attempt HAVING SUM(IF(is_reversal, -1, 1)) > 0";
    sql(query).bind(id).scalars(conn).await
}

/// Flags money that went out more than once, and counts it against what is left to refund.
pub async fn set_extra_payouts(tx: &mut Tx, mut refund: Refund, count: i64, cause: &Cause) -> Result<()> {
    let needs_review = count > refund.extra_payouts || (count > 0 && refund.needs_review);
    refund.extra_payouts = count;
    let receipt_id = refund.receipt_id.clone();
    let order_sn = refund.order_sn.clone();
    let change =
        Change::edit(refund, "change_overpayment").set("extra_payouts", count).set("needs_review", needs_review);
    if let Some(won) = change.apply(tx).await?.or_retry()? {
        tx.announce(&won, EventType::RefundOverpaymentChanged, cause);
    }
    let recount = "UPDATE receipts SET committed = LEAST(amount, \
                   (SELECT SUM(r.amount * (1 + r.extra_payouts)) FROM refunds r WHERE r.order_sn = ? AND r.receipt_id = ?)) \
                   WHERE id = ?";
    sql(recount).bind(&order_sn).bind(&receipt_id).bind(&receipt_id).run(tx).await?;

    // A closed order was refunded less the extra payout. If that comes back, the buyer is owed it.
    let order = orders::load(tx, &order_sn, None).await?;
    if order.status == OrderStatus::Closed {
        refund_the_rest(tx, &order, RefundReason::OrderClosed, cause).await?;
    }
    Ok(())
}

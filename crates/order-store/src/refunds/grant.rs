//! Refunds out of the receipt that paid an order. The caller holds the order, which serialises them.

use order_fsm::order::OrderStatus;
use order_fsm::{IllegalTransition, Status};
use order_pricing::{Claim, Paid};
use order_types::{Code, Money, RefundId};

use super::{NewRefund, RefundReason, create};
use crate::orders::{self, Order, Step};
use crate::receipts::{self, Receipt};
use crate::{Cause, Conn, Result, Tx, returns};

/// The receipt that paid an order, and how much of it no refund has claimed.
pub async fn remaining(conn: &mut Conn, order: &Order) -> Result<(Option<Receipt>, Money)> {
    let Some(id) = &order.receipt_id else { return Ok((None, Money::ZERO)) };
    let receipt = receipts::load(conn, id).await?;
    let left = receipt.amount.minus(receipt.committed)?;
    Ok((Some(receipt), left))
}

/// Creates the refund `id` for a claim, and returns the amount. Every refund gives the order a new version.
/// One that leaves nothing closes the order or, once that is completed, forfeits its reward.
pub async fn grant(tx: &mut Tx, mut order: Order, id: &RefundId, claim: &Claim, cause: &Cause) -> Result<Money> {
    let status = order.status;
    if order.paid_at.is_none() {
        return Err(IllegalTransition { subject: "order", status: status.name(), event: "refund" }.into());
    }
    if status == OrderStatus::Closed {
        return Err(Code::RefundExceedsPaid.because("the order is closed, and all that was paid is refunded").into());
    }
    let (receipt, remaining) = remaining(tx, &order).await?;
    let paid = Paid {
        lines: &orders::paid_lines(tx, &order.sn).await?,
        refunded: &order.refunded_lines,
        returning: &returns::open_units(tx, &order.sn).await?,
        remaining,
        unshipped: status == OrderStatus::PendingShipment,
    };
    let plan = paid.plan(claim).map_err(|mut refusal| {
        refusal.facts.currency = refusal.facts.refundable.map(|_| order.currency.clone());
        refusal
    })?;
    let (units, restock, reason) = match claim {
        Claim::Amount(_) => (&[][..], false, RefundReason::Requested),
        Claim::Lines { units, restock } => (&units[..], *restock, RefundReason::Requested),
        Claim::Returned { units, restock } => (&units[..], *restock, RefundReason::Return),
    };
    let closing = match status {
        OrderStatus::PendingShipment if plan.leaves_nothing => Some(Step::RefundClose),
        OrderStatus::Shipped if plan.leaves_nothing => Some(Step::ReturnClose),
        _ => None,
    };
    let forfeits_reward = plan.leaves_nothing && status == OrderStatus::Completed;
    let edit = match claim {
        Claim::Amount(_) if closing.is_some() => None,
        Claim::Amount(_) => Some(Step::RefundAmount { forfeits_reward }),
        _ => Some(Step::RefundLines { units: units.to_vec(), restock, forfeits_reward }),
    };
    if let Some(step) = edit {
        let won = orders::advance(tx, order.clone(), step, cause).await?.or_retry()?;
        order = won.map_or(order, |won| won.into_row());
    }
    let Order { sn: order_sn, member_id, currency, .. } = &order;
    let (receipt, amount) = (receipt.as_ref(), plan.amount);
    create(tx, NewRefund { id, order_sn, member_id, currency, receipt, amount, reason, units, restock }, cause).await?;
    if let Some(step) = closing {
        orders::advance(tx, order, step, cause).await?.or_retry()?;
    }
    Ok(amount)
}

/// Closes a paid, unshipped order and refunds what remains of it. Says whether the order changed.
pub async fn close_order(tx: &mut Tx, order: Order, cause: &Cause) -> Result<bool> {
    let Some(won) = orders::advance(tx, order, Step::RefundClose, cause).await?.or_retry()? else { return Ok(false) };
    refund_the_rest(tx, won.row(), RefundReason::Requested, cause).await?;
    Ok(true)
}

pub(super) async fn refund_the_rest(tx: &mut Tx, order: &Order, reason: RefundReason, cause: &Cause) -> Result<()> {
    let (receipt, amount) = remaining(tx, order).await?;
    if amount.is_zero() {
        return Ok(());
    }
    let Order { sn: order_sn, member_id, currency, .. } = order;
    let id = &RefundId::generate();
    let receipt = receipt.as_ref();
    let new = NewRefund { id, order_sn, member_id, currency, receipt, amount, reason, units: &[], restock: false };
    create(tx, new, cause).await?;
    Ok(())
}

//! Returns, from the buyer's request to the refund.

use std::time::Duration;

use order_fsm::order::OrderStatus;
use order_fsm::returns::{ReturnEvent, ReturnStatus};
use order_fsm::{IllegalTransition, Status};
use order_types::{
    Code, Facts, Principal, RefundId, RefundReason, Refusal, ReturnId, Shipment, Text, Timestamp, Units, merge_lines,
};

use super::refund_value;
use super::refunds::{self, NewRefund};
use crate::events::{Event, EventType};
use crate::{Decision, Order, Return};

/// An order is always read whole, so a buyer who keeps asking and withdrawing must not make it grow without end.
const RETURNS_MAX: usize = 100;

pub fn find<'a>(order: &'a Order, id: &ReturnId) -> Result<&'a Return, Refusal> {
    order.returns.iter().find(|it| it.id == *id).ok_or_else(|| Refusal::not_found("return", id))
}

fn find_mut<'a>(order: &'a mut Order, id: &ReturnId) -> Result<&'a mut Return, Refusal> {
    order.returns.iter_mut().find(|it| it.id == *id).ok_or_else(|| Refusal::not_found("return", id))
}

pub fn request(
    decision: &mut Decision,
    id: ReturnId,
    units: &[Units],
    reason: Text,
    window: Duration,
    now: Timestamp,
) -> Result<(), Refusal> {
    let order = &mut decision.order;
    let units = merge_lines(units.to_vec())?;
    let completed_at = order.completed_at.filter(|_| order.status == OrderStatus::Completed);
    let ends_at = completed_at.ok_or(IllegalTransition::of(order.status, "request a return"))? + window;
    if now >= ends_at {
        let refusal = Code::IllegalTransition.because(format!("the time for returns ended at {ends_at}"));
        return Err(refusal.with(Facts { at: Some(ends_at), ..Facts::default() }));
    }
    if order.returns.len() >= RETURNS_MAX {
        return Err(Code::IllegalTransition.because(format!("an order is limited to {RETURNS_MAX} returns")));
    }
    let lines = order.find_lines(&units)?;
    let requested = Return {
        id,
        order_sn: order.sn.clone(),
        member_id: order.member_id.clone(),
        status: ReturnStatus::Requested,
        version: 0,
        refund_amount: refund_value::worth(order, &lines)?.min(order.ledger.refundable()),
        lines,
        reason: Some(reason),
        currency: order.currency.clone(),
        refund_id: None,
        shipment: None,
        created_at: now,
    };
    decision.events.push(Event::of_return(EventType::ReturnRequested, &requested));
    order.returns.push(requested);
    Ok(())
}

/// Follows the return table.
pub fn advance(decision: &mut Decision, id: &ReturnId, event: ReturnEvent) -> Result<(), Refusal> {
    let changed = find_mut(&mut decision.order, id)?;
    let transition = changed.status.on(event)?;
    if !transition.changed {
        return Ok(());
    }
    changed.status = transition.to;
    changed.version += 1;
    let (kind, staff_action) = match event {
        ReturnEvent::Approve => (EventType::ReturnApproved, Some("approve_return")),
        ReturnEvent::Reject => (EventType::ReturnRejected, Some("reject_return")),
        ReturnEvent::Withdraw => (EventType::ReturnWithdrawn, None),
        ReturnEvent::Receive => (EventType::ReturnReceived, None),
    };
    decision.events.push(Event::of_return(kind, changed));
    if let Some(name) = staff_action {
        decision.note_staff_action(name, id.as_str());
    }
    Ok(())
}

pub fn ship(decision: &mut Decision, id: &ReturnId, shipment: Shipment) -> Result<(), Refusal> {
    let shipped = find_mut(&mut decision.order, id)?;
    if !shipped.status.is_open() {
        return Err(IllegalTransition::of(shipped.status, "add a shipment").into());
    }
    shipped.shipment = Some(shipment);
    shipped.version += 1;
    decision.events.push(Event::of_return(EventType::ReturnShipmentChanged, shipped));
    Ok(())
}

/// Units that are back in the warehouse get what is left of their share, and are never refused for money.
pub fn receive(
    decision: &mut Decision,
    id: &ReturnId,
    restock: bool,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    advance(decision, id, ReturnEvent::Receive)?;
    let order = &mut decision.order;
    let lines = find(order, id)?.lines.clone();
    let amount = refund_value::worth(order, &lines)?.min(order.ledger.refundable());
    let receipt_id = order.ledger.paid_by.clone();
    let refund =
        NewRefund { id: RefundId::generate(), receipt_id, amount, reason: RefundReason::Return, lines, restock };
    let received = find_mut(order, id)?;
    received.refund_id = Some(refund.id.clone());
    received.refund_amount = amount;
    refunds::grant(decision, refund, principal, now)
}

pub fn check_same_restock(order: &Order, id: &ReturnId, restock: bool) -> Result<(), Refusal> {
    let refund = find(order, id)?.refund_id.as_ref().and_then(|id| order.ledger.refund(id));
    if refund.is_some_and(|refund| refund.restock != restock) {
        return Err(
            Code::IllegalTransition.because(format!("the return was already received with restock {}", !restock))
        );
    }
    Ok(())
}

//! Returns, from the request until the goods are on their way back.

use std::collections::BTreeMap;
use std::time::Duration;

use order_fsm::order::OrderStatus;
use order_fsm::returns::{ReturnEvent, ReturnStatus};
use order_fsm::{IllegalTransition, Status};
use order_types::{Code, Facts, Money, Refusal, ReturnId, Shipment, Sku, Text, Timestamp};

use super::{exchanges, receiving, refund_value};
use crate::events::{Event, EventType};
use crate::{Decision, Order, Return, ReturnedLine, UsualPrice};

/// An order is always read whole, so a buyer who keeps asking and withdrawing must not make it grow without end.
const RETURNS_MAX: usize = 100;

pub fn find<'a>(order: &'a Order, id: &ReturnId) -> Result<&'a Return, Refusal> {
    order.returns.iter().find(|it| it.id == *id).ok_or_else(|| Refusal::not_found("return", id))
}

pub fn find_mut<'a>(order: &'a mut Order, id: &ReturnId) -> Result<&'a mut Return, Refusal> {
    order.returns.iter_mut().find(|it| it.id == *id).ok_or_else(|| Refusal::not_found("return", id))
}

/// Until the order completes, the time for returns has not begun to run.
pub fn check_is_in_time(order: &Order, window: Duration, now: Timestamp) -> Result<(), Refusal> {
    let Some(ends_at) = order.completed_at.map(|at| at + window).filter(|&ends_at| now >= ends_at) else {
        return Ok(());
    };
    let refusal = Code::IllegalTransition.because(format!("the time for returns ended at {ends_at}"));
    Err(refusal.with(Facts { at: Some(ends_at), ..Facts::default() }))
}

pub fn request(
    decision: &mut Decision,
    id: ReturnId,
    wanted: &[ReturnedLine],
    reason: Text,
    usual_prices: &BTreeMap<Sku, UsualPrice>,
    now: Timestamp,
) -> Result<(), Refusal> {
    let order = &decision.order;
    let counted = order.counted_lines();
    if order.status == OrderStatus::Closed || counted.iter().all(|(_, counts)| counts.shipped == 0) {
        return Err(IllegalTransition::of(order.status, "request a return").into());
    }
    if order.returns.len() >= RETURNS_MAX {
        return Err(Code::IllegalTransition.because(format!("an order is limited to {RETURNS_MAX} returns")));
    }
    let requests: Vec<_> = wanted.iter().map(|line| line.units.clone()).collect();
    let lines = order.find_lines(&requests)?;
    for units in &lines {
        let (_, counts) = counted[units.line_id.index()];
        refund_value::check_quantity(units, counts, counts.with_buyer())?;
    }
    let exchanges = exchanges::read_request(order, wanted, usual_prices)?;
    let requested = Return {
        id,
        order_sn: order.sn.clone(),
        member_id: order.member_id.clone(),
        status: ReturnStatus::Requested,
        version: 0,
        refund_amount: if exchanges.is_empty() { receiving::amount_due(order, &lines)? } else { Money::ZERO },
        lines,
        reason: Some(reason),
        currency: order.currency.clone(),
        refund_id: None,
        shipment: None,
        exchanges,
        message: None,
        return_address: None,
        received: None,
        replacement_sn: None,
        created_at: now,
    };
    decision.events.push(Event::of_return(EventType::ReturnRequested, &requested));
    decision.order.returns.push(requested);
    Ok(())
}

/// Follows the return table. A repeat with another message is refused, or that would be lost.
pub fn advance(
    decision: &mut Decision,
    id: &ReturnId,
    event: ReturnEvent,
    message: Option<Text>,
) -> Result<(), Refusal> {
    let changed = find_mut(&mut decision.order, id)?;
    let transition = changed.status.on(event)?;
    if !transition.changed {
        if message.is_some() && message != changed.message {
            return Err(Code::IllegalTransition.because("the return was already decided with another message"));
        }
        return Ok(());
    }
    changed.status = transition.to;
    changed.version += 1;
    changed.message = message;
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

pub fn approve(
    decision: &mut Decision,
    id: &ReturnId,
    message: Option<Text>,
    return_address: Option<Text>,
) -> Result<(), Refusal> {
    let approved = find_mut(&mut decision.order, id)?;
    if approved.status == ReturnStatus::Requested {
        approved.return_address = return_address;
    } else if approved.status == ReturnStatus::Approved
        && return_address.is_some()
        && return_address != approved.return_address
    {
        return Err(Code::IllegalTransition.because("the return was already approved with another address"));
    }
    advance(decision, id, ReturnEvent::Approve, message)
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

//! The rules. Each takes the decision so far, and either adds to it or refuses.

mod lifecycle;
mod money_in;
mod refund_attempts;
mod refund_value;
mod refunds;
mod returns;
mod shipping;

use order_fsm::Status;
use order_fsm::order::OrderEvent;
use order_fsm::returns::{ReturnEvent, ReturnStatus};
use order_types::{Code, Principal, Refusal, Timestamp};

use crate::{Action, Command, Decision, Order};

pub fn decide(order: &Order, command: Command, principal: &Principal, now: Timestamp) -> Result<Decision, Refusal> {
    if !principal.may_see(&order.member_id) {
        return Err(Refusal::not_found("order", &order.sn));
    }
    if !command.action.is_open_to(principal) {
        return Err(Code::Forbidden.because("this cannot be done to an order by this kind of caller"));
    }
    // A repeat finds the version that its first copy made, so it is not held to the one that it expects.
    if is_repeat(order, &command.action)? {
        return Ok(Decision::leave_as_is(order));
    }
    // A file is often days old. That its order has closed since says more than that it has changed.
    if matches!(command.action, Action::ShipFromFile(_)) {
        order.status.on(OrderEvent::Ship)?;
    }
    Refusal::check_version("order", order.version, command.expected_version)?;
    let mut decision = Decision::leave_as_is(order);
    apply(&mut decision, command.action, principal, now)?;
    Ok(decision)
}

/// Whether the command has been carried out already. One that only looks like a repeat is refused, or it would be lost.
fn is_repeat(order: &Order, action: &Action) -> Result<bool, Refusal> {
    let is_at_target = |event| order.status.on(event).is_ok_and(|transition| !transition.changed);
    match action {
        Action::ShipFromFile(ship) if shipping::has_parcel(order, &ship.shipment) => Ok(true),
        Action::Ship(ship) | Action::ShipFromFile(ship) if is_at_target(OrderEvent::Ship) => {
            shipping::check_same_parcel(order, &ship.shipment).map(|()| true)
        }
        Action::ReceiveReturn { id, restock } if returns::find(order, id)?.status == ReturnStatus::Received => {
            returns::check_same_restock(order, id, *restock).map(|()| true)
        }
        _ => Ok(action.order_event().is_some_and(is_at_target)),
    }
}

fn apply(decision: &mut Decision, action: Action, principal: &Principal, now: Timestamp) -> Result<(), Refusal> {
    match action {
        Action::ReceiveMoney(receipt) => money_in::receive(decision, receipt, principal, now),
        Action::PayNothing => money_in::pay_nothing(decision, now),
        Action::Cancel => lifecycle::close(decision, OrderEvent::Cancel, now),
        Action::TimeoutClose => lifecycle::close(decision, OrderEvent::TimeoutClose, now),
        Action::ChangeAddress { address, fees } => shipping::change_address(decision, &address, fees, principal, now),
        Action::Ship(ship) | Action::ShipFromFile(ship) => shipping::ship(decision, ship, now),
        Action::ChangeShipment(shipment) => shipping::change_shipment(decision, shipment, now),
        Action::ConfirmReceipt => lifecycle::complete(decision, OrderEvent::ConfirmReceipt, now),
        Action::AutoConfirmReceipt => lifecycle::complete(decision, OrderEvent::AutoConfirmReceipt, now),

        Action::Refund { id, scope } => refunds::request(decision, id, scope, principal, now),
        Action::RefundClose => refunds::close_and_refund(decision, principal, now),
        Action::ReportRefund(report) => refund_attempts::record_report(decision, &report, principal, now),
        Action::RetryRefund { id, may_reuse_key } => refund_attempts::retry(decision, &id, may_reuse_key, now),
        Action::SettleRefundOffline { id, reference } => refund_attempts::settle_offline(decision, &id, reference, now),
        Action::AcknowledgeRefund(id) => refund_attempts::acknowledge(decision, &id),

        Action::RequestReturn { id, units, reason, window } => {
            returns::request(decision, id, &units, reason, window, now)
        }
        Action::ApproveReturn(id) => returns::advance(decision, &id, ReturnEvent::Approve),
        Action::RejectReturn(id) => returns::advance(decision, &id, ReturnEvent::Reject),
        Action::WithdrawReturn(id) => returns::advance(decision, &id, ReturnEvent::Withdraw),
        Action::ShipReturn { id, shipment } => returns::ship(decision, &id, shipment),
        Action::ReceiveReturn { id, restock } => returns::receive(decision, &id, restock, principal, now),
    }
}

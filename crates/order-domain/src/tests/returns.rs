//! Returns, from the request to the refund.

use order_fsm::returns::ReturnStatus;

use super::*;

/// Two mugs at 5000, with 1000 off.
fn completed() -> Order {
    brought_to(&placed(vec![with_coupon(line("mug", 2, 5000), 1000)], 0), Completed)
}

/// The same, with a return of both mugs.
fn with_return(status: ReturnStatus) -> Order {
    let actions = match status {
        ReturnStatus::Requested => Vec::new(),
        ReturnStatus::Approved => vec![approve_return()],
        ReturnStatus::Rejected => vec![reject_return()],
        ReturnStatus::Withdrawn => vec![Action::WithdrawReturn(return_id())],
        ReturnStatus::Received => vec![approve_return(), receive_return(true)],
    };
    let order = after(&after(&completed(), [request_return(2)]), actions);
    assert_eq!(order.returns[0].status, status);
    order
}

#[test]
fn every_status_of_a_return_against_every_command() {
    use ReturnStatus::{Approved, Received, Rejected, Requested, Withdrawn};

    let changed = Changed(Completed);
    let claimed = Refused(Code::RefundExceedsPaid);
    let orders = [Requested, Approved, Rejected, Withdrawn, Received].map(with_return);
    for (action, expected) in [
        (approve_return(), [changed, Repeat, ILLEGAL, ILLEGAL, ILLEGAL]),
        (reject_return(), [changed, changed, Repeat, ILLEGAL, ILLEGAL]),
        (Action::WithdrawReturn(return_id()), [changed, changed, ILLEGAL, Repeat, ILLEGAL]),
        (
            Action::ShipReturn { id: return_id(), shipment: shipment("SF9") },
            [changed, changed, ILLEGAL, ILLEGAL, ILLEGAL],
        ),
        (receive_return(true), [ILLEGAL, changed, ILLEGAL, ILLEGAL, Repeat]),
        (receive_return(false), [ILLEGAL, changed, ILLEGAL, ILLEGAL, ILLEGAL]),
        // An open return keeps its units from other returns and from refunds.
        (request_return_as(ReturnId::generate(), 1), [claimed, claimed, changed, changed, claimed]),
        (refund_mugs(1), [claimed, claimed, changed, changed, claimed]),
        (
            Action::ApproveReturn { id: ReturnId::generate(), message: None, return_address: None },
            [Refused(Code::NotFound); 5],
        ),
    ] {
        assert_eq!(orders.each_ref().map(|order| outcome(order, action.clone())), expected, "{action:?}");
    }
}

#[test]
fn the_time_for_returns_excludes_its_end() {
    let end = now() + DAY * 14;
    let request_at = |time: Timestamp| run_at(&completed(), request_return(1).into(), &owner(), time).err();
    assert_eq!(request_at(end - Duration::from_millis(1)), None);
    let refusal = request_at(end).unwrap();
    assert_eq!((refusal.code, refusal.facts.at), (Code::IllegalTransition, Some(end)));
}

#[test]
fn a_return_gets_its_share_and_no_more_than_is_left() {
    for (steps, estimate, amount, is_forfeited) in [
        (vec![request_return(1)], 4500, 4500, false),
        (vec![request_return(2)], 9000, 9000, true),
        (vec![refund_amount(8000), request_return(2)], 1000, 1000, true),
        (vec![request_return(2), refund_amount(8000)], 9000, 1000, true),
        (vec![request_return(1), refund_amount(9000)], 4500, 0, true),
    ] {
        let order = after(&completed(), steps);
        assert_eq!(order.returns[0].refund_amount, money(estimate));

        let order = after(&order, [approve_return(), receive_return(false)]);
        let received = &order.returns[0];
        let refund = last_refund(&order);
        assert_eq!((refund.amount, refund.reason, refund.restock), (money(amount), RefundReason::Return, false));
        assert_eq!((received.refund_amount, received.refund_id.as_ref()), (money(amount), Some(&refund.id)));
        assert_eq!(refund.lines, received.lines);
        assert_eq!((order.status, order.reward_forfeited), (Completed, is_forfeited));
    }
}

#[test]
fn an_answer_is_announced_and_noted_if_staff_gave_it() {
    let ship_back = Action::ShipReturn { id: return_id(), shipment: shipment("SF9") };
    for (action, event, staff_action) in [
        (approve_return(), "return.approved", Some("approve_return")),
        (reject_return(), "return.rejected", Some("reject_return")),
        (Action::WithdrawReturn(return_id()), "return.withdrawn", None),
        (ship_back, "return.shipment_changed", None),
    ] {
        let decision = run(&with_return(ReturnStatus::Requested), action).unwrap();
        assert_eq!(event_names(&decision), [event]);
        assert_eq!(staff_action_name(&decision), staff_action);
        assert_eq!(decision.order.returns[0].version, 1);
    }
}

#[test]
fn an_order_takes_a_hundred_returns() {
    let mut order = completed();
    for _ in 0..100 {
        let id = ReturnId::generate();
        order = after(&order, [request_return_as(id.clone(), 1), Action::WithdrawReturn(id)]);
    }
    assert_eq!(outcome(&order, request_return(1)), ILLEGAL);
}

#[test]
fn units_can_be_returned_as_soon_as_they_are_sent() {
    for (name, order, quantity, expected) in [
        ("partly sent", partly_sent(), 1, Changed(PendingShipment)),
        ("partly sent", partly_sent(), 2, EXCEEDS_PAID),
        ("voided", after(&partly_sent(), [void("SF1")]), 1, ILLEGAL),
        ("shipped", mugs(Shipped), 3, Changed(Shipped)),
        ("one refunded", after(&mugs(Shipped), [refund_mugs(1)]), 3, EXCEEDS_PAID),
        ("lost", after(&mugs(Shipped), [refund_amount(2800)]), 1, ILLEGAL),
    ] {
        assert_eq!(outcome(&order, request_return(quantity)), expected, "{name}, {quantity}");
    }
}

#[test]
fn a_return_before_completion_closes_the_order_only_if_nothing_is_left() {
    for (order, quantity, status, unsent) in
        [(partly_sent(), 1, PendingShipment, 2), (mugs(Shipped), 2, Shipped, 0), (mugs(Shipped), 3, Closed, 0)]
    {
        let order = after(&order, [request_return(quantity), approve_return(), receive_return(true)]);
        assert_eq!((order.status, counts(&order).unsent, counts(&order).refunded), (status, unsent, quantity));
        assert_eq!(order.close_reason, (status == Closed).then_some(OrderEvent::ReturnClose));
    }
}

#[test]
fn the_time_for_returns_runs_from_completion_and_does_not_bind_staff() {
    let late = now() + DAY * 100;
    assert!(run_at(&mugs(Shipped), request_return(1).into(), &owner(), late).is_ok());
    let by_staff = run_at(&mugs(Completed), request_return(1).into(), &staff(), late).unwrap();
    assert_eq!(staff_action_name(&by_staff), Some("open_return"));
}

#[test]
fn an_approval_is_a_repeat_only_if_it_says_nothing_new() {
    let approve = |message: Option<&str>, address: Option<&str>| Action::ApproveReturn {
        id: return_id(),
        message: message.map(|text| text.parse().unwrap()),
        return_address: address.map(|text| text.parse().unwrap()),
    };
    let order = after(&with_return(ReturnStatus::Requested), [approve(Some("Sorry"), Some("Dock 1"))]);
    for (message, address, expected) in [
        (Some("Sorry"), Some("Dock 1"), Repeat),
        (None, None, Repeat),
        (Some("Thanks"), None, ILLEGAL),
        (None, Some("Dock 2"), ILLEGAL),
    ] {
        assert_eq!(outcome(&order, approve(message, address)), expected, "{message:?}, {address:?}");
    }
}

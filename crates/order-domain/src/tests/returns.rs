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
        ReturnStatus::Rejected => vec![Action::RejectReturn(return_id())],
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
        (Action::RejectReturn(return_id()), [changed, changed, Repeat, ILLEGAL, ILLEGAL]),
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
        (Action::ApproveReturn(ReturnId::generate()), [Refused(Code::NotFound); 5]),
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
        (Action::RejectReturn(return_id()), "return.rejected", Some("reject_return")),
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

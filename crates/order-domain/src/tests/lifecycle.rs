//! Every status against every command of the order table, and against every edit.

use super::*;

/// The outcomes are in the order of the statuses' codes.
fn check(order_in: fn(OrderStatus) -> Order, action: Action, expected: [Outcome; 5]) {
    let statuses = [PendingPayment, PendingShipment, Shipped, Completed, Closed];
    assert_eq!(statuses.map(|status| outcome(&order_in(status), action.clone())), expected, "{action:?}");
}

#[test]
fn an_event_changes_its_source_repeats_in_its_target_and_is_illegal_elsewhere() {
    check(free_mugs, Action::PayNothing, [Changed(PendingShipment), Repeat, ILLEGAL, ILLEGAL, ILLEGAL]);
    check(mugs, Action::Cancel, [Changed(Closed), ILLEGAL, ILLEGAL, ILLEGAL, Repeat]);
    check(mugs, Action::TimeoutClose, [Changed(Closed), ILLEGAL, ILLEGAL, ILLEGAL, Repeat]);
    check(mugs, ship("SF1"), [ILLEGAL, Changed(Shipped), Repeat, ILLEGAL, ILLEGAL]);
    check(mugs, Action::ConfirmReceipt, [ILLEGAL, ILLEGAL, Changed(Completed), Repeat, ILLEGAL]);
    check(mugs, Action::AutoConfirmReceipt, [ILLEGAL, ILLEGAL, Changed(Completed), Repeat, ILLEGAL]);
    check(mugs, refund_close(), [ILLEGAL, Changed(Closed), ILLEGAL, ILLEGAL, Repeat]);
}

#[test]
fn an_edit_keeps_the_status_and_is_never_a_repeat() {
    check(mugs, change_address(None), [Changed(PendingPayment), Changed(PendingShipment), ILLEGAL, ILLEGAL, ILLEGAL]);
    let same_shipment = correct("SF1");
    check(mugs, same_shipment, [ILLEGAL, ILLEGAL, Changed(Shipped), Changed(Completed), ILLEGAL]);
    for refund in [refund_amount(100), refund_mugs(1)] {
        check(mugs, refund, [ILLEGAL, Changed(PendingShipment), Changed(Shipped), Changed(Completed), ILLEGAL]);
    }
    check(mugs, request_return(1), [ILLEGAL, ILLEGAL, Changed(Shipped), Changed(Completed), ILLEGAL]);
    for action in [send_mugs("SF1", 1), cancel_mugs(1, 1), miss_mugs(1, 1, None)] {
        check(mugs, action, [ILLEGAL, Changed(PendingShipment), ILLEGAL, ILLEGAL, ILLEGAL]);
    }
}

#[test]
fn only_unpaid_and_shipped_orders_have_a_deadline() {
    for (status, due_at) in [
        (PendingPayment, Some(now() + DAY)),
        (PendingShipment, None),
        (Shipped, Some(now() + DAY * 7)),
        (Completed, None),
        (Closed, None),
    ] {
        assert_eq!(mugs(status).due_at, due_at, "{status:?}");
    }
}

#[test]
fn a_closed_order_says_what_closed_it() {
    for (status, action, reason) in [
        (PendingPayment, Action::Cancel, OrderEvent::Cancel),
        (PendingPayment, Action::TimeoutClose, OrderEvent::TimeoutClose),
        (PendingShipment, refund_close(), OrderEvent::RefundClose),
        (PendingShipment, refund_amount(2800), OrderEvent::RefundClose),
        (Shipped, refund_amount(2800), OrderEvent::ReturnClose),
    ] {
        let order = after(&mugs(status), [action]);
        assert_eq!((order.status, order.close_reason, order.due_at), (Closed, Some(reason), None));
    }
}

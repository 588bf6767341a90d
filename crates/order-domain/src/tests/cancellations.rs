//! A buyer's request to do without paid units that have not left.

use order_fsm::cancellation::CancellationStatus;

use super::*;

/// One of the three mugs is held.
fn held() -> Order {
    after(&mugs(PendingShipment), [cancel_mugs(1, 1)])
}

#[test]
fn every_status_of_a_cancellation_against_every_command() {
    let changed = Changed(PendingShipment);
    let histories = [None, Some(approve_cancellation(1)), Some(reject_cancellation(1)), Some(withdraw_cancellation(1))];
    let orders = histories.map(|history| after(&held(), history));
    for (action, expected) in [
        (approve_cancellation(1), [changed, Repeat, ILLEGAL, ILLEGAL]),
        (reject_cancellation(1), [changed, ILLEGAL, Repeat, ILLEGAL]),
        (withdraw_cancellation(1), [changed, ILLEGAL, ILLEGAL, Repeat]),
        (approve_cancellation(2), [Refused(Code::NotFound); 4]),
        // An open one keeps its units from parcels, refunds and other cancellations.
        (ship("SF1"), [ON_HOLD, Changed(Shipped), Changed(Shipped), Changed(Shipped)]),
        (send_mugs("SF1", 2), [changed, Changed(Shipped), changed, changed]),
        (refund_mugs(3), [ON_HOLD, EXCEEDS_PAID, Changed(Closed), Changed(Closed)]),
        (cancel_mugs(2, 3), [ON_HOLD, ILLEGAL, changed, changed]),
    ] {
        assert_eq!(orders.each_ref().map(|order| outcome(order, action.clone())), expected, "{action:?}");
    }
}

#[test]
fn a_request_without_lines_is_for_all_that_is_neither_sent_nor_held() {
    let order = after(&mugs_at(4, 0, 0), [send_mugs("SF1", 1), cancel_mugs(1, 1), request_cancellation(2, None)]);
    assert_eq!(LineUnits::by_sku(&order.cancellations[1].lines), [units("mug", 2)]);
    assert_eq!((counts(&order).held, order.pickable()), (3, vec![shelves(0, 0)]));
    assert_eq!(outcome(&order, request_cancellation(3, None)), ON_HOLD);
}

#[test]
fn approval_refunds_and_restocks_the_units_with_the_fee_if_nothing_will_leave() {
    let mostly_refunded = after(&mugs(PendingShipment), [refund_amount(2700)]);
    for (order, quantity, amount, status, on_shelf) in [
        (mugs(PendingShipment), 1, 666, PendingShipment, 2),
        (mugs(PendingShipment), 3, 2800, Closed, 0),
        (partly_sent(), 2, 1333, Shipped, 0),
        (mostly_refunded, 1, 100, Closed, 0),
    ] {
        let gone = held_stock(&order).gone;
        let order = after(&order, [cancel_mugs(1, quantity), approve_cancellation(1)]);
        assert_eq!((last_refunded(&order), last_refund(&order).restock, order.status), (amount, true, status));
        assert_eq!(order.cancellations[0].refund_id.as_ref(), Some(&last_refund(&order).id));
        assert_eq!(held_stock(&order), LineStock { on_shelf: shelves(on_shelf, 0), gone, ..LineStock::default() });
    }
}

#[test]
fn closing_approves_what_is_still_open() {
    for closing in [refund_close(), refund_amount(2800)] {
        let order = after(&held(), [closing]);
        let cancellation = &order.cancellations[0];
        assert_eq!((cancellation.status, cancellation.refund_id.as_ref()), (CancellationStatus::Approved, None));
        assert_eq!((order.status, order.ledger.refunds.len(), last_refunded(&order)), (Closed, 1, 2800));
    }
}

#[test]
fn a_decision_with_another_message_is_not_a_repeat() {
    let reject =
        |text: &str| Action::RejectCancellation { id: cancellation_id(1), message: Some(text.parse().unwrap()) };
    let order = after(&held(), [reject("Packed")]);
    let again = [reject("Packed"), reject_cancellation(1), reject("Too late")];
    assert_eq!(again.map(|action| outcome(&order, action)), [Repeat, Repeat, ILLEGAL]);
}

#[test]
fn a_hundred_requests_stop_the_buyer_and_not_the_packer() {
    let history = (0..100).flat_map(|number| [cancel_mugs(number, 1), withdraw_cancellation(number)]);
    let order = after(&mugs(PendingShipment), history);
    assert_eq!(outcome(&order, cancel_mugs(100, 1)), ILLEGAL);
    assert_eq!(outcome(&order, miss_mugs(100, 1, None)), Changed(PendingShipment));
}

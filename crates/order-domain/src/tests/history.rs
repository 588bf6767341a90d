//! Each version of an order has one entry in its history, and one event.

use order_fsm::Status;

use super::*;

pub(super) fn check_one_entry_and_event_for_each_version(before: &Order, decision: &Decision) {
    let events: Vec<_> = decision.events.iter().filter(|event| event.kind.name().starts_with("order.")).collect();
    assert_eq!(events.len(), decision.versions.len());
    let mut version = before.version;
    let mut status = before.status;
    for (entry, event) in decision.versions.iter().zip(events) {
        assert_eq!((entry.version, entry.from), (version + 1, status));
        version = entry.version;
        status = entry.to;
        let data = serde_json::to_value(&event.data).unwrap();
        assert_eq!((data["version"].as_i64(), data["status"].as_str()), (Some(version), Some(status.name())));
    }
    assert_eq!((decision.order.version, decision.order.status), (version, status));
}

fn check(order: Order, action: Action, causes: &[&str], events: &[&str]) {
    let decision = run(&order, action).unwrap();
    assert_eq!(decision.versions.iter().map(|entry| entry.cause.name()).collect::<Vec<_>>(), causes);
    assert_eq!(event_names(&decision), events);
}

#[test]
fn events_and_edits_are_recorded_by_name() {
    let unpaid = mugs(PendingPayment);
    check(unpaid.clone(), pay(&unpaid), &["pay"], &["order.paid"]);
    check(free_mugs(PendingPayment), Action::PayNothing, &["pay"], &["order.paid"]);
    check(unpaid.clone(), Action::Cancel, &["cancel"], &["order.closed"]);
    check(unpaid.clone(), Action::TimeoutClose, &["timeout_close"], &["order.closed"]);
    check(unpaid, change_address(None), &["change_address"], &["order.address_changed"]);
    check(mugs(PendingShipment), ship("SF1"), &["ship"], &["order.shipped"]);
    check(mugs(Shipped), correct("SF2"), &["change_shipment"], &["order.shipment_changed"]);
    check(mugs(Shipped), Action::ConfirmReceipt, &["confirm_receipt"], &["order.completed"]);
    check(mugs(Shipped), Action::AutoConfirmReceipt, &["auto_confirm_receipt"], &["order.completed"]);
}

#[test]
fn every_refund_makes_a_version_and_closing_by_lines_makes_two() {
    check(mugs(Shipped), refund_amount(100), &["refund_amount"], &["order.amount_refunded", "refund.created"]);
    check(mugs(Shipped), refund_mugs(1), &["refund_lines"], &["order.lines_refunded", "refund.created"]);
    check(mugs(Shipped), refund_amount(2800), &["return_close"], &["refund.created", "order.closed"]);
    check(mugs(PendingShipment), refund_close(), &["refund_close"], &["order.closed", "refund.created"]);
    check(free_mugs(PendingShipment), refund_close(), &["refund_close"], &["order.closed"]);
    check(
        mugs(PendingShipment),
        refund_mugs(3),
        &["refund_lines", "refund_close"],
        &["order.lines_refunded", "refund.created", "order.closed"],
    );
    check(
        free_mugs(Shipped),
        refund_mugs(2),
        &["refund_lines", "return_close"],
        &["order.lines_refunded", "refund.created", "refund.succeeded", "order.closed"],
    );
}

#[test]
fn a_return_makes_a_version_only_when_it_is_received() {
    check(mugs(Completed), request_return(1), &[], &["return.requested"]);
    let approved = after(&mugs(Completed), [request_return(1), approve_return()]);
    let events = ["return.received", "order.lines_refunded", "refund.created"];
    check(approved, receive_return(true), &["refund_lines"], &events);
}

#[test]
fn parcels_and_grants_are_recorded_by_name() {
    check(mugs(PendingShipment), send_mugs("SF1", 1), &["add_shipment"], &["order.shipment_added"]);
    check(partly_sent(), send_mugs("SF2", 2), &["ship"], &["order.shipped"]);
    check(partly_sent(), void("SF1"), &["void_shipment"], &["order.shipment_voided"]);
    let fill = Action::TakeGrants(vec![grant(1, None, "main", 1)]);
    check(mugs_at(0, 0, 1), fill, &["allocate"], &["order.fulfilment_changed"]);
}

#[test]
fn a_refund_that_leaves_nothing_to_send_also_ships_the_order() {
    let events = ["order.lines_refunded", "refund.created", "order.shipped"];
    check(partly_sent(), refund_mugs(2), &["refund_lines", "ship"], &events);
    let events = ["refund.created", "order.shipped", "order.closed"];
    check(partly_sent(), refund_amount(2800), &["ship", "return_close"], &events);
}

#[test]
fn every_step_of_a_cancellation_makes_a_version() {
    let paid = mugs(PendingShipment);
    let held = after(&paid, [cancel_mugs(1, 1)]);
    for (order, action, cause, event) in [
        (&paid, cancel_mugs(1, 1), "request_cancellation", "cancellation.requested"),
        (&paid, miss_mugs(1, 1, None), "short_pick", "cancellation.requested"),
        (&held, reject_cancellation(1), "reject_cancellation", "cancellation.rejected"),
        (&held, withdraw_cancellation(1), "withdraw_cancellation", "cancellation.withdrawn"),
    ] {
        check(order.clone(), action, &[cause], &[event, "order.fulfilment_changed"]);
    }
    let events = ["cancellation.approved", "order.lines_refunded", "refund.created"];
    check(held, approve_cancellation(1), &["refund_lines"], &events);
}

#[test]
fn an_exchange_and_its_undoing_each_make_a_version() {
    let approved = after(&mugs(Completed), [request_exchange(1), approve_return()]);
    let exchanged = after(&approved, [receive_exchange()]);
    check(approved, receive_exchange(), &["exchange_lines"], &["return.received", "order.fulfilment_changed"]);
    let events = ["return.exchange_undone", "order.lines_refunded", "refund.created"];
    check(exchanged, undo_exchange(1), &["refund_lines"], &events);
}

//! Sending, correcting and voiding parcels.

use super::*;

#[test]
fn only_the_same_parcel_is_a_repeat_and_a_file_may_repeat_it_in_any_status() {
    let lost = after(&mugs(Shipped), [refund_amount(2800)]);
    let corrected = after(&mugs(Shipped), [correct("SF2")]);
    for (name, order, tracking_number, by_rest, by_file) in [
        ("unpaid", mugs(PendingPayment), "SF1", ILLEGAL, ILLEGAL),
        ("paid", mugs(PendingShipment), "SF1", Changed(Shipped), Changed(Shipped)),
        ("shipped", mugs(Shipped), "SF1", Repeat, Repeat),
        ("shipped", mugs(Shipped), "sf 1", Repeat, Repeat),
        ("shipped", mugs(Shipped), "SF2", ILLEGAL, ILLEGAL),
        ("corrected", corrected.clone(), "SF2", Repeat, Repeat),
        ("corrected", corrected, "SF1", ILLEGAL, ILLEGAL),
        ("completed", mugs(Completed), "SF1", ILLEGAL, Repeat),
        ("completed", mugs(Completed), "SF2", ILLEGAL, ILLEGAL),
        ("lost", lost.clone(), "SF1", ILLEGAL, Repeat),
        ("lost", lost, "SF2", ILLEGAL, ILLEGAL),
        ("cancelled", mugs(Closed), "SF1", ILLEGAL, ILLEGAL),
    ] {
        assert_eq!(outcome(&order, ship(tracking_number)), by_rest, "by REST: {name}, {tracking_number}");
        assert_eq!(outcome(&order, ship_from_file(tracking_number)), by_file, "by file: {name}, {tracking_number}");
    }
}

#[test]
fn the_same_number_with_another_carrier_is_another_parcel() {
    let shipment = Shipment { carrier: "DHL".parse().unwrap(), ..shipment("SF1") };
    let refusal = run(&mugs(Shipped), Action::Ship(Ship { shipment: Some(shipment), ..parcel("SF1") })).unwrap_err();
    assert_eq!(refusal, Code::IllegalTransition.because("the order was already shipped by SF as SF1"));
}

#[test]
fn units_refunded_before_shipping_are_not_in_the_parcel() {
    let order = placed(vec![line("mug", 3, 1000), line("tea", 1, 500)], 0);
    let refund = refund_lines(vec![units("mug", 1), units("tea", 1)], false);
    let order = after(&order, [pay(&order), refund, ship("SF1")]);
    assert_eq!(order.parcels.len(), 1);
    assert_eq!(LineUnits::by_sku(&order.parcels[0].lines), [units("mug", 2)]);
    assert_eq!(order.shipment(), Some(&shipment("SF1")));
}

#[test]
fn a_parcel_takes_no_more_than_is_left_and_the_last_ships_the_order() {
    for (action, expected) in [
        (send_mugs("SF2", 1), Changed(PendingShipment)),
        // Only an idempotency key makes this a repeat.
        (send_mugs("SF1", 1), Changed(PendingShipment)),
        (send_mugs("SF2", 2), Changed(Shipped)),
        (ship("SF2"), Changed(Shipped)),
        (send_mugs("SF2", 3), ILLEGAL),
    ] {
        assert_eq!(outcome(&partly_sent(), action.clone()), expected, "{action:?}");
    }
    assert_eq!(run(&partly_sent(), send_mugs("SF2", 3)).unwrap_err().facts.lines[0].available, Some(2));
}

#[test]
fn the_last_parcel_is_the_orders_shipment_and_starts_the_time_to_confirm() {
    assert_eq!(partly_sent().due_at, None);
    let order = after(&partly_sent(), [Action::Ship(Ship { confirm_within: DAY * 3, ..parcel("SF2") })]);
    assert_eq!(LineUnits::by_sku(&order.parcels[1].lines), [units("mug", 2)]);
    assert_eq!((order.shipment(), order.due_at), (Some(&shipment("SF2")), Some(now() + DAY * 3)));
    assert_eq!([ship("SF1"), ship("SF2"), ship("SF3")].map(|again| outcome(&order, again)), [Repeat, Repeat, ILLEGAL]);
}

#[test]
fn only_a_pickup_needs_no_label() {
    let hand_over = Action::Ship(Ship { shipment: None, ..parcel("SF1") });
    let pickup = Order { pickup_at: Some(location("main")), ..mugs(PendingShipment) };
    assert_eq!(outcome(&pickup, hand_over.clone()), Changed(Shipped));
    assert_eq!(outcome(&mugs(PendingShipment), hand_over), INVALID);
}

#[test]
fn once_a_parcel_has_left_the_rest_is_refunded_by_lines_and_without_the_fee() {
    assert_eq!(outcome(&partly_sent(), refund_close()), ILLEGAL);
    assert_eq!(partly_sent().allowed_events().collect::<Vec<_>>(), [OrderEvent::Ship]);
    let order = after(&partly_sent(), [refund_mugs(2)]);
    assert_eq!((order.status, last_refunded(&order), order.due_at), (Shipped, 1333, Some(now() + DAY * 7)));
    assert_eq!((counts(&order).unsent, counts(&order).with_buyer()), (0, 1));
}

#[test]
fn a_void_puts_the_units_back_as_if_they_had_never_left() {
    let before = mugs_at(1, 2, 0);
    let order = after(&before, [send_mugs("SF1", 2), void("SF1")]);
    assert_eq!((held_stock(&order), counts(&order)), (held_stock(&before), counts(&before)));
    assert_eq!((order.shipment(), order.parcels[0].voided_at), (None, Some(now())));
    assert_eq!(outcome(&order, refund_close()), Changed(Closed));
}

#[test]
fn a_parcel_is_voided_only_before_the_last_and_while_its_units_are_with_the_buyer() {
    for (name, history, expected) in [
        ("sent", Vec::new(), Changed(PendingShipment)),
        ("voided", vec![void("SF1")], Repeat),
        ("voided and sent again", vec![void("SF1"), ship("SF2")], Repeat),
        ("shipped", vec![ship("SF2")], ILLEGAL),
        ("in a return", vec![request_return(1)], ILLEGAL),
        ("return rejected", vec![request_return(1), reject_return()], Changed(PendingShipment)),
        ("came back", vec![request_return(1), approve_return(), receive_return(false)], ILLEGAL),
    ] {
        assert_eq!(outcome(&after(&partly_sent(), history), void("SF1")), expected, "{name}");
    }
    assert_eq!(outcome(&partly_sent(), void("SF9")), Refused(Code::NotFound));
}

#[test]
fn a_correction_is_for_the_named_parcel_or_else_the_latest_that_stands() {
    let order = after(&partly_sent(), [send_mugs("SF2", 1)]);
    let named = |old: &str| Action::CorrectParcel { id: Some(shipment_id(old)), shipment: shipment("SF9") };
    for (actions, labels) in [
        (vec![correct("SF9")], ["SF1", "SF9"]),
        (vec![named("SF1")], ["SF9", "SF2"]),
        (vec![void("SF2"), correct("SF9")], ["SF9", "SF2"]),
    ] {
        let found: Vec<_> = after(&order, actions).parcels.into_iter().map(|parcel| parcel.shipment.unwrap()).collect();
        assert_eq!(found, labels.map(shipment));
    }
    assert_eq!(outcome(&after(&order, [void("SF2")]), named("SF2")), ILLEGAL);
    assert_eq!(outcome(&order, named("SF3")), Refused(Code::NotFound));
}

#[test]
fn an_event_names_its_parcel() {
    for (action, number) in
        [(send_mugs("SF2", 1), "SF2"), (ship("SF2"), "SF2"), (correct("SF9"), "SF1"), (void("SF1"), "SF1")]
    {
        let data = serde_json::to_value(&run(&partly_sent(), action).unwrap().events[0].data).unwrap();
        assert_eq!(data["shipment_id"].as_str(), Some(shipment_id(number).as_str()));
    }
}

#[test]
fn after_five_hundred_parcels_the_next_must_be_the_last() {
    let order = after(&mugs_at(502, 0, 0), (0..500).map(|number| send_mugs(&format!("SF{number}"), 1)));
    assert_eq!([1, 2].map(|quantity| outcome(&order, send_mugs("SF500", quantity))), [ILLEGAL, Changed(Shipped)]);
}

#[test]
fn a_lost_parcel_is_refunded_without_touching_the_units_that_have_yet_to_leave() {
    let lost = |quantity| {
        let scope =
            RefundScope::Lines { units: requests(vec![units("mug", quantity)]), restock: false, are_sent: true };
        Action::Refund { id: RefundId::generate(), scope, note: None }
    };
    let order = after(&mugs(PendingShipment), [send_mugs("SF1", 1)]);
    assert_eq!(outcome(&order, lost(2)), EXCEEDS_PAID);
    let order = after(&order, [lost(1)]);
    assert_eq!((counts(&order).unsent, counts(&order).with_buyer(), last_refunded(&order)), (2, 0, 666));
}

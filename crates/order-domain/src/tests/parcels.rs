//! Shipping, by REST and by file.

use super::*;

#[test]
fn only_the_same_parcel_is_a_repeat_and_a_file_may_repeat_it_in_any_status() {
    let lost = after(&mugs(Shipped), [refund_amount(2800)]);
    let corrected = after(&mugs(Shipped), [Action::ChangeShipment(shipment("SF2"))]);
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
    let refusal = run(&mugs(Shipped), Action::Ship(Ship { shipment, confirm_within: DAY })).unwrap_err();
    assert_eq!(refusal, Code::IllegalTransition.because("the order was already shipped by SF as SF1"));
}

#[test]
fn units_refunded_before_shipping_are_not_in_the_parcel() {
    let order = placed(vec![line("mug", 3, 1000), line("tea", 1, 500)], 0);
    let refund = refund_lines(vec![units("mug", 1), units("tea", 1)], false);
    let order = after(&order, [pay(&order), refund, ship("SF1")]);
    assert_eq!(order.parcels.len(), 1);
    assert_eq!(crate::LineUnits::by_sku(&order.parcels[0].lines), [units("mug", 2)]);
    assert_eq!(order.shipment(), Some(&shipment("SF1")));
}

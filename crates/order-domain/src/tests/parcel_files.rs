//! Parcels from a file, which may be old and may be sent again.

use super::*;

fn row(tracking_number: &str, quantity: i64) -> Action {
    Action::ShipFromFile(parcel_of(tracking_number, vec![units("mug", quantity)]))
}

#[test]
fn a_row_is_known_by_its_label_and_must_have_the_same_contents() {
    let sent = Changed(PendingShipment);
    for (name, history, action, expected) in [
        ("the same", Vec::new(), row("SF1", 1), Repeat),
        ("spelt otherwise", Vec::new(), row("sf 1", 1), Repeat),
        ("with no quantity", Vec::new(), ship_from_file("SF1"), Repeat),
        ("other contents", Vec::new(), row("SF1", 2), ILLEGAL),
        ("another label", Vec::new(), row("SF2", 1), sent),
        ("completed since", vec![ship("SF2"), Action::ConfirmReceipt], row("SF1", 1), Repeat),
        ("voided since", vec![void("SF1")], row("SF1", 1), ILLEGAL),
        ("voided and sent again", vec![void("SF1"), send_mugs("SF1", 2)], row("SF1", 2), Repeat),
    ] {
        assert_eq!(outcome(&after(&partly_sent(), history), action), expected, "{name}");
    }
}

#[test]
fn the_order_of_a_parcels_rows_does_not_matter() {
    let order = brought_to(&placed(vec![line("mug", 2, 1000), line("tea", 1, 500)], 0), PendingShipment);
    let rows = |skus: &[&str]| Action::ShipFromFile(parcel_of("SF1", skus.iter().map(|sku| units(sku, 1)).collect()));
    let order = after(&order, [rows(&["mug", "tea"])]);
    assert_eq!([outcome(&order, rows(&["tea", "mug"])), outcome(&order, rows(&["mug"]))], [Repeat, ILLEGAL]);
}

#[test]
fn anything_but_a_parcel_makes_a_file_stale() {
    let stale = Refused(Code::VersionConflict);
    for (name, history, expected) in [
        ("nothing", Vec::new(), Changed(PendingShipment)),
        ("a parcel", vec![send_mugs("SF1", 1)], Changed(PendingShipment)),
        ("two parcels", vec![send_mugs("SF1", 1), row("SF2", 1)], Changed(Shipped)),
        ("a move", vec![change_address(None)], stale),
        ("a parcel and a refund", vec![send_mugs("SF1", 1), refund_mugs(1)], stale),
        ("a void", vec![send_mugs("SF1", 1), void("SF1")], stale),
        ("a cancellation", vec![cancel_mugs(1, 1)], stale),
        ("closing", vec![refund_close()], ILLEGAL),
    ] {
        let command = Command { action: row("SF9", 1), expected_version: Some(1_i64.try_into().unwrap()) };
        assert_eq!(outcome_as(&after(&mugs(PendingShipment), history), command, &staff()), expected, "{name}");
    }
}

#[test]
fn a_file_that_is_sent_again_after_a_correction_sends_nothing_more() {
    let order = after(&mugs(PendingShipment), [row("SF1", 1), correct("SF2"), correct("SF3")]);
    assert_eq!(["SF1", "SF2", "SF3"].map(|label| outcome(&order, row(label, 1))), [ILLEGAL, ILLEGAL, Repeat]);
}

#[test]
fn new_stock_makes_a_file_stale_only_if_it_does_not_name_its_units() {
    let order = mugs_at(1, 0, 2);
    let expected_version = Some(order.version.try_into().unwrap());
    let filled = after(&order, [Action::TakeGrants(vec![grant(1, None, "main", 2)])]);
    for (ship, expected) in [
        (parcel_of("SF1", vec![units("mug", 1)]), Changed(PendingShipment)),
        (parcel("SF1"), Refused(Code::VersionConflict)),
    ] {
        let command = Command { action: Action::ShipFromFile(ship), expected_version };
        assert_eq!(outcome_as(&filled, command, &staff()), expected);
    }
}

#[test]
fn new_stock_makes_a_file_stale_if_its_units_could_now_come_from_another_shelf() {
    let order = mugs_at(1, 1, 2);
    let expected_version = Some(order.version.try_into().unwrap());
    let filled = after(&order, [Action::TakeGrants(vec![grant(1, None, "main", 2)])]);
    for (at, quantity, expected) in
        [(None, 2, Refused(Code::VersionConflict)), (Some("north"), 1, Changed(PendingShipment))]
    {
        let ship = Ship { location: at.map(location), ..parcel_of("SF1", vec![units("mug", quantity)]) };
        let command = Command { action: Action::ShipFromFile(ship), expected_version };
        assert_eq!(outcome_as(&filled, command, &staff()), expected);
    }
}

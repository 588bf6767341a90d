//! Units that wait for stock.

use super::*;

fn fill(quantity: i64) -> Action {
    Action::TakeGrants(vec![grant(1, None, "north", quantity)])
}

#[test]
fn waiting_units_cannot_be_sent_or_missed_until_they_are_filled() {
    for (history, action, expected) in [
        (Vec::new(), send_mugs("SF1", 1), Changed(PendingShipment)),
        (Vec::new(), send_mugs("SF1", 2), OUT_OF_STOCK),
        (Vec::new(), ship("SF1"), OUT_OF_STOCK),
        (Vec::new(), miss_mugs(1, 2, None), OUT_OF_STOCK),
        (vec![fill(1)], send_mugs("SF1", 2), Changed(PendingShipment)),
        (vec![fill(1)], ship("SF1"), OUT_OF_STOCK),
        (vec![fill(2)], ship("SF1"), Changed(Shipped)),
    ] {
        let case = format!("{history:?}, {action:?}");
        assert_eq!(outcome(&after(&mugs_at(1, 0, 2), history), action), expected, "{case}");
    }
}

#[test]
fn waiting_units_are_the_first_to_be_given_up_and_are_never_written_off() {
    let write_off = refund_lines(vec![units("mug", 3)], false);
    for (name, history, on_shelf, waiting, gone) in [
        ("nothing", Vec::new(), shelves(2, 0), 2, 0),
        ("a refund", vec![refund_mugs(1)], shelves(2, 0), 1, 0),
        ("a larger refund", vec![refund_mugs(3)], shelves(1, 0), 0, 0),
        ("a refund with no restock", vec![write_off], shelves(1, 0), 0, 1),
        ("a cancellation", vec![cancel_mugs(1, 2), approve_cancellation(1)], shelves(2, 0), 0, 0),
        ("a fill that crosses a refund", vec![refund_mugs(1), fill(2)], shelves(2, 1), 0, 0),
        ("closing", vec![refund_close()], shelves(0, 0), 0, 0),
    ] {
        let expected = LineStock { on_shelf, waiting, gone: shelves(gone, 0), ..LineStock::default() };
        assert_eq!(held_stock(&after(&mugs_at(2, 0, 2), history)), expected, "{name}");
    }
}

#[test]
fn giving_up_the_wait_ships_an_order_whose_other_units_have_left() {
    let order = after(&mugs_at(1, 0, 2), [cancel_mugs(1, 2), send_mugs("SF1", 1)]);
    assert_eq!((order.status, counts(&order).waiting), (PendingShipment, 2));
    let order = after(&order, [approve_cancellation(1)]);
    assert_eq!((order.status, last_refunded(&order)), (Shipped, 2000));
}

//! What inventory is told to hold.

use order_fsm::reservation::ReservationStatus;

use super::*;
use crate::LineTarget;

/// Five mugs at 1000.
fn five_mugs(status: OrderStatus) -> Order {
    brought_to(&placed(vec![line("mug", 5, 1000)], 0), status)
}

/// The same, with three refunded for 3000, of which one is restocked.
fn partly_refunded(status: OrderStatus) -> Order {
    after(&five_mugs(status), [refund_mugs(1), refund_lines(vec![units("mug", 2)], false)])
}

#[test]
fn the_units_held_in_each_status() {
    // The figures are reserved, sold, unshipped and kept.
    for (name, order, expected) in [
        ("unpaid", five_mugs(PendingPayment), [5, 0, 0, 5]),
        ("paid", five_mugs(PendingShipment), [0, 5, 5, 5]),
        ("shipped", five_mugs(Shipped), [0, 5, 0, 5]),
        ("completed", five_mugs(Completed), [0, 5, 0, 5]),
        ("cancelled", five_mugs(Closed), [0, 0, 0, 0]),
        ("closed unshipped", after(&five_mugs(PendingShipment), [refund_close()]), [0, 0, 0, 0]),
        ("lost", after(&five_mugs(Shipped), [refund_amount(5000)]), [0, 5, 0, 0]),
        ("refused and restocked", after(&five_mugs(Shipped), [refund_mugs(5)]), [0, 0, 0, 0]),
        ("some money back", after(&five_mugs(PendingShipment), [refund_amount(100)]), [0, 5, 5, 5]),
        ("return open", after(&five_mugs(Completed), [request_return(2)]), [0, 5, 0, 5]),
        ("partly sent", after(&five_mugs(PendingShipment), [send_mugs("SF1", 2)]), [0, 5, 3, 5]),
        ("held", after(&five_mugs(PendingShipment), [cancel_mugs(1, 2)]), [0, 5, 5, 5]),
        (
            "partly sent, then closed",
            after(&five_mugs(PendingShipment), [send_mugs("SF1", 2), refund_amount(5000)]),
            [0, 2, 0, 0],
        ),
        ("refunds when paid", partly_refunded(PendingShipment), [0, 4, 2, 2]),
        ("refunds when shipped", partly_refunded(Shipped), [0, 4, 0, 2]),
        ("refunds when completed", partly_refunded(Completed), [0, 4, 0, 2]),
        ("refunds, then shipped", after(&partly_refunded(PendingShipment), [ship("SF1")]), [0, 4, 0, 2]),
        ("refunds, then closed", after(&partly_refunded(PendingShipment), [refund_close()]), [0, 2, 0, 0]),
        ("refunds, then lost", after(&partly_refunded(Shipped), [refund_amount(2000)]), [0, 4, 0, 0]),
        (
            "refunds, then shipped and lost",
            after(&partly_refunded(PendingShipment), [ship("SF1"), refund_amount(2000)]),
            [0, 4, 0, 0],
        ),
    ] {
        let target = order.stock_target();
        let held = target.lines.first().cloned().unwrap_or(LineTarget::nothing(LineId(0)));
        let on_shelf = held.units.on_shelf.total();
        let (reserved, unshipped) = if target.is_paid { (0, on_shelf) } else { (on_shelf, 0) };
        assert_eq!([reserved, held.units.gone.total() + unshipped, unshipped, held.kept], expected, "{name}");
    }
}

#[test]
fn the_coupon_is_held_until_closing_and_the_reward_is_earned_by_completing() {
    for (order, status, earns_reward) in [
        (five_mugs(PendingPayment), ReservationStatus::Open, false),
        (five_mugs(PendingShipment), ReservationStatus::Open, false),
        (five_mugs(Shipped), ReservationStatus::Open, false),
        (five_mugs(Completed), ReservationStatus::Open, true),
        (partly_refunded(Completed), ReservationStatus::Open, true),
        (after(&five_mugs(Completed), [refund_amount(5000)]), ReservationStatus::Open, false),
        (five_mugs(Closed), ReservationStatus::Closed, false),
        (after(&five_mugs(Shipped), [refund_amount(5000)]), ReservationStatus::Closed, false),
    ] {
        let target = order.stock_target();
        assert_eq!((target.status, target.earns_reward), (status, earns_reward), "{:?}", order.status);
    }
}

#[test]
fn a_line_that_holds_nothing_is_left_out_and_the_others_keep_their_ids() {
    let order = placed(vec![line("mug", 1, 1000), line("tea", 2, 500)], 0);
    let target = after(&order, [pay(&order), refund_mugs(1)]).stock_target();
    let tea = LineStock { on_shelf: shelves(2, 0), ..LineStock::default() };
    assert_eq!(target.lines, [LineTarget { line_id: LineId(1), kept: 2, units: tea }]);
    assert!(target.is_paid);
}

#[test]
fn a_decision_has_the_latest_target_if_it_bears_on_stock() {
    for (status, action, version) in [
        (PendingPayment, Action::Cancel, Some(1)),
        (PendingShipment, ship("SF1"), Some(2)),
        (PendingShipment, send_mugs("SF1", 1), Some(2)),
        (PendingShipment, refund_mugs(5), Some(3)),
        (Shipped, Action::ConfirmReceipt, Some(3)),
        (Completed, refund_amount(5000), Some(4)),
        (PendingPayment, change_address(None), None),
        (Shipped, correct("SF2"), None),
        (Closed, Action::Cancel, None),
    ] {
        let decision = run(&five_mugs(status), action).unwrap();
        assert_eq!(decision.stock_target().map(|target| target.version), version);
        assert!(decision.stock_target().is_none_or(|target| *target == decision.order.stock_target()));
    }
}

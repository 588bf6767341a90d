//! Units that a packer does not find.

use super::*;
use crate::MissingUnits;

fn one_missing_at(code: &str) -> Vec<MissingUnits> {
    vec![MissingUnits { location: location(code), quantity: 1, reported_at: now() }]
}

#[test]
fn a_report_needs_a_location_unless_only_one_has_the_units() {
    for (quantity, at, expected) in [
        (1, Some("main"), Ok("main")),
        (2, None, Ok("north")),
        (1, None, Err(Code::InvalidRequest)),
        (3, None, Err(Code::InvalidRequest)),
        (2, Some("main"), Err(Code::OutOfStock)),
        (4, Some("north"), Err(Code::IllegalTransition)),
    ] {
        let found = run(&mugs_at(1, 2, 0), miss_mugs(1, quantity, at)).map_err(|refusal| refusal.code);
        let found = found.map(|decision| decision.order.cancellations[0].location.clone().unwrap());
        assert_eq!(found, expected.map(location), "{quantity} at {at:?}");
    }
}

#[test]
fn a_report_holds_the_units_on_its_own_shelf_and_the_buyer_cannot_withdraw_it() {
    let order = after(&mugs_at(1, 2, 1), [miss_mugs(1, 1, Some("north"))]);
    assert_eq!(order.pickable(), [shelves(1, 1)]);
    assert_eq!(outcome(&order, withdraw_cancellation(1)), Refused(Code::Forbidden));
    assert_eq!(after(&order, [reject_cancellation(1)]).pickable(), [shelves(1, 2)]);
}

#[test]
fn approval_refunds_the_units_and_writes_them_off_where_they_were_missed() {
    let order = after(&mugs_at(1, 2, 1), [miss_mugs(1, 1, Some("north")), approve_cancellation(1)]);
    assert_eq!((last_refunded(&order), last_refund(&order).restock, counts(&order).restocked), (1000, false, 0));
    let expected =
        LineStock { on_shelf: shelves(1, 1), waiting: 1, gone: shelves(0, 0), not_found: one_missing_at("north") };
    assert_eq!(held_stock(&order), expected);
}

#[test]
fn a_buyers_open_request_does_not_take_the_place_of_the_missing_unit() {
    let order = after(&mugs_at(1, 1, 0), [miss_mugs(1, 1, Some("main")), cancel_mugs(2, 1), approve_cancellation(1)]);
    let expected = LineStock { on_shelf: shelves(0, 1), not_found: one_missing_at("main"), ..LineStock::default() };
    assert_eq!(held_stock(&order), expected);
}

#[test]
fn missing_units_do_not_go_back_on_sale_with_the_others() {
    for history in [
        vec![refund_close()],
        vec![refund_mugs(2), approve_cancellation(1)],
        vec![cancel_mugs(2, 2), approve_cancellation(2), approve_cancellation(1)],
    ] {
        let order = after(&after(&mugs_at(1, 2, 0), [miss_mugs(1, 1, Some("main"))]), history);
        assert_eq!(order.status, Closed);
        assert_eq!(held_stock(&order), LineStock { not_found: one_missing_at("main"), ..LineStock::default() });
    }
}

#[test]
fn a_missing_unit_is_written_off_once_when_another_is_sent_in_its_place() {
    let rejected = after(&mugs_at(3, 0, 0), [miss_mugs(1, 1, None), reject_cancellation(1)]);
    let from_north = |number| {
        let ship =
            Ship { location: Some(location("north")), ..parcel_of(&format!("SF{number}"), vec![units("mug", 1)]) };
        Action::AddParcel(Ship { grants: vec![grant(number, Some("main"), "north", 1)], ..ship })
    };
    let order = after(&rejected, [from_north(1), from_north(2)]);
    let expected =
        LineStock { on_shelf: shelves(1, 0), waiting: 0, gone: shelves(0, 2), not_found: one_missing_at("main") };
    assert_eq!(held_stock(&order), expected);
    assert_eq!(held_stock(&after(&rejected, [ship("SF1")])).not_found, [], "it was found after all");
}

#[test]
fn a_late_grant_does_not_move_a_unit_that_is_reported_missing() {
    let late = Action::TakeGrants(vec![grant(1, Some("main"), "north", 2)]);
    let order = after(&mugs_at(2, 0, 0), [miss_mugs(1, 1, None), late]);
    assert_eq!((held_stock(&order).on_shelf, order.pickable()), (shelves(1, 1), vec![shelves(0, 1)]));
}

#[test]
fn a_unit_that_is_reported_again_is_written_off_once() {
    let report = |number| miss_mugs(number, 1, None);
    for (history, expected) in [
        (vec![report(1), reject_cancellation(1), report(2), approve_cancellation(2)], 1),
        (vec![report(1), reject_cancellation(1), report(2), reject_cancellation(2)], 1),
        (vec![report(1), report(2), reject_cancellation(1), reject_cancellation(2)], 2),
    ] {
        let move_the_rest = Action::TakeGrants(vec![grant(1, Some("main"), "north", 3)]);
        let order = after(&after(&mugs_at(3, 0, 0), history.clone()), [move_the_rest]);
        assert_eq!(not_found_at(&held_stock(&order), &location("main")), expected, "{history:?}");
    }
}

//! Commands that name the version they expect.

use super::*;

const CONFLICT: Outcome = Refused(Code::VersionConflict);

fn expecting(version: i64, action: Action) -> Command {
    Command { action, expected_version: Some(version.try_into().unwrap()) }
}

fn check(order: &Order, version: i64, action: &Action, expected: Outcome) {
    let found = outcome_as(order, expecting(version, action.clone()), &usual_caller(action));
    assert_eq!(found, expected, "expecting version {version}: {action:?}");
}

#[test]
fn a_command_needs_the_present_version_and_its_repeat_does_not() {
    let returning = after(&mugs(Completed), [request_return(1), approve_return()]);
    for (order, version, action, status, second_copy) in [
        (mugs(PendingPayment), 0, Action::Cancel, Closed, Repeat),
        (mugs(PendingShipment), 1, ship("SF1"), Shipped, Repeat),
        (mugs(PendingShipment), 1, ship_from_file("SF1"), Shipped, Repeat),
        (mugs(PendingShipment), 1, refund_close(), Closed, Repeat),
        (mugs(Shipped), 2, Action::ConfirmReceipt, Completed, Repeat),
        (returning, 3, receive_return(true), Completed, Repeat),
        (partly_sent(), 2, void("SF1"), PendingShipment, Repeat),
        (after(&mugs(PendingShipment), [cancel_mugs(1, 1)]), 2, approve_cancellation(1), PendingShipment, Repeat),
        // An edit has no repeat, so of two people who make the same one, the second is told.
        (mugs(PendingPayment), 0, change_address(None), PendingPayment, CONFLICT),
        (mugs(Shipped), 2, correct("SF2"), Shipped, CONFLICT),
        (mugs(PendingShipment), 1, send_mugs("SF1", 1), PendingShipment, CONFLICT),
        (mugs(Shipped), 2, refund_amount(100), Shipped, CONFLICT),
        (mugs(Shipped), 2, refund_mugs(1), Shipped, CONFLICT),
    ] {
        check(&order, version + 1, &action, CONFLICT);
        check(&order, version, &action, Changed(status));
        check(&after(&order, [action.clone()]), version, &action, second_copy);
    }
}

#[test]
fn a_return_is_requested_only_at_the_expected_version() {
    check(&mugs(Completed), 2, &request_return(1), CONFLICT);
    check(&mugs(Completed), 3, &request_return(1), Changed(Completed));
}

#[test]
fn cancelling_an_order_that_has_since_been_paid_is_a_conflict_that_names_the_version() {
    let refusal = run_at(&mugs(PendingShipment), expecting(0, Action::Cancel), &owner(), now()).unwrap_err();
    assert_eq!((refusal.code, refusal.facts.version), (Code::VersionConflict, Some(1)));
}

#[test]
fn a_second_parcel_is_illegal_whatever_version_it_expects() {
    for action in [ship("SF2"), ship_from_file("SF2")] {
        check(&mugs(Shipped), 1, &action, ILLEGAL);
        check(&mugs(Shipped), 2, &action, ILLEGAL);
    }
}

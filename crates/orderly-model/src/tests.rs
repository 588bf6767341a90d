use std::fmt::Debug;
use std::hash::Hash;

use stateright::{Checker, HasDiscoveries, Model};

use crate::{PaymentModel, PlacementModel, Safeguards};

fn holds<
    M: Model<State: Hash + Send + Sync + Debug + Clone + PartialEq, Action: Debug + Clone + PartialEq>
        + Send
        + Sync
        + 'static,
>(
    model: M,
) {
    let checker = model.checker().threads(2).spawn_bfs().join();
    checker.assert_properties();
    println!("{} distinct states", checker.unique_state_count());
}

#[track_caller]
fn breaks<
    M: Model<State: Hash + Send + Sync + Debug + Clone + PartialEq, Action: Debug + Clone + PartialEq>
        + Send
        + Sync
        + 'static,
>(
    model: M,
    property: &'static str,
) {
    let checker = model.checker().finish_when(HasDiscoveries::AnyFailures).spawn_bfs().join();
    println!("{property}: {:?}", checker.assert_any_discovery(property).into_actions());
}

#[test]
fn placement_keeps_its_promises_in_every_state() {
    holds(PlacementModel(Safeguards::ALL));
}

#[test]
fn payment_keeps_its_promises_in_every_state() {
    holds(PaymentModel(Safeguards::ALL));
}

#[test]
fn without_the_outbox_a_crash_strands_stock() {
    let guards = Safeguards { outbox: false, ..Safeguards::ALL };
    breaks(PlacementModel(guards), "in the end only orders hold stock");
    breaks(PaymentModel(guards), "in the end the reservation follows the order");
}

#[test]
fn without_the_release_marker_a_late_reserve_strands_stock() {
    breaks(
        PlacementModel(Safeguards { release_marker: false, ..Safeguards::ALL }),
        "in the end only orders hold stock",
    );
}

#[test]
fn without_the_surplus_refund_money_is_kept() {
    breaks(
        PaymentModel(Safeguards { surplus_refund: false, ..Safeguards::ALL }),
        "money pays its order once or is refunded",
    );
}

#[test]
fn without_the_resettle_pass_a_wiped_broker_strands_stock() {
    breaks(
        PaymentModel(Safeguards { resettle_pass: false, ..Safeguards::ALL }),
        "in the end the reservation follows the order",
    );
}

#[test]
fn without_the_version_in_the_cas_two_requests_win_one_version() {
    breaks(PaymentModel(Safeguards { version_check: false, ..Safeguards::ALL }), "one winner for each version");
}

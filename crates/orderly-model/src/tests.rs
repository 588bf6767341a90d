use std::fmt::Debug;
use std::hash::Hash;

use stateright::{Checker, HasDiscoveries, Model};

use crate::{FulfilmentModel, LogModel, PaymentModel, PlacementModel, Safeguards, TombstoneModel};

const ALL: Safeguards = Safeguards::ALL;

trait Checkable:
    Model<State: Hash + Send + Sync + Debug + Clone + PartialEq, Action: Debug + Clone + PartialEq> + Send + Sync + 'static
{
}

impl Checkable for FulfilmentModel {}
impl Checkable for LogModel {}
impl Checkable for PaymentModel {}
impl Checkable for PlacementModel {}
impl Checkable for TombstoneModel {}

fn holds(name: &str, model: impl Checkable) {
    let checker = model.checker().threads(2).spawn_bfs().join();
    checker.assert_properties();
    println!("{name}: {} distinct states", checker.unique_state_count());
}

#[track_caller]
fn breaks(model: impl Checkable, property: &'static str) {
    let checker = model.checker().finish_when(HasDiscoveries::AllOf([property].into())).spawn_bfs().join();
    println!("{property}: {:?}", checker.assert_any_discovery(property).into_actions());
}

fn last_unit(guards: Safeguards) -> PlacementModel {
    PlacementModel { guards, stock: 1 }
}

#[test]
fn placement_keeps_its_promises_in_every_state() {
    holds("the last unit", last_unit(ALL));
    holds("two units", PlacementModel { guards: ALL, stock: 2 });
}

#[test]
fn payment_keeps_its_promises_in_every_state() {
    holds("payment", PaymentModel(ALL));
}

#[test]
fn fulfilment_keeps_its_promises_in_every_state() {
    holds("fulfilment", FulfilmentModel(ALL));
}

#[test]
fn a_reader_of_the_log_misses_nothing() {
    holds("the log", LogModel(ALL));
}

#[test]
fn an_order_and_a_tombstone_exclude_each_other() {
    holds("the tombstone", TombstoneModel(ALL));
}

#[test]
fn without_the_locking_read_a_number_gets_both() {
    breaks(TombstoneModel(Safeguards { locking_read: false, ..ALL }), "no number has both an order and a tombstone");
}

#[test]
fn without_the_log_a_crash_strands_stock() {
    let guards = Safeguards { event_log: false, ..ALL };
    breaks(last_unit(guards), "in the end only orders hold stock");
    breaks(PaymentModel(guards), "in the end the reservation follows the order");
}

#[test]
fn without_positions_a_reader_passes_over_a_late_commit() {
    breaks(LogModel(Safeguards { log_positions: false, ..ALL }), "a reader that has caught up has read every entry");
}

#[test]
fn without_the_safety_pass_a_wiped_broker_strands_stock() {
    breaks(PaymentModel(Safeguards { safety_pass: false, ..ALL }), "in the end the reservation follows the order");
}

#[test]
fn without_its_version_a_late_target_undoes_a_newer_one() {
    breaks(PaymentModel(Safeguards { target_version: false, ..ALL }), "in the end the reservation follows the order");
}

#[test]
fn without_the_surplus_refund_money_is_kept() {
    breaks(PaymentModel(Safeguards { surplus_refund: false, ..ALL }), "money pays its order once or is refunded");
}

#[test]
fn without_the_version_in_the_cas_two_requests_win_one_version() {
    breaks(PaymentModel(Safeguards { version_check: false, ..ALL }), "one winner for each version");
}

#[test]
fn without_an_idempotent_reserve_a_copy_is_told_that_its_own_unit_is_gone() {
    let guards = Safeguards { idempotent_reserve: false, ..ALL };
    breaks(last_unit(guards), "no copy is refused for the unit that its twin holds");
}

#[test]
fn without_the_unique_key_a_stalled_copy_places_a_second_order() {
    breaks(PlacementModel { guards: Safeguards { unique_key: false, ..ALL }, stock: 2 }, "one key, one order");
}

#[test]
fn without_the_batch_list_a_crash_strands_stock() {
    breaks(last_unit(Safeguards { batch_list: false, ..ALL }), "in the end only orders hold stock");
}

#[test]
fn without_the_tombstone_a_late_order_has_no_stock() {
    breaks(last_unit(Safeguards { tombstone: false, ..ALL }), "every order has its stock");
}

#[test]
fn without_the_hang_up_check_a_refused_buyer_gets_an_order() {
    breaks(last_unit(Safeguards { hang_up_check: false, ..ALL }), "a buyer who was told no has no order");
}

#[test]
fn without_the_location_check_the_sum_hides_an_empty_shelf() {
    let guards = Safeguards { location_check: false, ..ALL };
    breaks(FulfilmentModel(guards), "no location is oversold");
}

#[test]
fn without_its_version_a_late_target_frees_a_granted_unit() {
    let guards = Safeguards { target_version: false, ..ALL };
    breaks(FulfilmentModel(guards), "no location is oversold");
}

#[test]
fn without_the_version_in_the_cas_two_packers_send_one_unit() {
    let guards = Safeguards { version_check: false, ..ALL };
    breaks(FulfilmentModel(guards), "no unit is sent twice, or both sent and refunded");
}

#[test]
fn without_the_hold_a_granted_unit_is_sold_again() {
    let guards = Safeguards { grant_hold: false, ..ALL };
    breaks(FulfilmentModel(guards), "no location is oversold");
}

#[test]
fn without_grants_taken_a_target_frees_a_unit_on_its_way_to_the_order() {
    let guards = Safeguards { grants_taken: false, ..ALL };
    breaks(FulfilmentModel(guards), "no location is oversold");
}

#[test]
fn without_its_number_a_repeated_grant_is_taken_twice() {
    let guards = Safeguards { grant_numbers: false, ..ALL };
    breaks(FulfilmentModel(guards), "no location is oversold");
}

#[test]
fn without_the_clamp_a_grant_brings_back_a_unit_that_has_gone() {
    let guards = Safeguards { grant_clamp: false, ..ALL };
    breaks(FulfilmentModel(guards), "no unit is sent twice, or both sent and refunded");
}

#[test]
fn without_notices_a_crash_strands_a_grant() {
    let guards = Safeguards { grant_notices: false, ..ALL };
    breaks(FulfilmentModel(guards), "in the end each location holds just what orders have");
}

#[test]
fn without_a_fill_on_release_an_order_waits_beside_a_free_unit() {
    let guards = Safeguards { fill_on_release: false, ..ALL };
    breaks(FulfilmentModel(guards), "in the end no order waits for an available unit");
}

//! The shipping fee goes back once, whichever step takes the last of the goods.

use super::*;

#[test]
fn a_fee_that_was_refunded_by_amount_is_not_taken_again_from_a_download() {
    let download = QuotedLine { needs_no_shipping: true, ..line("ebook", 1, 2000) };
    let paid = brought_to(&placed(vec![line("mug", 1, 1000), download], 800), PendingShipment);
    let returned = vec![ship("SF1"), request_return(1), approve_return(), receive_return(true)];
    for steps in [returned, vec![refund_mugs(1)], vec![cancel_mugs(1, 1), approve_cancellation(1)]] {
        for (by_amount, expected) in [(800, 1000), (300, 1500)] {
            let order = after(&after(&paid, [refund_amount(by_amount)]), steps.clone());
            assert_eq!((last_refunded(&order), order.ledger.refundable()), (expected, money(2000)), "{steps:?}");
        }
    }
}

#[test]
fn once_all_that_left_is_returned_the_fee_goes_back_with_the_rest() {
    let returned = [send_mugs("SF1", 1), request_return(1), approve_return(), receive_return(true)];
    let order = after(&mugs(PendingShipment), returned);
    for steps in [vec![refund_mugs(2)], vec![cancel_mugs(1, 2), approve_cancellation(1)]] {
        let order = after(&order, steps);
        assert_eq!((last_refunded(&order), order.status), (1334 + 800, Closed));
    }
}

#[test]
fn the_fee_stays_if_a_sent_unit_never_came_back_or_staff_kept_it() {
    let scope = RefundScope::Lines { units: requests(vec![units("mug", 1)]), restock: false, are_sent: true };
    let lost = Action::Refund { id: RefundId::generate(), scope, note: None };
    let undone = Action::UndoExchange(crate::Undoing { keeps_shipping: true, ..undoing(return_id(), 2) });
    for history in [
        [request_return(1), approve_return(), receive_return(true), lost],
        [request_exchange(2), approve_return(), receive_exchange(), undone],
    ] {
        let order = after(&after(&mugs(PendingShipment), [send_mugs("SF1", 2)]), history);
        assert_eq!(after(&order, [refund_mugs(1)]).ledger.refundable(), money(800));
    }
}

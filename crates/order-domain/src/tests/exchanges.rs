//! Returns for other goods, and what happens when those are given up in their turn.

use super::*;
use crate::{Replaces, Undoing};

/// The completed order of [`mugs`], with an approved exchange for cups.
fn awaiting(quantity: i64) -> Order {
    after(&mugs(Completed), [request_exchange(quantity), approve_return()])
}

fn exchanged(quantity: i64) -> Order {
    after(&awaiting(quantity), [receive_exchange()])
}

#[test]
fn a_request_names_one_sku_of_the_same_price_for_every_line() {
    let mug_for = |sku| returned("mug", 1, sku);
    for (lines, expected) in [
        (vec![mug_for(Some("cup"))], Changed(Completed)),
        (vec![mug_for(Some("mug"))], Changed(Completed)),
        (vec![mug_for(Some("cup")), mug_for(Some("cup"))], Changed(Completed)),
        (vec![mug_for(Some("jug"))], Refused(Code::PriceChanged)),
        (vec![mug_for(Some("book"))], Refused(Code::PriceChanged)),
        (vec![mug_for(Some("vase"))], Refused(Code::UnknownSku)),
        (vec![mug_for(Some("cup")), mug_for(None)], INVALID),
        (vec![mug_for(Some("cup")), mug_for(Some("mug"))], INVALID),
    ] {
        assert_eq!(outcome(&mugs(Completed), request_return_of(return_id(), lines.clone())), expected, "{lines:?}");
    }
}

#[test]
fn the_same_price_is_the_one_that_was_paid_or_the_usual_one() {
    for (paid, sku, expected) in
        [(600, "cup", Changed(Completed)), (1500, "jug", Changed(Completed)), (600, "jug", Refused(Code::PriceChanged))]
    {
        let order = brought_to(&placed(vec![line("mug", 1, paid)], 0), Completed);
        let request = request_return_of(return_id(), vec![returned("mug", 1, Some(sku))]);
        assert_eq!(outcome(&order, request), expected, "{sku} for a mug at {paid}");
    }
}

#[test]
fn the_units_that_came_are_replaced_and_the_money_stays() {
    let lines = Some(vec![came("mug", 2, None)]);
    let reception = Reception { lines, replacement_sn: Some(OrderSn::generate()), ..restocked() };
    let order = after(&awaiting(3), [receive(reception.clone())]);
    let received = &order.returns[0];
    assert_eq!(received.replacement_lines(), [units("cup", 2)]);
    assert_eq!((&received.replacement_sn, received.refund_amount), (&reception.replacement_sn, Money::ZERO));
    assert!(order.ledger.refunds.is_empty());
    assert_eq!((counts(&order).exchanged, counts(&order).with_buyer(), counts(&order).kept()), (2, 1, 3));
    assert_eq!(held_stock(&order).gone, shelves(1, 0));
}

#[test]
fn a_unit_gets_its_money_or_a_replacement_and_never_both() {
    let refunded = after(&mugs(Completed), [refund_amount(2800)]);
    let plain_return = after(&mugs(Completed), [request_return(1), approve_return()]);
    for (name, order, action, expected) in [
        ("again", exchanged(2), receive_exchange(), Repeat),
        ("for money after all", exchanged(2), receive_return(true), ILLEGAL),
        ("all the money", exchanged(2), refund_amount(2800), EXCEEDS_PAID),
        ("some money", exchanged(2), refund_amount(800), Changed(Completed)),
        ("a refund", exchanged(2), refund_mugs(2), EXCEEDS_PAID),
        ("another return", exchanged(2), request_return_as(ReturnId::generate(), 2), EXCEEDS_PAID),
        ("refunded before", refunded, request_exchange(1), EXCEEDS_PAID),
        ("refunded meanwhile", after(&awaiting(1), [refund_amount(2800)]), receive_exchange(), EXCEEDS_PAID),
        ("not an exchange", plain_return, receive_exchange(), INVALID),
    ] {
        assert_eq!(outcome(&order, action), expected, "{name}");
    }
}

#[test]
fn an_exchange_can_be_refunded_instead() {
    let order = after(&awaiting(2), [receive_return(true)]);
    assert_eq!((last_refunded(&order), counts(&order).exchanged, counts(&order).refunded), (1333, 0, 2));
    assert!(order.returns[0].replacement_lines().is_empty());
}

#[test]
fn undoing_refunds_no_more_units_than_were_replaced_and_moves_no_stock() {
    let mut order = exchanged(3);
    let stock = held_stock(&order);
    for (cups, amount, still_exchanged, total) in [(1, 666, 2, 666), (5, 2134, 0, 2800)] {
        order = after(&order, [undo_exchange(cups)]);
        assert_eq!((last_refunded(&order), counts(&order).exchanged), (amount, still_exchanged));
        assert_eq!((order.returns[0].refund_amount, &held_stock(&order)), (money(total), &stock));
    }
    assert!(order.reward_forfeited);
    assert_eq!(outcome(&order, undo_exchange(1)), Repeat);
}

#[test]
fn units_that_a_replacement_gives_up_are_undone_on_the_first_order() {
    let replaces = Replaces { order_sn: OrderSn::generate(), return_id: return_id() };
    let replacement = Order { replaces: Some(replaces.clone()), ..free_mugs(PendingShipment) };
    for (history, action, expected) in [
        (Vec::new(), ship("SF1"), None),
        (Vec::new(), refund_mugs(1), Some(1)),
        (Vec::new(), refund_close(), Some(2)),
        (vec![refund_mugs(1)], refund_close(), Some(1)),
        (Vec::new(), cancel_mugs(1, 2), None),
        (vec![cancel_mugs(1, 2)], approve_cancellation(1), Some(2)),
        (vec![ship("SF1"), request_return(1), approve_return()], receive_return(true), Some(1)),
        (vec![ship("SF1"), request_exchange(1), approve_return()], receive_exchange(), None),
    ] {
        let follow_up = run(&after(&replacement, history), action.clone()).unwrap().follow_up;
        let found = follow_up.map(|follow_up| match follow_up.action {
            Action::UndoExchange(Undoing { id, replacements, .. }) => {
                (Replaces { order_sn: follow_up.sn, return_id: id }, replacements)
            }
            other => panic!("{other:?}"),
        });
        assert_eq!(found, expected.map(|quantity| (replaces.clone(), vec![units("mug", quantity)])), "{action:?}");
    }
    assert!(run(&free_mugs(PendingShipment), refund_mugs(1)).unwrap().follow_up.is_none());
}

#[test]
fn the_terms_on_which_a_replacement_is_taken_back_reach_the_first_order() {
    let replaces = Some(Replaces { order_sn: OrderSn::generate(), return_id: return_id() });
    let replacement = Order { replaces, ..brought_to(&placed(vec![line("cup", 3, 0)], 0), Shipped) };
    let returning =
        after(&replacement, [request_return_of(return_id(), vec![returned("cup", 3, None)]), approve_return()]);
    let note = Some("worn".parse().unwrap());
    let reception = Reception { refund_shipping: Some(false), note: note.clone(), ..restocked() };
    let follow_up = run(&returning, receive(reception)).unwrap().follow_up.unwrap();
    let first = after(&exchanged(3), [follow_up.action]);
    assert_eq!((last_refunded(&first), &last_refund(&first).note), (2000, &note));
}

#[test]
fn a_return_or_cancellation_leaves_the_money_that_pays_for_a_replacement() {
    let id = ReturnId::generate();
    let returned = vec![
        ship("SF2"),
        request_return_as(id.clone(), 1),
        Action::ApproveReturn { id: id.clone(), message: None, return_address: None },
        Action::ReceiveReturn { id, reception: restocked() },
    ];
    let paid = brought_to(&placed(vec![line("mug", 2, 1000)], 0), PendingShipment);
    let history = [send_mugs("SF1", 1), request_exchange(1), approve_return(), receive_exchange(), refund_amount(700)];
    for steps in [returned, vec![cancel_mugs(1, 1), approve_cancellation(1)]] {
        let order = after(&after(&paid, history.clone()), steps);
        assert_eq!((last_refunded(&order), order.status), (300, Shipped));
        let undone = after(&order, [undo_exchange(1)]);
        assert_eq!((last_refunded(&undone), undone.status), (1000, Closed));
    }
}

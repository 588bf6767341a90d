//! What really comes back in a return, and what is paid for it.

use super::*;

/// The completed order of [`mugs`], with an approved return.
fn awaiting(quantity: i64) -> Order {
    after(&mugs(Completed), [request_return(quantity), approve_return()])
}

fn only(lines: Vec<ReceivedLine>) -> Reception {
    Reception { lines: Some(lines), ..Reception::default() }
}

#[test]
fn only_the_units_that_came_are_refunded_and_each_is_restocked_or_not() {
    let mug = |quantity, restock| came("mug", quantity, restock);
    // The figures are the refund, the units restocked, and those that the buyer still has.
    for (reception, expected) in [
        (restocked(), Ok([1333, 2, 1])),
        (only(vec![mug(1, Some(true))]), Ok([666, 1, 2])),
        (only(vec![mug(1, Some(true)), mug(1, Some(false))]), Ok([1333, 1, 1])),
        (Reception { restock: Some(true), ..only(vec![mug(1, None), mug(1, Some(false))]) }, Ok([1333, 1, 1])),
        (only(vec![mug(2, Some(true)), mug(1, Some(false))]), Err(Code::RefundExceedsPaid)),
        (only(vec![came("tea", 1, Some(true))]), Err(Code::UnknownSku)),
        (only(vec![mug(1, None)]), Err(Code::InvalidRequest)),
        (only(Vec::new()), Err(Code::InvalidRequest)),
        (Reception::default(), Err(Code::InvalidRequest)),
    ] {
        let found = run(&awaiting(2), receive(reception.clone())).map(|decision| decision.order);
        let found = found.map(|order| [last_refunded(&order), counts(&order).restocked, counts(&order).with_buyer()]);
        assert_eq!(found.map_err(|refusal| refusal.code), expected, "{reception:?}");
    }
}

#[test]
fn units_are_restocked_at_the_named_location_or_else_where_they_left_from() {
    let order = after(&mugs_at(0, 2, 0), [ship("SF1"), request_return(1), approve_return()]);
    for (at, gone) in [(None, shelves(0, 1)), (Some("north"), shelves(0, 1)), (Some("main"), shelves(-1, 2))] {
        let received = after(&order, [receive(Reception { location: at.map(location), ..restocked() })]);
        assert_eq!(held_stock(&received).gone, gone, "{at:?}");
    }
}

#[test]
fn the_fee_goes_back_with_the_last_of_the_goods_unless_staff_keep_it() {
    let last_two = after(&mugs(Completed), [refund_mugs(1), request_return(2), approve_return()]);
    for (name, order, lines, refund_shipping, expected) in [
        ("all", awaiting(3), None, None, Ok(2800)),
        ("all", awaiting(3), None, Some(true), Ok(2800)),
        ("all", awaiting(3), None, Some(false), Ok(2000)),
        ("the last two", last_two, None, None, Ok(2134)),
        ("two", awaiting(2), None, None, Ok(1333)),
        ("two", awaiting(2), None, Some(true), Err(Code::InvalidRequest)),
        ("two came of three", awaiting(3), Some(vec![came("mug", 2, None)]), None, Ok(1333)),
        ("fee refunded before", after(&awaiting(3), [refund_amount(800)]), None, None, Ok(2000)),
    ] {
        let found = run(&order, receive(Reception { lines, refund_shipping, ..restocked() }));
        let found = found.map(|decision| last_refunded(&decision.order)).map_err(|refusal| refusal.code);
        assert_eq!(found, expected, "{name}, {refund_shipping:?}");
    }
    assert_eq!([2, 3].map(|quantity| awaiting(quantity).returns[0].refund_amount), [1333, 2800].map(money));
}

#[test]
fn receiving_again_is_a_repeat_only_if_it_says_the_same() {
    let order = after(&awaiting(2), [receive(restocked())]);
    for (reception, expected) in [
        (restocked(), Repeat),
        (only(vec![came("mug", 2, Some(true))]), Repeat),
        (only(vec![came("mug", 1, Some(true))]), ILLEGAL),
        (Reception { location: Some(location("north")), ..restocked() }, ILLEGAL),
        (Reception { refund_shipping: Some(false), ..restocked() }, ILLEGAL),
        (Reception { message: Some("Thanks".parse().unwrap()), ..restocked() }, ILLEGAL),
        (Reception { replacement_sn: Some(OrderSn::generate()), ..restocked() }, ILLEGAL),
    ] {
        assert_eq!(outcome(&order, receive(reception.clone())), expected, "{reception:?}");
    }
}

#[test]
fn goods_that_come_back_to_a_closed_order_are_restocked_for_nothing() {
    let order = after(&mugs(Shipped), [request_return(2), approve_return(), refund_amount(2800), receive(restocked())]);
    assert_eq!((order.status, last_refunded(&order), held_stock(&order).gone), (Closed, 0, shelves(1, 0)));
}

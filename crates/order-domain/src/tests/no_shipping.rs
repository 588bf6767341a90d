//! Goods that need no shipping, alone and beside others.

use super::*;

fn ebook() -> QuotedLine {
    QuotedLine { needs_no_shipping: true, ..line("ebook", 1, 500) }
}

/// An e-book at 500 and a mug at 1000, with 800 for shipping.
fn mixed(status: OrderStatus) -> Order {
    brought_to(&placed(vec![ebook(), line("mug", 1, 1000)], 800), status)
}

#[test]
fn paying_ships_an_order_that_has_nothing_else() {
    let unpaid = placed(vec![ebook()], 0);
    assert_eq!((counts(&unpaid).shipped, held_stock(&unpaid).on_shelf), (0, shelves(1, 0)));
    let decision = run(&unpaid, pay(&unpaid)).unwrap();
    assert_eq!(event_names(&decision), ["order.paid", "order.shipped"]);
    let order = decision.order;
    assert_eq!((order.status, order.due_at, order.has_parcels()), (Shipped, Some(now() + DAY * 10), false));
    assert_eq!(held_stock(&order), LineStock { gone: shelves(1, 0), ..LineStock::default() });
    assert_eq!([ship("SF1"), correct("SF1")].map(|action| outcome(&order, action)), [ILLEGAL; 2]);
}

#[test]
fn they_are_never_picked_or_put_in_a_parcel() {
    for status in [PendingPayment, PendingShipment] {
        assert_eq!(mixed(status).pickable(), [shelves(0, 0), shelves(1, 0)]);
    }
    assert_eq!(LineUnits::by_sku(&mixed(Shipped).parcels[0].lines), [units("mug", 1)]);
}

#[test]
fn they_count_as_sent_once_paid() {
    let ebooks = vec![units("ebook", 1)];
    for (action, expected) in [
        (Action::AddParcel(parcel_of("SF1", ebooks.clone())), ILLEGAL),
        (request_cancellation(1, Some(ebooks)), ILLEGAL),
        (request_return_of(return_id(), vec![returned("ebook", 1, None)]), Changed(PendingShipment)),
        (request_return(1), EXCEEDS_PAID),
    ] {
        assert_eq!(outcome(&mixed(PendingShipment), action.clone()), expected, "{action:?}");
    }
}

#[test]
fn the_fee_goes_back_with_the_goods_that_it_was_for() {
    for (status, history, amount, end) in [
        (PendingShipment, vec![refund_mugs(1)], 1800, Shipped),
        (PendingShipment, vec![refund_lines(vec![units("ebook", 1)], true)], 500, PendingShipment),
        (PendingShipment, vec![refund_mugs(1), refund_lines(vec![units("ebook", 1)], true)], 500, Closed),
        (Completed, vec![request_return(1), approve_return(), receive_return(true)], 1800, Completed),
    ] {
        let order = after(&mixed(status), history);
        assert_eq!((last_refunded(&order), order.status), (amount, end));
    }
}

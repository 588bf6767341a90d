//! Money that arrives pays its order or is refunded whole.

use super::*;

fn check_is_refunded(order: &Order, received: Receipt, reason: RefundReason) {
    let decision = run(order, Action::ReceiveMoney(received.clone())).unwrap();
    assert_eq!(event_names(&decision), ["refund.created"]);

    let refund = last_refund(&decision.order);
    assert_eq!((refund.reason, refund.status), (reason, RefundStatus::Pending), "{:?}", order.status);
    assert_eq!((refund.amount, &refund.currency), (received.amount, &received.currency));
    assert_eq!(refund.receipt_id.as_ref(), Some(&received.id));
    assert_eq!(refund.payment_id.as_ref(), Some(&received.payment_id));
    assert_eq!(refund.channel.as_deref(), Some("sandbox"));

    // Nothing else about the order changes.
    let mut expected = order.clone();
    expected.ledger.receipts.push(Receipt { committed: received.amount, ..received });
    expected.ledger.refunds.push(refund.clone());
    assert_eq!(decision.order, expected);
}

#[test]
fn the_right_amount_pays_an_unpaid_order() {
    let order = mugs(PendingPayment);
    let received = receipt(&order, 2800);
    let paid = after(&order, [Action::ReceiveMoney(received.clone())]);
    assert_eq!((paid.status, paid.paid_at), (PendingShipment, Some(now())));
    assert_eq!(paid.payment_channel.as_deref(), Some("sandbox"));
    assert_eq!(paid.ledger.paying_receipt(), Some(&received));
    assert_eq!(paid.ledger.refundable(), money(2800));
    assert!(paid.ledger.refunds.is_empty());
}

#[test]
fn money_that_cannot_pay_the_order_goes_back() {
    for (status, amount, reason) in [
        (PendingPayment, 2799, RefundReason::AmountMismatch),
        (PendingPayment, 2801, RefundReason::AmountMismatch),
        (PendingShipment, 2799, RefundReason::AmountMismatch),
        (Closed, 2799, RefundReason::AmountMismatch),
        (Closed, 2800, RefundReason::OrderClosed),
        (PendingShipment, 2800, RefundReason::DuplicatePayment),
        (Shipped, 2800, RefundReason::DuplicatePayment),
        (Completed, 2800, RefundReason::DuplicatePayment),
    ] {
        let order = mugs(status);
        check_is_refunded(&order, receipt(&order, amount), reason);
    }
}

#[test]
fn another_currency_goes_back_in_that_currency() {
    let order = mugs(PendingPayment);
    let dollars = Receipt { currency: "USD".parse().unwrap(), ..receipt(&order, 2800) };
    check_is_refunded(&order, dollars, RefundReason::AmountMismatch);
}

#[test]
fn second_money_on_one_payment_goes_back_and_a_new_payment_still_pays() {
    let order = mugs(PendingPayment);
    let first = receipt(&order, 100);
    let second = Receipt { payment_id: first.payment_id.clone(), ..receipt(&order, 2800) };
    let order = after(&order, [Action::ReceiveMoney(first)]);
    check_is_refunded(&order, second, RefundReason::DuplicatePayment);
    assert_eq!(outcome(&order, pay(&order)), Changed(PendingShipment));
}

#[test]
fn the_refund_of_a_duplicate_is_not_counted_as_the_orders() {
    let order = mugs(PendingShipment);
    let order = after(&order, [pay(&order)]);
    let order = after(&order, [report(&last_refund(&order).id, 0, RefundOutcome::Succeeded)]);
    assert_eq!((order.ledger.refunded(), order.ledger.refundable()), (Money::ZERO, money(2800)));
}

#[test]
fn an_order_with_a_price_is_not_paid_by_nothing() {
    assert_eq!(outcome(&mugs(PendingPayment), Action::PayNothing), Refused(Code::InvalidRequest));
}

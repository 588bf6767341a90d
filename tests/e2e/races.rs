//! Requests that reach one order at once. Each race is forced with row locks, not left to timing.

use crate::support::*;

async fn unpaid() -> (TestShop, Value, Value) {
    let shop = shop().await;
    shop.sku("mug", 5000, 10).await;
    let order = shop.place(&[("mug", 1)]).await;
    let notice = paid_notice(&shop.start_payment(&order).await);
    (shop, order, notice)
}

#[tokio::test]
async fn pay_beats_cancel() {
    let (shop, order, notice) = unpaid().await;
    let (paid, cancelled) = shop.race(&order, shop.callback(&notice), shop.cancel(&order)).await;
    paid.is(200);
    cancelled.refused(409, "illegal_transition");
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay"]));
    assert_eq!(shop.list(&order, "refunds").await, json!([]));
    shop.until_stock("mug", [9, 0, 1]).await;
    shop.assert_balanced().await;
}

#[tokio::test]
async fn cancel_beats_pay_and_the_money_goes_back() {
    let (shop, order, notice) = unpaid().await;
    let (cancelled, paid) = shop.race(&order, shop.cancel(&order), shop.callback(&notice)).await;
    assert_eq!(cancelled.is(200)["changed"], true);
    paid.is(200);
    assert_eq!(shop.events_of(&order).await, json!(["place", "cancel"]));
    shop.until_refunded(&order, &[(5000, "order_closed")]).await;
    assert_eq!(shop.stock("mug").await, [10, 0, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn eight_cancels_make_one_change_and_one_release() {
    let (shop, order, _) = unpaid().await;
    let subscriber = shop.subscribe("order.closed").await;
    shop.place(&[("mug", 3)]).await;
    let replies = shop.hold_order(&order).await.open_for(8, join_all((0..8).map(|_| shop.cancel(&order)))).await;
    let bodies: Vec<_> = replies.into_iter().map(|reply| reply.is(200)).collect();
    assert_eq!(bodies.iter().filter(|body| body["changed"] == true).count(), 1);
    assert!(bodies.iter().all(|body| body["order"]["version"] == 1 && body["order"]["close_reason"] == "cancel"));
    shop.until_relayed().await;
    assert_eq!(subscriber.drain().await.len(), 1);
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [7, 3, 0]);
}

#[tokio::test]
async fn of_two_payments_for_one_order_one_pays_and_one_is_refunded() {
    let (shop, order, first) = unpaid().await;
    let second = paid_notice(&shop.start_payment(&order).await);
    let replies: [_; 2] = shop.race(&order, shop.callback(&first), shop.callback(&second)).await.into();
    assert_eq!(successes(&replies, &[]), 2);
    shop.until_refunded(&order, &[(5000, "duplicate_payment")]).await;
    assert_eq!(shop.list(&order, "refunds").await[0]["payment_id"], second["payment_id"]);
    let paid = shop.order(&order).await;
    assert_eq!(
        json!([paid["status"], paid["version"], paid["amounts"]["refunded"]]),
        json!(["pending_shipment", 1, 0])
    );
    shop.assert_balanced().await;
}

#[tokio::test]
async fn three_copies_of_a_callback_make_one_receipt_and_one_transition() {
    let (shop, order, notice) = unpaid().await;
    let others = async {
        let replies = join_all([shop.callback(&notice), shop.callback(&notice)]).await;
        assert_eq!(successes(&replies, &[]), 2);
        replies[0].clone()
    };
    shop.race(&order, shop.callback(&notice), others).await.0.is(200);
    assert_eq!(number(&shop.orders_db, "SELECT COUNT(*) FROM receipts").await, 1);
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay"]));
    assert_eq!(shop.list(&order, "refunds").await, json!([]));
}

#[tokio::test]
async fn an_address_edit_and_a_payment_both_land_in_either_order() {
    let (shop, order, notice) = unpaid().await;
    let moved = with(address(), json!({ "city": "杭州" }));
    let edit = async |order: &Value| shop.ann.put(&mine(order, "/address"), &moved).await;
    let (edited, paid) = shop.race(&order, edit(&order), shop.callback(&notice)).await;
    assert_eq!((edited.is(200)["version"].take(), paid.status), (json!(1), 200));
    assert_eq!(shop.events_of(&order).await, json!(["place", "change_address", "pay"]));

    let other = shop.place(&[("mug", 1)]).await;
    let notice = paid_notice(&shop.start_payment(&other).await);
    let (paid, edited) = shop.race(&other, shop.callback(&notice), edit(&other)).await;
    assert_eq!((edited.is(200)["version"].take(), paid.status), (json!(2), 200));
    for order in [&order, &other] {
        let now = shop.order(order).await;
        assert_eq!((&now["status"], &now["address"]), (&json!("pending_shipment"), &moved));
        assert_eq!(shop.list(order, "refunds").await, json!([]));
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn an_address_edit_that_loses_to_shipping_is_refused() {
    let (shop, order, notice) = unpaid().await;
    shop.callback(&notice).await.is(200);
    let (ship, edit, moved) =
        (theirs(&order, "/ship"), mine(&order, "/address"), with(address(), json!({ "city": "杭州" })));
    let (shipped, edited) = shop.race(&order, shop.admin.post(&ship, &parcel()), shop.ann.put(&edit, &moved)).await;
    shipped.is(200);
    edited.refused(409, "illegal_transition");
    assert_eq!(shop.order(&order).await["address"], address());
}

#[tokio::test]
async fn shipping_and_refund_close_exclude_each_other() {
    let (shop, order, notice) = unpaid().await;
    shop.callback(&notice).await.is(200);
    let ship = async |order: &Value| shop.admin.post(&theirs(order, "/ship"), &parcel()).await;
    let close = async |order: &Value| shop.admin.act(&theirs(order, "/refund-close")).await;
    shop.race(&order, ship(&order), close(&order)).await.1.refused(409, "illegal_transition");
    assert_eq!(shop.list(&order, "refunds").await, json!([]));

    let other = shop.paid(&[("mug", 1)]).await;
    shop.race(&other, close(&other), ship(&other)).await.1.refused(409, "illegal_transition");
    shop.until_refunded(&other, &[(5000, "requested")]).await;
    shop.until_stock("mug", [9, 0, 1]).await;
    shop.assert_balanced().await;
}

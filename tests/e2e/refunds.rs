//! Refunds by amount and by lines: never past what was received or bought.

use crate::support::*;

fn lines(sku: &str, quantity: i64, restock: bool) -> Value {
    json!({ "lines": units(sku, quantity), "restock": restock })
}

#[tokio::test]
async fn refunds_are_capped_by_their_running_total_and_the_last_one_closes_the_order() {
    let shop = shop().await;
    shop.sku("mug", 10_000, 1).await;
    let order = shop.place(&[("mug", 1)]).await;
    shop.refund(&order, json!({ "amount": 1 })).await.refused(409, "illegal_transition");
    shop.pay(&order).await;
    for bad in [
        json!({}),
        json!({ "amount": 0 }),
        json!({ "lines": units("mug", 1) }),
        with(lines("mug", 1, true), json!({ "amount": 1 })),
    ] {
        shop.refund(&order, bad).await.refused(400, "invalid_request");
    }
    let send =
        async |amount: i64| shop.admin.post_keyed(&theirs(&order, "/refunds"), "k", &json!({ "amount": amount })).await;
    let copies: Value = join_all((0..4).map(|_| send(9900))).await.into_iter().map(|reply| reply.is(201)).collect();
    assert_eq!(column(&copies, "id"), json!(vec![&copies[0]["id"]; 4]));
    send(100).await.refused(422, "idempotency_key_reused");
    shop.refund(&order, json!({ "amount": 200 })).await.refused(409, "refund_exceeds_paid");
    assert_eq!(shop.order(&order).await["status"], "pending_shipment");

    shop.refund(&order, json!({ "amount": 100 })).await.is(201);
    shop.until_refunded(&order, &[(9900, "requested"), (100, "requested")]).await;
    assert_eq!(
        (shop.order(&order).await["close_reason"].take(), shop.stock("mug").await),
        (json!("refund_close"), [1, 0, 0])
    );
    shop.assert_balanced().await;
}

#[tokio::test]
async fn eight_partial_refunds_racing_refund_close_give_back_exactly_what_was_paid() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let order = shop.paid(&[("mug", 10)]).await;
    let refund =
        |index| shop.refund(&order, if index % 2 == 0 { json!({ "amount": 1700 }) } else { lines("mug", 2, true) });
    let gate = shop.hold_order(&order).await;
    let close = async {
        gate.until_waiting(4).await;
        gate.open_for(9, shop.admin.act(&theirs(&order, "/refund-close"))).await
    };
    let (refunds, closed) = tokio::join!(join_all((0..8).map(refund)), close);
    assert!((1..=5).contains(&successes(&refunds, &["refund_exceeds_paid"])));
    assert_eq!(closed.is(200)["order"]["status"], "closed");
    until(10_000, async || shop.order(&order).await["amounts"]["refunded"].take()).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [10, 0, 0]);
}

#[tokio::test]
async fn a_restocked_line_is_not_given_back_again_by_refund_close() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let order = shop.paid(&[("mug", 1)]).await;
    shop.refund(&order, lines("mug", 1, true)).await.is(201);
    assert_eq!(shop.admin.act(&theirs(&order, "/refund-close")).await.is(200)["changed"], false);
    shop.until_refunded(&order, &[(1000, "requested")]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [100, 0, 0]);
}

#[tokio::test]
async fn units_refunded_without_restock_stay_sold_when_the_order_closes() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let order = shop.paid(&[("mug", 5)]).await;
    shop.refund(&order, lines("mug", 2, false)).await.is(201);
    shop.refund(&order, lines("mug", 4, true)).await.refused(409, "refund_exceeds_paid");
    shop.refund(&order, lines("tea", 1, true)).await.refused(422, "unknown_sku");
    assert_eq!(shop.order(&order).await["lines"][0]["refunded_quantity"], 2);
    assert_eq!(shop.admin.get("/v1/admin/skus/mug").await.is(200)["unshipped"], 3);
    shop.admin.act(&theirs(&order, "/refund-close")).await.is(200);
    shop.until_refunded(&order, &[(2000, "requested"), (3000, "requested")]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [8, 0, 2]);
}

#[tokio::test]
async fn unit_by_unit_refunds_come_to_what_was_paid_with_shipping_only_if_nothing_was_shipped() {
    let shop = shop().await;
    shop.sku("mug", 1000, 6).await;
    shop.coupon(json!({ "code": "C", "amount_off": 1000 })).await;
    shop.admin.put("/v1/admin/shipping-rates", &json!({ "rates": [{ "fee": 800 }] })).await.is(200);
    for (is_shipped, last, status) in [(false, 667 + 800, "closed"), (true, 667, "shipped")] {
        let order = shop.try_place(&[("mug", 3)], json!({ "coupon": "C" })).await.is(201);
        shop.pay(&order).await;
        if is_shipped {
            shop.ship(&order).await;
        }
        for amount in [666, 667, last] {
            assert_eq!(shop.refund(&order, lines("mug", 1, true)).await.is(201)["amount"], amount);
        }
        assert_eq!(shop.order(&order).await["status"], status);
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn lines_of_an_order_that_cost_nothing_can_be_refunded() {
    let shop = shop().await;
    shop.sku("mug", 100, 2).await;
    shop.grant_points(200).await;
    let order = shop.try_place(&[("mug", 2)], json!({ "points": 200 })).await.is(201);
    shop.refund(&order, json!({ "amount": 1 })).await.refused(409, "refund_exceeds_paid");
    let refund = shop.refund(&order, lines("mug", 1, true)).await.is(201);
    assert_eq!(json!([refund["amount"], refund["status"], refund["payment_id"]]), json!([0, "succeeded", null]));
    assert_eq!(
        (shop.order(&order).await["status"].take(), shop.points().await),
        (json!("pending_shipment"), json!(100))
    );
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_restock_event_that_overtakes_its_orders_pay_is_applied_once() {
    let mut shop = shop().await;
    let broker = shop.subscribe("none").await;
    shop.sku("mug", 1000, 10).await;
    shop.sku("tea", 1000, 1).await;
    let (order, marker) = (shop.place(&[("mug", 3)]).await, shop.place(&[("tea", 1)]).await);
    shop.stack.replica(Service::Inventory).kill().await;
    shop.pay(&order).await;
    shop.refund(&order, lines("mug", 1, true)).await.is(201);
    shop.until_relayed().await;
    let [paid, restocked] = broker.steal("inventory").await.try_into().unwrap();
    assert_eq!(json!([paid["type"], restocked["type"]]), json!(["order.paid", "order.lines_refunded"]));

    shop.revive().await;
    broker.publish("order.lines_refunded", &restocked.to_string()).await;
    shop.until_stock("mug", [8, 0, 2]).await;
    for stale in [&paid, &restocked, &paid] {
        broker.publish(text(stale, "type"), &stale.to_string()).await;
    }
    // The queue keeps its order, so once this later event has landed the stale ones have been handled.
    shop.pay(&marker).await;
    shop.until_stock("tea", [0, 0, 1]).await;
    assert_eq!(shop.stock("mug").await, [8, 0, 2]);
    shop.assert_balanced().await;
}

//! Returns for other goods of the same price.

use super::*;

/// Three mugs that have been delivered, in a shop with `cups` cups at the same price and a shipping fee of 800.
async fn delivered_mugs(cups: i64) -> (TestShop, Value) {
    let shop = two_warehouses().await;
    shop.sku("cup", 1000, cups).await;
    shop.shipping_rates(json!([{ "fee": 800 }])).await.is(200);
    let order = shop.paid(&[("mug", 3)]).await;
    shop.deliver(&order).await;
    (shop, order)
}

fn mugs_for(sku: &str, quantity: i64) -> Value {
    json!([{ "sku": "mug", "quantity": quantity, "exchange_for": sku }])
}

async fn receive(shop: &TestShop, subject: &Value) -> Reply {
    shop.decide_return(subject, "receive", json!({ "restock": true })).await
}

async fn replacement_of(shop: &TestShop, received: &Value) -> Value {
    shop.order(&json!({ "sn": received["return"]["replacement_sn"] })).await
}

#[tokio::test]
async fn an_exchange_makes_one_linked_order_and_moves_no_money() {
    let (shop, order) = delivered_mugs(5).await;
    shop.ask_to_return(&order, mugs_for("tea", 1)).await.refused(409, "price_changed");
    shop.ask_to_return(&order, mugs_for("nothing", 1)).await.refused(422, "unknown_sku");
    let mixed = json!([mugs_for("cup", 1)[0], units("mug", 1)[0]]);
    assert_invalid(shop.ask_to_return(&order, mixed).await, "exchange_for");
    let subject = shop.expect_return(&order, mugs_for("cup", 2)).await;
    assert_eq!(
        fields(&subject, &["exchanges", "refund_amount"]),
        json!([[{ "line_id": 0, "exchange_for": "cup" }], 0])
    );
    assert_eq!(shop.stock("cup").await, [5, 0, 0]);

    let twice = join_all((0..2).map(|_| receive(&shop, &subject)));
    let mut replies = shop.hold_order(&order).await.open_for(2, twice).await;
    replies.push(receive(&shop, &subject).await);
    let answers: Vec<_> = replies.into_iter().map(|reply| reply.is(200)).collect();
    assert_eq!(answers.iter().filter(|answer| answer["changed"] == true).count(), 1);
    let replacement = replacement_of(&shop, &answers[0]).await;
    assert!(answers.iter().all(|answer| answer["return"]["replacement_sn"] == replacement["sn"]));
    assert_eq!(
        fields(&replacement, &["status", "member_id", "replaces", "address"]),
        json!(["pending_shipment", "ann", order["sn"], address()])
    );
    assert_eq!(table(&replacement["lines"], &["sku", "quantity"]), json!([["cup", 2]]));
    assert_eq!(fields(&replacement["amounts"], &["shipping", "payable"]), json!([0, 0]));
    assert_eq!(column(&shop.picks("").await, "sn"), json!([replacement["sn"]]));

    shop.deliver(&replacement).await;
    assert_eq!(shop.list(&order, "refunds").await, json!([]));
    assert_eq!(shop.quantities(&order, "returnable").await, json!([1]));
    shop.refund_units(&order, "mug", 2).await.refused(409, "refund_exceeds_paid");
    shop.assert_balanced().await;
    assert_eq!([shop.stock("mug").await, shop.stock("cup").await], [[9, 0, 1], [3, 0, 2]]);
}

#[tokio::test]
async fn an_exchange_for_goods_that_are_sold_out_waits_or_is_refunded_instead() {
    let (shop, order) = delivered_mugs(0).await;
    let (patient, impatient) =
        (shop.expect_return(&order, mugs_for("cup", 2)).await, shop.expect_return(&order, mugs_for("cup", 1)).await);
    receive(&shop, &patient).await.refused(409, "out_of_stock");
    assert_eq!(column(&shop.list(&order, "returns").await, "status"), json!(["approved", "approved"]));
    assert_eq!(shop.stock("mug").await, [7, 0, 3]);

    let instead = json!({ "restock": true, "refund_instead": true });
    let refunded = shop.decide_return(&impatient, "receive", instead.clone()).await.is(200);
    assert_eq!(fields(&refunded["return"], &["refund_amount", "replacement_sn"]), json!([1000, null]));
    receive(&shop, &impatient).await.refused(409, "illegal_transition");

    // Only one of the two mugs comes, so one cup is enough.
    shop.adjust("cup", "north", 1).await.is(200);
    let one_came = json!({ "restock": false, "lines": units("mug", 1) });
    let replacement = replacement_of(&shop, &shop.decide_return(&patient, "receive", one_came).await.is(200)).await;
    assert_eq!(table(&replacement["lines"], &["sku", "quantity"]), json!([["cup", 1]]));
    shop.decide_return(&patient, "receive", instead).await.refused(409, "illegal_transition");
    shop.until_refunded(&order, &[(1000, "return")]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [8, 0, 2]);
    assert_eq!(shop.shelves("cup").await, json!({ "north": [0, 0, 1] }));
}

#[tokio::test]
async fn undoing_a_replacement_refunds_the_first_order() {
    let (shop, order) = delivered_mugs(5).await;
    let subject = shop.expect_return(&order, mugs_for("cup", 3)).await;
    let replacement = replacement_of(&shop, &receive(&shop, &subject).await.is(200)).await;

    assert_eq!(shop.refund_units(&replacement, "cup", 1).await.is(201)["amount"], 0);
    shop.until_refunded(&order, &[(1000, "return")]).await;
    let cancellation = shop.ask_to_cancel(&replacement, json!({ "lines": units("cup", 1) })).await.is(201);
    shop.decide_cancellation(&cancellation, "approve", json!({})).await.is(200);
    shop.until_refunded(&order, &[(1000, "return"); 2]).await;

    shop.ship(&replacement).await;
    receive(&shop, &shop.expect_return(&replacement, units("cup", 1)).await).await.is(200);
    shop.until_refunded(&order, &[(1000, "return"), (1000, "return"), (1800, "return")]).await;
    assert_eq!(shop.list(&order, "returns").await[0]["refund_amount"], 3800);
    assert_eq!(shop.order(&replacement).await["status"], "closed");
    shop.assert_balanced().await;
    assert_eq!([shop.stock("mug").await, shop.stock("cup").await], [[10, 0, 0], [5, 0, 0]]);
}

#[tokio::test]
async fn an_order_without_an_address_cannot_ask_for_goods_that_need_one() {
    let shop = two_warehouses().await;
    shop.sku_with("ebook", 1000, 5, json!({ "requires_shipping": false })).await;
    let order = shop.ann.post("/v1/orders", &json!({ "lines": units("ebook", 1) })).await.is(201);
    shop.pay(&order).await;
    let wanted = json!([{ "sku": "ebook", "quantity": 1, "exchange_for": "mug" }]);
    assert_invalid(shop.ask_to_return(&order, wanted).await, "no address");
}

//! What a refund does to its order, and to the rewards and limits that the purchase touched.

use crate::support::*;

/// Sells mugs at 1000, which earn 250 each, with a shipping fee of 800.
async fn mug_shop() -> TestShop {
    let shop = shop().await;
    shop.sku_with("mug", 1000, 10, json!({ "reward_points": 250 })).await;
    shop.shipping_rates(json!([{ "country": "CN", "fee": 800 }])).await.is(200);
    shop
}

async fn completed(shop: &TestShop) -> Value {
    let order = shop.paid(&[("mug", 2)]).await;
    shop.deliver(&order).await;
    shop.assert_balanced().await;
    order
}

#[tokio::test]
async fn a_reward_is_taken_back_once_all_the_money_has_been_refunded() {
    let shop = mug_shop().await;
    let order = completed(&shop).await;
    shop.refund(&order, json!({ "amount": 300 })).await.is(201);
    shop.assert_balanced().await;
    assert_eq!(shop.points().await, 500);
    shop.refund(&order, json!({ "amount": 2500 })).await.is(201);
    shop.assert_balanced().await;
    assert_eq!(shop.points().await, 0);

    let order = completed(&shop).await;
    shop.refund(&order, json!({ "lines": units("mug", 1), "restock": true })).await.is(201);
    shop.refund(&order, json!({ "amount": 1800 })).await.is(201);
    shop.assert_balanced().await;
    assert_eq!(shop.points().await, 0);
}

#[tokio::test]
async fn a_reward_that_was_spent_is_owed_and_taken_from_the_next_credit() {
    let shop = mug_shop().await;
    let order = completed(&shop).await;
    let spender = shop.try_place(&[("mug", 1)], json!({ "points": 400 })).await.is(201);
    shop.refund(&order, json!({ "lines": units("mug", 2), "restock": true })).await.is(201);
    let account = async || shop.ann.get("/v1/me/points").await.is(200);
    shop.assert_balanced().await;
    shop.grant_points(150).await;
    assert_eq!(account().await, json!({ "balance": 0, "owed": 250 }));
    shop.cancel(&spender).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(account().await, json!({ "balance": 150, "owed": 0 }));
}

#[tokio::test]
async fn a_shipped_order_that_is_wholly_refunded_closes_and_earns_nothing() {
    let shop = mug_shop().await;
    for rest in [
        json!({ "amount": 2000 }),
        json!({ "lines": units("mug", 2), "restock": false }),
        json!({ "lines": units("mug", 2), "restock": true }),
    ] {
        let order = shop.paid(&[("mug", 2)]).await;
        shop.ship(&order).await;
        shop.refund(&order, json!({ "amount": 800 })).await.is(201);
        assert_eq!(shop.order(&order).await["status"], "shipped");
        shop.refund(&order, rest.clone()).await.is(201);
        let closed = shop.order(&order).await;
        assert_eq!(json!([closed["status"], closed["close_reason"]]), json!(["closed", "return_close"]), "{rest}");
        shop.ann.act(&mine(&order, "/confirm-receipt")).await.refused(409, "illegal_transition");
        shop.assert_balanced().await;
    }
    assert_eq!(shop.points().await, 0);
    assert_eq!(shop.stock("mug").await, [6, 0, 4], "only the units that were restocked are back on the shelf");

    let order = shop.paid(&[("mug", 1)]).await;
    shop.ship(&order).await;
    shop.refund(&order, json!({ "lines": units("mug", 1), "restock": false })).await.is(201);
    shop.refund(&order, json!({ "amount": 800 })).await.is(201);
    assert_eq!(shop.order(&order).await["close_reason"], "return_close", "the fee was the last of it");
}

#[tokio::test]
async fn refunding_the_fee_of_goods_that_no_money_bought_leaves_them_to_ship() {
    let shop = mug_shop().await;
    shop.grant_points(1000).await;
    shop.coupon(json!({ "code": "GIFT", "amount_off": 1000 })).await;
    for discount in [json!({ "points": 1000 }), json!({ "coupon": "GIFT" })] {
        let order = shop.try_place(&[("mug", 1)], discount).await.is(201);
        shop.pay(&order).await;
        shop.refund(&order, json!({ "amount": 800 })).await.is(201);
        assert_eq!(shop.order(&order).await["status"], "pending_shipment");
        shop.deliver(&order).await;
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_refunded_unit_counts_against_no_limit() {
    let shop = shop().await;
    shop.sku_with("mug", 1000, 10, json!({ "limit_per_member": 1 })).await;
    shop.sku("tea", 1000, 10).await;
    shop.sku("pen", 1000, 10).await;
    let sale = json!({ "price": 600, "starts_at": in_seconds(-5), "ends_at": in_seconds(900), "quantity": 1, "limit_per_member": 1 });
    shop.admin.put("/v1/admin/skus/tea/sale", &sale).await.is(200);
    let order = shop.paid(&[("mug", 1), ("tea", 1), ("pen", 1)]).await;
    for (sku, price) in [("mug", 1000), ("tea", 600)] {
        shop.refund(&order, json!({ "lines": units(sku, 1), "restock": true })).await.is(201);
        shop.assert_balanced().await;
        assert_eq!(shop.place(&[(sku, 1)]).await["amounts"]["payable"], price);
    }
    shop.try_place(&[("mug", 1)], json!({})).await.refused(409, "purchase_limit");
    shop.admin.act(&theirs(&order, "/refund-close")).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.admin.get("/v1/admin/skus/tea").await.is(200)["sale"]["taken"], 1, "a unit is freed only once");
}

#[tokio::test]
async fn catching_up_lists_an_order_whose_refund_has_succeeded() {
    let shop = mug_shop().await;
    let (order, closed) = (shop.paid(&[("mug", 1)]).await, shop.place(&[("mug", 1)]).await);
    let late_notice = paid_notice(&shop.start_payment(&closed).await);
    shop.cancel(&closed).await.is(200);

    // The worker takes up no refund that is not yet due.
    let hold_back = "CREATE TRIGGER hold_back BEFORE INSERT ON refunds FOR EACH ROW SET NEW.due_at = '2999-01-01'";
    execute(&shop.orders_db, hold_back).await;
    shop.refund(&order, json!({ "amount": 300 })).await.is(201);
    shop.callback(&late_notice).await.is(200);
    let mut last_seen = Vec::new();
    for order in [&order, &closed] {
        last_seen.push(time(&shop.order(order).await["updated_at"]));
    }
    execute(&shop.orders_db, "UPDATE refunds SET due_at = UTC_TIMESTAMP(3)").await;
    shop.until_refunded(&order, &[(300, "requested")]).await;
    shop.until_refunded(&closed, &[(1800, "order_closed")]).await;
    for (order, seen) in [&order, &closed].into_iter().zip(last_seen) {
        let since = (seen + chrono::Duration::milliseconds(1)).to_rfc3339();
        assert!(shop.search("updated_since", &since).await.as_array().unwrap().contains(&order["sn"]));
    }
}

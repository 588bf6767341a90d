//! Shipping methods, weight bands and pickup.

use super::*;

/// A mug weighs 400 g. Only `standard` goes abroad, and only `north` is a pickup.
async fn shop_with_methods() -> TestShop {
    let shop = two_warehouses().await;
    shop.patch_sku("mug", json!({ "grams": 400 })).await.is(200);
    let rates = json!([
        { "country": "CN", "max_grams": 800, "fee": 500 },
        { "country": "CN", "max_grams": 2000, "fee": 1800 },
        { "country": "JP", "max_grams": 800, "fee": 500 },
        { "country": "JP", "max_grams": 2000, "fee": 2500 },
        { "method": "express", "country": "CN", "max_grams": 3000, "fee": 1500, "currency": "CNY" },
        { "method": "collect", "pickup_at": "north", "fee": 0 },
    ]);
    shop.shipping_rates(rates).await.is(200);
    shop
}

fn by(method: &str) -> Value {
    json!({ "shipping_method": method })
}

#[tokio::test]
async fn a_quote_lists_the_methods_that_take_the_weight_and_an_order_gets_the_cheapest_delivery() {
    let shop = shop_with_methods().await;
    let quote = shop.ann.post("/v1/quotes", &cart(&[("mug", 1)])).await.is(200);
    assert_eq!(column(&quote["shipping_methods"], "method"), json!(["standard", "express"]), "north has no mugs yet");
    let pickups = shop.anyone.get("/v1/pickup-locations").await.is(200);
    assert_eq!(pickups["items"], json!([{ "code": "north", "name": "The north", "address": null }]));

    shop.transfer("mug", "main", "north", 6).await.is(200);
    for (mugs, chosen, offered) in [
        (2, json!(["standard", 500]), json!([["collect", 0], ["standard", 500], ["express", 1500]])),
        (3, json!(["express", 1500]), json!([["collect", 0], ["express", 1500], ["standard", 1800]])),
        (6, json!(["express", 1500]), json!([["collect", 0], ["express", 1500]])),
    ] {
        let quote = shop.ann.post("/v1/quotes", &cart(&[("mug", mugs)])).await.is(200);
        assert_eq!(table(&quote["shipping_methods"], &["method", "fee"]), offered);
        let order = shop.place(&[("mug", mugs)]).await;
        for priced in [&quote, &order] {
            assert_eq!(json!([priced["shipping_method"], priced["amounts"]["shipping"]]), chosen);
        }
        shop.cancel(&order).await.is(200);
        shop.until_stock("mug", [10, 0, 0]).await;
    }
    let nowhere = shop.ann.post("/v1/quotes", &json!({ "lines": units("mug", 1) })).await.is(200);
    assert_eq!(nowhere["shipping_methods"], json!([{ "method": "collect", "fee": 0, "pickup_at": "north" }]));
    assert_eq!(nowhere["includes_shipping"], false);

    for (mugs, more) in [(8, json!({})), (6, by("standard")), (1, by("drone"))] {
        shop.try_place(&[("mug", mugs)], more).await.refused(422, "undeliverable");
    }
    assert_eq!(shop.try_place(&[("mug", 1)], by("express")).await.is(201)["amounts"]["shipping"], 1500);

    let stored = shop.admin.get("/v1/admin/shipping-rates").await.is(200);
    for second in [
        json!({ "method": "collect", "pickup_at": "nowhere", "fee": 0 }),
        json!({ "max_grams": 500, "fee": 2 }),
        json!({ "method": "standard", "pickup_at": "north", "fee": 1 }),
        json!({ "fee": 1, "currency": "ABC" }),
    ] {
        assert_invalid(shop.shipping_rates(json!([{ "max_grams": 500, "fee": 1 }, second])).await, "rates[1]");
    }
    assert_eq!(shop.admin.get("/v1/admin/shipping-rates").await.is(200), stored);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_pickup_draws_only_on_its_location_and_needs_no_address_or_label() {
    let shop = shop_with_methods().await;
    let request = with(by("collect"), json!({ "lines": units("mug", 2) }));
    shop.ann.post("/v1/orders", &request).await.refused(409, "out_of_stock");
    shop.transfer("mug", "main", "north", 3).await.is(200);
    let order = shop.ann.post("/v1/orders", &request).await.is(201);
    assert_eq!(fields(&order, &["address", "shipping_method", "pickup_at"]), json!([null, "collect", "north"]));
    assert_eq!(shop.shelves("mug").await, json!({ "main": [7, 0, 0], "north": [1, 2, 0] }));

    shop.pay(&order).await;
    assert_eq!(table(&shop.picks("&location=north").await, &["sn", "pickup_at"]), json!([[order["sn"], "north"]]));
    let collected = shop.send(&order, json!({})).await.is(201);
    assert_eq!(fields(&collected, &["carrier", "tracking_number", "location"]), json!([null, null, "north"]));
    assert_eq!(fields(&shop.order(&order).await, &["status", "shipment"]), json!(["shipped", null]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_new_address_is_priced_by_the_orders_own_method_and_weight() {
    let shop = shop_with_methods().await;
    let (light, heavy) = (shop.paid(&[("mug", 2)]).await, shop.try_place(&[("mug", 3)], by("standard")).await.is(201));
    let express = shop.try_place(&[("mug", 1)], by("express")).await.is(201);
    shop.patch_sku("mug", json!({ "grams": 1 })).await.is(200);
    let abroad = with(address(), json!({ "country": "JP" }));
    shop.ann.put(&mine(&light, "/address"), &abroad).await.is(200);
    let dearer = shop.ann.put(&mine(&heavy, "/address"), &abroad).await;
    assert_eq!(dearer.body["shipping"], 2500);
    dearer.refused(409, "price_changed");
    shop.ann.put(&mine(&express, "/address"), &abroad).await.refused(422, "undeliverable");

    shop.send(&light, parcel_of(&[("mug", 1)], "A")).await.is(201);
    shop.ann.put(&mine(&light, "/address"), &address()).await.refused(409, "illegal_transition");
    assert_eq!(shop.admin.put(&theirs(&light, "/address"), &address()).await.is(200)["address"], address());
    shop.assert_balanced().await;
}

//! Goods that are not counted, and goods that are not shipped.

use super::*;

#[tokio::test]
async fn an_untracked_sku_sells_any_number_and_touches_no_count() {
    let shop = two_warehouses().await;
    let terms = json!({ "name": "Print", "price": 100 });
    shop.admin
        .put("/v1/admin/skus/print", &with(terms.clone(), json!({ "tracked": false, "grams": 20 })))
        .await
        .is(200);
    let kept = shop.admin.put("/v1/admin/skus/print", &terms).await.is(200);
    assert_eq!(
        fields(&kept, &["tracked", "grams", "requires_shipping", "backorder_limit"]),
        json!([false, 20, true, 0])
    );
    let listing = shop.anyone.get("/v1/skus/print").await.is(200);
    assert_eq!(fields(&listing, &["in_stock", "on_backorder"]), json!([true, false]));

    let order = shop.paid(&[("print", 5000), ("mug", 1)]).await;
    assert_eq!(table(&shop.picks("").await[0]["lines"], &["sku", "quantity"]), json!([["print", 5000], ["mug", 1]]));
    shop.send(&order, at("north", parcel_of(&[("print", 1000)], "A"))).await.is(201);
    shop.refund_units(&order, "print", 1000).await.is(201);
    shop.assert_balanced().await;
    assert_eq!(shop.stock("print").await, [0, 0, 0]);

    // An order keeps the terms that it was placed under.
    shop.patch_sku("print", json!({ "tracked": true })).await.is(200);
    shop.patch_sku("mug", json!({ "tracked": false })).await.is(200);
    shop.try_place(&[("print", 1)], json!({})).await.refused(409, "out_of_stock");
    shop.ship(&order).await;
    shop.assert_balanced().await;
    assert_eq!([shop.stock("print").await, shop.stock("mug").await], [[0, 0, 0], [9, 0, 1]]);
}

#[tokio::test]
async fn goods_that_need_no_shipping_need_no_address_and_are_sent_once_paid() {
    let shop = two_warehouses().await;
    shop.sku_with("licence", 3000, 5, json!({ "requires_shipping": false })).await;
    shop.shipping_rates(json!([{ "country": "CN", "fee": 800 }])).await.is(200);
    let request = json!({ "lines": units("licence", 2) });
    let quote = shop.ann.post("/v1/quotes", &request).await.is(200);
    assert_eq!(fields(&quote, &["includes_shipping", "shipping_method", "shipping_methods"]), json!([true, null, []]));
    let download = shop.ann.post("/v1/orders", &request).await.is(201);
    assert_eq!(fields(&download, &["address", "shipping_method"]), json!([null, null]));
    assert_eq!(fields(&download["amounts"], &["shipping", "payable"]), json!([0, 6000]));
    shop.pay(&download).await;
    assert_eq!(shop.events_of(&download).await, json!(["place", "pay", "ship"]));
    assert_eq!(shop.order(&download).await["shipments"], json!([]));
    shop.ann.act(&mine(&download, "/confirm-receipt")).await.is(200);

    let both = [("licence", 1), ("mug", 1)];
    assert_invalid(shop.ann.post("/v1/orders", &json!({ "lines": lines(&both) })).await, "address");
    let mixed = shop.paid(&both).await;
    assert_eq!(mixed["amounts"]["shipping"], 800);
    assert_eq!(shop.quantities(&mixed, "shipped").await, json!([1, 0]));
    let picks = shop.picks("").await;
    assert_eq!(column(&picks, "sn"), json!([mixed["sn"]]));
    assert_eq!(column(&picks[0]["lines"], "sku"), json!(["mug"]));
    shop.send(&mixed, parcel_of(&[("licence", 1)], "A")).await.refused(409, "illegal_transition");

    assert_eq!(shop.refund_units(&mixed, "mug", 1).await.is(201)["amount"], 1800, "no parcel will use the fee");
    assert_eq!(shop.order(&mixed).await["status"], "shipped");
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("licence").await, json!({ "main": [2, 0, 0] }));
    assert_eq!([shop.stock("licence").await, shop.stock("mug").await], [[2, 0, 3], [10, 0, 0]]);
}

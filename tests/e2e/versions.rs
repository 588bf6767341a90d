//! `expected_version`: a change is made only to the version that its author saw.

use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn every_change_to_an_order_takes_a_version() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let moved = with(address(), json!({ "line1": "新路 2 号" }));
    let relabelled = json!({ "carrier": "SF", "tracking_number": "SF200" });
    let (unpaid, paid, shipped) = (0, 1, 2);
    for (version, method, path, body) in [
        (unpaid, Method::POST, "orders/{}/cancel", json!({})),
        (unpaid, Method::POST, "admin/orders/{}/cancel", json!({})),
        (unpaid, Method::PUT, "orders/{}/address", moved.clone()),
        (paid, Method::PUT, "admin/orders/{}/address", moved),
        (paid, Method::POST, "admin/orders/{}/ship", parcel()),
        (paid, Method::POST, "admin/orders/{}/shipments", with(parcel(), json!({ "lines": units("mug", 1) }))),
        (paid, Method::POST, "admin/orders/{}/short-picks", json!({ "lines": units("mug", 1) })),
        (paid, Method::POST, "orders/{}/cancellations", json!({})),
        (paid, Method::POST, "admin/orders/{}/refund-close", json!({})),
        (paid, Method::POST, "admin/orders/{}/refunds", json!({ "amount": 300 })),
        (paid, Method::POST, "admin/orders/{}/refunds", json!({ "lines": units("mug", 1), "restock": true })),
        (shipped, Method::PUT, "admin/orders/{}/shipment", relabelled),
        (shipped, Method::POST, "orders/{}/confirm-receipt", json!({})),
    ] {
        let order = shop.place(&[("mug", 2)]).await;
        if version >= paid {
            shop.pay(&order).await;
        }
        if version >= shipped {
            shop.ship(&order).await;
        }
        let api = if path.starts_with("admin") { &shop.admin } else { &shop.ann };
        let url = format!("/v1/{}", path.replace("{}", text(&order, "sn")));
        let send = async |expected: i64| {
            let request = api.request(method.clone(), &url).header("idempotency-key", random_hex(8));
            Api::send(request.json(&with(body.clone(), json!({ "expected_version": expected })))).await
        };
        send(version + 1).await.refused(409, "version_conflict");
        assert_eq!(shop.order(&order).await["version"], version, "{path}");
        assert_eq!(successes(&[send(version).await], &[]), 1);
        assert_eq!(shop.order(&order).await["version"], version + 1, "{path}");
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_return_is_asked_for_and_received_at_a_version_of_its_order() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let order = shop.paid(&[("mug", 2)]).await;
    shop.deliver(&order).await;
    let stale = json!({ "lines": units("mug", 1), "reason": "", "expected_version": 2 });
    shop.ann.post(&mine(&order, "/returns"), &stale).await.refused(409, "version_conflict");
    let path = shop.approved_return(&order, units("mug", 1)).await + "/receive";
    shop.admin.post(&path, &json!({ "restock": true, "expected_version": 2 })).await.refused(409, "version_conflict");
    shop.admin.post(&path, &json!({ "restock": true, "expected_version": 3 })).await.is(200);
}

#[tokio::test]
async fn a_patch_changes_only_what_it_names_and_only_at_its_version() {
    let shop = shop().await;
    shop.sku_with("mug", 1000, 10, json!({ "reward_points": 5, "limit_per_member": 2 })).await;
    let patch =
        async |body: Value| Api::send(shop.admin.request(Method::PATCH, "/v1/admin/skus/mug").json(&body)).await;
    let terms = |sku: Value| json!([sku["price"], sku["reward_points"], sku["limit_per_member"], sku["version"]]);
    assert_eq!(terms(patch(json!({ "price": 900, "expected_version": 0 })).await.is(200)), json!([900, 5, 2, 1]));
    patch(json!({ "price": 800, "expected_version": 0 })).await.refused(409, "version_conflict");

    shop.place(&[("mug", 1)]).await;
    let lifted = patch(json!({ "limit_per_member": null, "expected_version": 1 })).await.is(200);
    assert_eq!(terms(lifted), json!([900, 5, null, 2]), "a sale is no change of terms");
    shop.import_skus("sku,name,price,stock\nmug,Mug,7.00,\n").await.is(200);
    patch(json!({ "price": 800, "expected_version": 2 })).await.refused(409, "version_conflict");
    let twin = json!({ "sku": "mug", "name": "Other", "price": 1 });
    shop.admin.post("/v1/admin/skus", &twin).await.refused(409, "already_exists");
}

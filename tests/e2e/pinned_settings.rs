//! Settings that give stored numbers their meaning.

use crate::services::refusal;
use crate::support::*;

async fn run(shop: &TestShop, service: Service, arguments: [&str; 2]) {
    shop.stack.run(service, &arguments).await.unwrap();
}

#[tokio::test]
async fn the_currency_changes_only_on_purpose_and_nothing_sells_until_staff_resume() {
    let mut shop = shop().await;
    shop.sku("mug", 1990, 10).await;
    let old = shop.paid(&[("mug", 1)]).await;
    shop.deliver(&old).await;
    shop.stack.stop().await;
    let said = refusal(shop.stack.plan.clone().set("ORDERLY_CURRENCY", "USD"), Service::Order).await;
    assert!(said.contains("CNY") && said.contains("orderly-order set-currency USD"), "{said}");

    run(&shop, Service::Order, ["set-currency", "USD"]).await;
    shop.stack.variables.insert("ORDERLY_CURRENCY".into(), "USD".into());
    shop.revive().await;
    shop.try_place(&[("mug", 1)], json!({})).await.refused(503, "unavailable");
    shop.admin.put("/v1/admin/pauses", &json!({ "placement": false, "timeouts": false })).await.is(200);
    assert_eq!(shop.place(&[("mug", 1)]).await["currency"], "USD");
    let request = json!({ "lines": units("mug", 1), "reason": "Chipped" });
    assert_eq!(shop.ann.post(&mine(&old, "/returns"), &request).await.is(201)["currency"], "CNY");
}

#[tokio::test]
async fn the_value_of_a_point_changes_only_on_purpose() {
    let mut shop = shop().await;
    shop.sku("mug", 1990, 10).await;
    shop.grant_points(50).await;
    shop.stack.stop().await;
    let said = refusal(shop.stack.plan.clone().set("ORDERLY_POINT_VALUE", 10), Service::Inventory).await;
    assert!(said.contains("orderly-inventory set-point-value 10"), "{said}");

    run(&shop, Service::Inventory, ["set-point-value", "10"]).await;
    shop.stack.variables.insert("ORDERLY_POINT_VALUE".into(), "10".into());
    shop.revive().await;
    assert_eq!(shop.try_place(&[("mug", 1)], json!({ "points": 50 })).await.is(201)["amounts"]["points_discount"], 500);
}

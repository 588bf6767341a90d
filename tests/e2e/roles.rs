//! Every route of the OpenAPI document, with every role and with no token.

use crate::support::*;

const PUBLIC: [&str; 6] =
    ["/healthz", "/v1/shop", "/v1/skus", "/v1/skus/{sku}", "/v1/channels", "/v1/callbacks/{channel}"];

/// The writes of each role, written out apart from the service's own table.
fn writes(role: &str) -> Vec<&'static str> {
    let calls = match role {
        "warehouse" => {
            "imports/shipments orders/{sn}/notes orders/{sn}/ship orders/{sn}/shipment returns/{id}/receive \
                        skus/{sku}/adjustments skus/{sku}/stocktakes"
        }
        "support" => {
            "orders/{sn}/address orders/{sn}/cancel orders/{sn}/notes returns/{id}/approve returns/{id}/reject"
        }
        "finance" => {
            "members/{id}/points orders/{sn}/notes orders/{sn}/refund-close orders/{sn}/refunds reconciliations \
                      refunds/{id}/acknowledge refunds/{id}/retry refunds/{id}/settle"
        }
        "catalogue" => {
            "coupons coupons/{code}/disable coupons/{code}/enable imports/skus shipping-rates skus skus/{sku} \
                        skus/{sku}/adjustments skus/{sku}/sale"
        }
        _ => "",
    };
    calls.split_whitespace().collect()
}

#[tokio::test]
async fn every_route_admits_exactly_its_roles() {
    let shop = shop().await;
    let document = shop.anyone.get("/openapi.json").await.is(200);
    let mut walked = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let (method, url) = (method.to_uppercase(), path.replace(['{', '}'], ""));
            let status = async |api: &Api| Api::send(api.request(method.parse().unwrap(), &url)).await.status;
            assert_eq!(status(&shop.anyone).await != 401, PUBLIC.contains(&path.as_str()), "{method} {path}");
            for role in ["admin", "warehouse", "support", "finance", "catalogue", "shopper"] {
                let status = status(&shop.anyone.with_token(shop.stack.plan.secrets.token("someone", &[role]))).await;
                let is_open = match path.strip_prefix("/v1/admin/") {
                    None => true,
                    Some(_) if role == "admin" => true,
                    Some(rest) if method != "GET" => writes(role).contains(&rest),
                    Some(_) => text(operation, "description").lines().next().unwrap().contains(role),
                };
                assert!(
                    status != 401 && status < 500 && (status != 403) == is_open,
                    "{role}: {method} {path} gave {status}"
                );
            }
            walked.push(format!("{method} {path}"));
        }
    }
    let granted = shop.admin.get("/v1/me").await.is(200)["calls"].take();
    assert!(
        granted.as_array().unwrap().iter().all(|call| walked.iter().any(|route| route == call)),
        "the table names a route that is gone"
    );
    let catalogue = shop.anyone.with_token(shop.stack.plan.secrets.token("cat", &["catalogue"]));
    assert!(
        !catalogue.get("/v1/me").await.is(200)["calls"].to_string().contains("orders"),
        "the catalogue has no need of addresses"
    );
}

#[tokio::test]
async fn writes_that_no_history_or_ledger_records_are_logged_with_their_actor() {
    let shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    shop.coupon(json!({ "code": "C", "amount_off": 1 })).await;
    shop.admin.put("/v1/admin/pauses", &json!({ "placement": true, "timeouts": false })).await.is(200);
    for (log, actions) in [("inventory", json!(["create_coupon", "put_sku"])), ("orders", json!(["pause"]))] {
        let entries = Value::from(shop.admin.all(&format!("/v1/admin/actions/{log}?limit=1")).await.unwrap());
        assert_eq!((column(&entries, "action"), &entries[0]["actor"]), (actions, &json!("staff:boss")));
    }
}

//! Price lists in other currencies than the shop's yuan. Nothing is ever converted.

use std::sync::Arc;

use reqwest::Method;

use super::*;
use crate::channels::{stand_ins, till_with};

const MUG: &[(&str, i64)] = &[("mug", 1)];

/// Mugs are also sold in dollars, yen and dinars. Tea is sold in yuan only.
async fn exporting_shop() -> TestShop {
    let shop = shop().await;
    let terms = json!({ "prices": { "USD": 299, "JPY": 450, "KWD": 915 }, "reward_points": 50 });
    shop.sku_with("mug", 2000, 100, terms).await;
    shop.sku("tea", 500, 100).await;
    shop
}

fn in_currency(currency: &str) -> Value {
    json!({ "currency": currency })
}

#[tokio::test]
async fn a_sku_is_listed_and_sold_only_in_the_currencies_that_it_has_a_price_in() {
    let shop = exporting_shop().await;
    let listed = async |query: &str| {
        table(&shop.anyone.get(&format!("/v1/skus?{query}")).await.is(200)["items"], &["sku", "price", "currency"])
    };
    assert_eq!(listed("currency=CNY").await, json!([["tea", 500, "CNY"], ["mug", 2000, "CNY"]]));
    // Tea is newer, and must not use up the page.
    assert_eq!(listed("currency=usd&limit=1").await, json!([["mug", 299, "USD"]]));
    assert_eq!(listed("currency=EUR").await, json!([]));
    shop.anyone.get("/v1/skus/tea?currency=USD").await.refused(404, "not_found");
    shop.try_place(&[("mug", 1), ("tea", 1)], in_currency("USD")).await.refused(422, "unknown_sku");
    assert_invalid_field(shop.anyone.get("/v1/skus?currency=ZZZ").await, "currency");
    assert_invalid_field(shop.try_place(MUG, in_currency("ZZZ")).await, "currency");

    for (currency, payable) in [("CNY", 6000), ("USD", 897), ("JPY", 1350), ("KWD", 2745)] {
        let order = buy(&shop, &[("mug", 3)], in_currency(currency)).await;
        assert_eq!(order["currency"], currency);
        let payments = shop.list(&order, "payments").await;
        assert_eq!(table(&payments, &["amount", "currency"]), json!([[payable, currency]]));
    }

    let sale = json!({ "price": 199, "currency": "USD", "starts_at": in_seconds(-5), "ends_at": in_seconds(900) });
    assert_invalid_field(shop.admin.put("/v1/admin/skus/tea/sale", &sale).await, "currency");
    shop.admin.put("/v1/admin/skus/mug/sale", &sale).await.is(200);
    for (currency, price, list_price) in [("USD", 199, Some(299)), ("CNY", 2000, None), ("JPY", 450, None)] {
        let listing = shop.anyone.get(&format!("/v1/skus/mug?currency={currency}")).await.is(200);
        assert_eq!(fields(&listing, &["price", "list_price"]), json!([price, list_price]));
        assert_eq!(buy(&shop, MUG, in_currency(currency)).await["amounts"]["payable"], price);
    }

    let set_prices = async |prices: Value| {
        let request = shop.admin.request(Method::PATCH, "/v1/admin/skus/mug");
        Api::send(request.json(&json!({ "prices": prices }))).await
    };
    assert_invalid_field(set_prices(json!({ "ZZZ": 1 })).await, "prices.ZZZ");
    assert_invalid_field(set_prices(json!({ "CNY": 1 })).await, "prices.CNY");
    let renamed = shop.admin.put("/v1/admin/skus/mug", &json!({ "name": "Mug", "price": 2000 })).await.is(200);
    assert_eq!(renamed["prices"], json!({ "USD": 299, "JPY": 450, "KWD": 915 }));
    assert_eq!(set_prices(json!({ "EUR": 279 })).await.is(200)["prices"], json!({ "EUR": 279 }));
    assert_eq!(listed("currency=EUR").await, json!([["mug", 279, "EUR"]]));
    shop.try_place(MUG, in_currency("USD")).await.refused(422, "unknown_sku");
    shop.assert_balanced().await;
}

#[tokio::test]
async fn fees_coupons_and_points_each_belong_to_one_currency() {
    let shop = exporting_shop().await;
    let unknown = json!([{ "fee": 800 }, { "currency": "ZZZ", "fee": 1 }]);
    assert_invalid_field(shop.shipping_rates(unknown).await, "rates[1].currency");
    let rates = json!([
        { "fee": 800 },
        { "currency": "USD", "fee": 150, "free_from": 1000 },
        { "country": "NZ", "deliverable": false },
    ]);
    shop.shipping_rates(rates).await.is(200);
    for (currency, mugs, fee) in [("CNY", 4, 800), ("USD", 3, 150), ("USD", 4, 0)] {
        assert_eq!(quote(&shop.ann, &[("mug", mugs)], in_currency(currency)).await["amounts"]["shipping"], fee);
    }
    shop.try_place(MUG, in_currency("JPY")).await.refused(422, "undeliverable");
    shop.try_place(MUG, with(in_currency("USD"), to_country("NZ"))).await.refused(422, "undeliverable");

    let create_coupon = async |terms: Value| shop.admin.post("/v1/admin/coupons", &terms).await;
    assert_eq!(create_coupon(json!({ "code": "YUAN", "amount_off": 100 })).await.is(201)["currency"], "CNY");
    create_coupon(json!({ "code": "DOLLAR", "amount_off": 100, "currency": "USD" })).await.is(201);
    assert_invalid_field(create_coupon(json!({ "code": "Z", "amount_off": 1, "currency": "ZZZ" })).await, "currency");
    assert_coupon_fails_on(shop.try_place(MUG, json!({ "coupon": "DOLLAR" })).await, "currency");
    assert_coupon_fails_on(shop.try_place(MUG, json!({ "coupon": "YUAN", "currency": "USD" })).await, "currency");
    let in_dollars = buy(&shop, MUG, json!({ "coupon": "DOLLAR", "currency": "USD" })).await;
    assert_eq!(
        amounts(&in_dollars),
        json!({ "subtotal": 299, "coupon_discount": 100, "shipping": 150, "payable": 349 })
    );

    shop.grant_points(30).await;
    assert_invalid_field(shop.try_place(MUG, json!({ "points": 10, "currency": "USD" })).await, "points");
    let in_yuan = buy(&shop, MUG, json!({ "points": 10 })).await;
    shop.deliver(&in_dollars).await;
    shop.deliver(&in_yuan).await;
    shop.assert_balanced().await;
    assert_eq!(shop.points().await, 30 - 10 + 50, "only the order in yuan earns a reward");
}

#[tokio::test]
async fn an_exchange_and_the_summary_keep_to_the_orders_currency() {
    let shop = exporting_shop().await;
    shop.sku_with("cup", 2500, 5, json!({ "prices": { "USD": 299 } })).await;
    shop.sku_with("bowl", 2000, 5, json!({ "prices": { "USD": 350 } })).await;
    shop.sku("jug", 2000, 5).await;
    let order = buy(&shop, &[("mug", 2)], in_currency("USD")).await;
    shop.deliver(&order).await;
    let exchange_for = async |sku: &str| {
        let lines = json!([{ "sku": "mug", "quantity": 1, "exchange_for": sku }]);
        shop.ann.post(&mine(&order, "/returns"), &json!({ "lines": lines, "reason": "Too small" })).await
    };
    exchange_for("bowl").await.refused(409, "price_changed");
    exchange_for("jug").await.refused(422, "unknown_sku");
    let path = format!("/v1/admin/returns/{}", text(&exchange_for("cup").await.is(201), "id"));
    shop.admin.post(&format!("{path}/approve"), &json!({})).await.is(200);
    let received = shop.admin.post(&format!("{path}/receive"), &json!({ "restock": true })).await.is(200);
    let replacement = shop.order(&json!({ "sn": received["return"]["replacement_sn"] })).await;
    assert_eq!(json!([replacement["currency"], replacement["amounts"]["payable"]]), json!(["USD", 0]));
    shop.refund(&replacement, json!({ "lines": units("cup", 1), "restock": true })).await.is(201);
    shop.until_refunded(&order, &[(299, "return")]).await;

    shop.paid(MUG).await;
    for (query, expected) in [
        ("", json!(["CNY", 2000, 0, ["USD"]])),
        ("?currency=USD", json!(["USD", 598, 299, ["CNY"]])),
        ("?currency=JPY", json!(["JPY", 0, 0, ["CNY", "USD"]])),
    ] {
        let summary = shop.admin.get(&format!("/v1/admin/summary{query}")).await.is(200);
        let days = summary["days"].as_array().unwrap();
        let total = |figure: &str| days.iter().map(|day| day[figure].as_i64().unwrap()).sum::<i64>();
        assert_eq!(
            json!([summary["currency"], total("takings"), total("refunds"), summary["other_currencies"]]),
            expected
        );
    }
    assert_invalid_field(shop.admin.get("/v1/admin/summary?currency=ZZZ").await, "currency");
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_channel_is_offered_and_accepted_only_for_money_that_it_takes() {
    let mut plan = plan();
    let (_, stripe_settings) = stand_ins::start("stripe", Arc::default(), &plan.secrets).await;
    for (name, value) in stripe_settings {
        plan = plan.set(name, value);
    }
    let till = till_with("wechat", plan).await;
    let shop = &till.shop;
    for (query, expected) in [
        ("", vec!["sandbox", "stripe", "wechat"]),
        ("?amount=1990", vec!["sandbox", "stripe", "wechat"]),
        ("?currency=USD", vec!["sandbox", "stripe"]),
        ("?currency=USD&amount=50", vec!["sandbox", "stripe"]),
        ("?currency=USD&amount=49", vec!["sandbox"]),
        ("?currency=UGX", vec!["sandbox"]),
    ] {
        let channels = shop.anyone.get(&format!("/v1/channels{query}")).await.is(200);
        let mut names: Vec<String> = serde_json::from_value(column(&channels["items"], "name")).unwrap();
        names.sort();
        assert_eq!(names, expected, "{query}");
    }
    assert_invalid_field(shop.anyone.get("/v1/channels?currency=ZZZ").await, "currency");

    shop.sku_with("pin", 350, 1, json!({ "prices": { "USD": 49 } })).await;
    let order = shop.try_place(&[("pin", 1)], in_currency("USD")).await.is(201);
    for (channel, cause) in [("wechat", "only CNY"), ("stripe", "0.50 USD")] {
        let reply = shop.ann.post(&mine(&order, "/payments"), &json!({ "channel": channel })).await;
        let detail = reply.refused(400, "invalid_request");
        assert!(detail.contains(cause), "{detail}");
    }
    assert_eq!(shop.list(&order, "payments").await, json!([]));
    shop.pay(&order).await;
    till.finish().await;
}

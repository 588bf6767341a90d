//! Promotions, and the coupons that waive shipping or take the promotions' place.

use super::*;

const PROMOTIONS: &str = "/v1/admin/promotions";

async fn try_create(shop: &TestShop, terms: Value) -> Reply {
    shop.admin.post(PROMOTIONS, &with(json!({ "name": "Spring" }), terms)).await
}

async fn create(shop: &TestShop, terms: Value) -> Value {
    try_create(shop, terms).await.is(201)
}

fn spend(from: i64, amount_off: i64) -> Value {
    json!({ "spend": [{ "from": from, "amount_off": amount_off }] })
}

#[tokio::test]
async fn a_cart_takes_tiers_multi_buys_one_spend_step_the_coupon_points_and_tax_in_turn() {
    let shop = shop().await;
    for (sku, yuan, dollars) in [("mug", 1000, 150), ("tea", 500, 70), ("pen", 300, 40)] {
        shop.sku_with(sku, yuan, 100, json!({ "prices": { "USD": dollars } })).await;
    }
    let basket = &[("mug", 3), ("tea", 4), ("pen", 2)];
    let tiers = json!([{ "from_quantity": 3, "unit_price": 900 }, { "from_quantity": 10, "unit_price": 800 }]);
    assert_eq!(create(&shop, json!({ "skus": ["mug"], "tiers": tiers })).await["currency"], "CNY");
    for (mugs, subtotal) in [(2, 2000), (3, 2700), (10, 8000)] {
        let quoted = quote(&shop.ann, &[("mug", mugs)], json!({})).await;
        assert_eq!(amounts(&quoted), json!({ "subtotal": subtotal, "payable": subtotal }));
    }

    let three_for_two = create(&shop, json!({ "skus": ["tea", "pen"], "multi_buy": { "buy": 2, "free": 1 } })).await;
    assert_eq!(three_for_two["currency"], Value::Null);
    assert_eq!(column(&quote(&shop.ann, basket, json!({})).await["lines"], "discount"), json!([0, 0, 600]));

    // The free pens leave 4700, which falls short of the higher step.
    create(&shop, spend(1000, 150)).await;
    create(&shop, json!({ "spend": [{ "from": 3000, "amount_off": 200 }, { "from": 5000, "amount_off": 600 }] })).await;
    assert_eq!(column(&quote(&shop.ann, basket, json!({})).await["lines"], "discount"), json!([115, 85, 600]));

    // Of all those, only the multi-buy holds in dollars.
    create(&shop, with(spend(500, 50), json!({ "currency": "USD" }))).await;
    let in_dollars = buy(&shop, basket, json!({ "currency": "USD" })).await;
    assert_eq!(amounts(&in_dollars), json!({ "subtotal": 810, "promotion_discount": 80 + 50, "payable": 680 }));

    shop.coupon(json!({ "code": "NINE", "amount_off": 900 })).await;
    shop.grant_points(100).await;
    shop.admin.put(TAX_RATES, &json!({ "rates": [{ "name": "VAT", "country": "CN", "percent": "13" }] })).await.is(200);
    let order = buy(&shop, basket, json!({ "coupon": "NINE", "points": 100 })).await;
    let expected = json!({
        "subtotal": 5300,
        "promotion_discount": 800,
        "coupon_discount": 900,
        "points_discount": 100,
        "tax": 455,
        "payable": 3955,
    });
    assert_eq!(amounts(&order), expected);
    assert_eq!(
        table(&shop.order(&order).await["lines"], &["unit_price", "discount", "tax", "payable"]),
        json!([[900, 115 + 517 + 57, 261, 2272], [500, 85 + 383 + 43, 194, 1683], [300, 600, 0, 0]])
    );
    let refund = shop.refund(&order, json!({ "lines": units("mug", 1), "restock": true })).await.is(201);
    assert_eq!(fields(&refund, &["amount", "tax"]), json!([757, 87]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_promotion_is_created_once_and_applies_only_while_it_is_on_and_running() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let discount = async || quote(&shop.ann, &[("mug", 1)], json!({})).await["amounts"]["promotion_discount"].take();
    let ended = create(&shop, with(spend(1, 500), json!({ "ends_at": in_seconds(-5) }))).await;
    let coming = create(&shop, with(spend(1, 400), json!({ "starts_at": in_seconds(900) }))).await;
    assert_eq!(discount().await, 0);

    let terms = with(spend(1000, 100), json!({ "name": "Opening", "ends_at": in_seconds(900) }));
    let running = shop.admin.post_keyed(PROMOTIONS, "k", &terms).await.is(201);
    assert_eq!(fields(&running, &["name", "spend", "enabled"]), json!(["Opening", terms["spend"], true]));
    assert_eq!(shop.admin.post_keyed(PROMOTIONS, "k", &terms).await.is(201), running);
    shop.admin.post_keyed(PROMOTIONS, "k", &with(terms, spend(1000, 200))).await.refused(422, "idempotency_key_reused");
    let path = format!("{PROMOTIONS}/{}", text(&running, "id"));
    assert_eq!(shop.admin.get(&path).await.is(200), running);
    let listed = shop.admin.all(&format!("{PROMOTIONS}?limit=2")).await.unwrap();
    assert_eq!(Value::from(listed), json!([running, coming, ended]));
    let order = buy(&shop, &[("mug", 1)], json!({})).await;

    assert_eq!(shop.admin.act(&format!("{path}/disable")).await.is(200)["enabled"], false);
    assert_eq!(discount().await, 0);
    assert_eq!(
        amounts(&shop.order(&order).await),
        json!({ "subtotal": 1000, "promotion_discount": 100, "payable": 900 })
    );
    shop.try_place(&[("mug", 1)], json!({ "expected_payable": 900 })).await.refused(409, "price_changed");
    assert_eq!(shop.admin.act(&format!("{path}/enable")).await.is(200), running);
    assert_eq!(discount().await, 100);

    let unknown = format!("{PROMOTIONS}/pro_{}", "0".repeat(26));
    shop.admin.get(&unknown).await.refused(404, "not_found");
    shop.admin.act(&format!("{unknown}/disable")).await.refused(404, "not_found");
    let logged = ["enable_promotion", "disable_promotion", "create_promotion"];
    assert_eq!(last_actions(&shop, 3).await, json!(logged.map(|action| json!([action, running["id"], "staff:boss"]))));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn bad_terms_and_one_promotion_too_many_are_refused() {
    let shop = shop().await;
    let step = json!({ "from": 1000, "amount_off": 100 });
    let tier = json!({ "from_quantity": 3, "unit_price": 900 });
    for (terms, field) in [
        (json!({ "spend": [] }), "spend"),
        (json!({ "spend": [step, step] }), "spend[1].from"),
        (spend(1000, 0), "spend[0].amount_off"),
        (json!({ "tiers": [tier, tier] }), "tiers[1].from_quantity"),
        (json!({ "multi_buy": { "buy": 0, "free": 1 } }), "multi_buy.buy"),
        (json!({ "spend": [step], "skus": [] }), "skus"),
        (json!({ "spend": [step], "currency": "ZZZ" }), "currency"),
        (json!({ "spend": [step], "starts_at": in_seconds(900), "ends_at": in_seconds(600) }), "ends_at"),
    ] {
        assert_invalid_field(try_create(&shop, terms).await, field);
    }
    for terms in [json!({}), json!({ "spend": [step], "tiers": [tier] })] {
        let detail = try_create(&shop, terms).await.refused(400, "invalid_request");
        assert!(detail.contains("exactly one of"), "{detail}");
    }
    assert_eq!(shop.admin.get(PROMOTIONS).await.is(200)["items"], json!([]));

    let first = format!("{PROMOTIONS}/{}", text(&create(&shop, spend(1000, 100)).await, "id"));
    let copy_999_times = "INSERT INTO promotions (id, terms, created_at) \
        WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 999) \
        SELECT CONCAT('pro_', LPAD(n, 26, '0')), terms, created_at FROM copies CROSS JOIN promotions";
    execute(&shop.inventory_db, copy_999_times).await;
    let detail = try_create(&shop, spend(2000, 300)).await.refused(400, "invalid_request");
    assert!(detail.contains("at most 1000"), "{detail}");
    shop.admin.act(&format!("{first}/disable")).await.is(200);
    create(&shop, spend(2000, 300)).await;
    shop.admin.act(&format!("{first}/enable")).await.refused(400, "invalid_request");
    assert_eq!(shop.admin.get(&first).await.is(200)["enabled"], false);
}

#[tokio::test]
async fn a_coupon_can_waive_the_shipping_fee_or_take_the_place_of_promotions() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    shop.shipping_rates(json!([{ "fee": 800 }, { "country": "JP", "fee": 2000 }])).await.is(200);
    let two_kinds = json!({ "code": "BOTH", "free_shipping": true, "amount_off": 100 });
    shop.admin.post("/v1/admin/coupons", &two_kinds).await.refused(400, "invalid_request");
    shop.coupon(json!({ "code": "FREE", "free_shipping": true })).await;
    shop.coupon(json!({ "code": "CAPPED", "free_shipping": true, "max_discount": 500 })).await;
    let free = buy(&shop, &[("mug", 1)], json!({ "coupon": "FREE" })).await;
    let capped = buy(&shop, &[("mug", 1)], json!({ "coupon": "CAPPED" })).await;
    assert_eq!(amounts(&free), json!({ "subtotal": 1000, "payable": 1000 }));
    assert_eq!(amounts(&capped), json!({ "subtotal": 1000, "shipping": 300, "payable": 1300 }));

    let japan = with(address(), json!({ "country": "JP" }));
    shop.ann.put(&mine(&free, "/address"), &japan).await.is(200);
    let refused = shop.ann.put(&mine(&capped, "/address"), &japan).await;
    assert_eq!(refused.body["shipping"], 1500);
    refused.refused(409, "price_changed");

    create(&shop, spend(2000, 300)).await;
    shop.coupon(json!({ "code": "TOO", "amount_off": 100 })).await;
    shop.coupon(json!({ "code": "LARGE", "amount_off": 500, "combines_with_promotions": false })).await;
    shop.coupon(json!({ "code": "SMALL", "amount_off": 100, "combines_with_promotions": false })).await;
    for (code, mugs, discounts) in [("TOO", 2, [300, 100]), ("LARGE", 2, [0, 500]), ("SMALL", 1, [0, 100])] {
        let order = buy(&shop, &[("mug", mugs)], json!({ "coupon": code })).await;
        assert_eq!(fields(&order["amounts"], &["promotion_discount", "coupon_discount"]), json!(discounts), "{code}");
    }
    let saves_less = shop.try_place(&[("mug", 2)], json!({ "coupon": "SMALL" })).await;
    assert_coupon_fails_on(saves_less, "combines_with_promotions");
    shop.assert_balanced().await;
}

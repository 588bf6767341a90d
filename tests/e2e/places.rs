//! Countries and regions, however they are written, and the shipping fees that depend on them.

use crate::support::*;

async fn shop_with_regions() -> TestShop {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let rates = json!([
        { "country": "CN", "fee": 800 },
        { "country": "CN", "region": "Xinjiang", "fee": 2000 },
        { "country": "CN", "region": "西藏自治区", "fee": 3000 },
        { "country": "CN", "region": "Sansha", "deliverable": false },
        { "country": "GB", "fee": 300 },
        { "country": "JP", "fee": 900 },
        { "country": "JP", "region": "JP-47", "fee": 1900 },
        { "country": "ES", "region": "Canary Islands", "fee": 4000 },
        { "fee": 2500 },
    ]);
    shop.shipping_rates(rates).await.is(200);
    shop
}

async fn order_to(shop: &TestShop, country: &str, region: Option<&str>) -> Reply {
    shop.try_place(&[("mug", 1)], deliver_to(json!({ "country": country, "region": region }))).await
}

#[tokio::test]
async fn a_region_has_one_fee_however_it_is_spelt_and_is_kept_as_it_was_typed() {
    let shop = shop_with_regions().await;
    for (country, region, fee) in [
        ("CN", "新疆", 2000),
        ("CN", "XJ", 2000),
        ("CN", "Xinjiang.", 2000),
        ("CN", "Ｘｉｎｊｉａｎｇ", 2000),
        ("CN", "新疆维吾尔自治区", 2000),
        ("CN", "Tibet", 3000),
        ("CN", "浙江省", 800),
        ("JP", "沖縄県", 1900),
        ("JP", "Tokyo", 900),
        ("ES", "Las Palmas", 4000),
        ("ES", "Madrid", 2500),
    ] {
        let order = order_to(&shop, country, Some(region)).await.is(201);
        assert_eq!(json!([order["amounts"]["shipping"], order["address"]["region"]]), json!([fee, region]));
    }
}

#[tokio::test]
async fn an_unknown_region_is_refused_where_the_fee_depends_on_it() {
    let shop = shop_with_regions().await;
    for (country, region) in [("CN", None), ("CN", Some("Nowhere")), ("CN", Some("\u{200b}")), ("JP", Some("新疆"))] {
        let reply = order_to(&shop, country, region).await;
        assert_eq!(reply.body["field"], "address.region", "{}", reply.body);
        assert!(reply.refused(400, "invalid_request").contains("region"));
    }
    shop.ann.post("/v1/quotes", &cart(&[("mug", 1)])).await.refused(400, "invalid_request");
    order_to(&shop, "CN", Some("sansha city")).await.refused(422, "undeliverable");
    assert_eq!(shop.stock("mug").await, [100, 0, 0]);

    let order = order_to(&shop, "GB", Some("Nowhere")).await.is(201);
    for (api, path) in [(&shop.ann, mine(&order, "/address")), (&shop.admin, theirs(&order, "/address"))] {
        assert!(api.put(&path, &address()).await.refused(400, "invalid_request").contains("region"));
    }
}

#[tokio::test]
async fn a_country_is_read_by_code_or_name_and_refused_if_it_is_none() {
    let shop = shop_with_regions().await;
    for country in ["UK", "gbr", "United Kingdom", "英国"] {
        let order = order_to(&shop, country, None).await.is(201);
        assert_eq!(json!([order["amounts"]["shipping"], order["address"]["country"]]), json!([300, "GB"]));
    }
    for country in ["ZZ", "EU"] {
        assert!(order_to(&shop, country, None).await.refused(400, "invalid_request").starts_with("address.country"));
        let table = shop.shipping_rates(json!([{ "country": country, "fee": 1 }])).await;
        assert!(table.refused(400, "invalid_request").starts_with("rates[0].country"));
    }

    let table = shop.shipping_rates(json!([{ "country": "UK", "fee": 350 }, { "fee": 2500 }])).await.is(200);
    assert_eq!(table["rates"][0]["country"], "GB");
    assert_eq!(order_to(&shop, "GB", None).await.is(201)["amounts"]["shipping"], 350);
    assert_eq!(shop.admin.put("/v1/admin/shipping-rates", &table).await.is(200), table);
}

#[tokio::test]
async fn a_table_cannot_give_one_place_two_fees_under_two_spellings() {
    let shop = shop().await;
    let xinjiang = |region: &str, fee: i64| json!({ "country": "CN", "region": region, "fee": fee });
    for rates in [
        json!([xinjiang("Xinjiang", 2000), xinjiang("新疆", 800)]),
        json!([{ "country": "GB", "fee": 300 }, { "country": "UK", "fee": 400 }]),
    ] {
        assert!(shop.shipping_rates(rates).await.refused(400, "invalid_request").starts_with("rates[1]"));
    }
    shop.shipping_rates(json!([xinjiang("Xinjiang", 2000), xinjiang("新疆", 2000)])).await.is(200);
}

#[tokio::test]
async fn a_member_cannot_move_an_order_to_where_shipping_costs_less() {
    let shop = shop_with_regions().await;
    let unpaid = order_to(&shop, "CN", Some("Xinjiang")).await.is(201);
    let paid = order_to(&shop, "CN", Some("Xinjiang")).await.is(201);
    shop.pay(&paid).await;
    let move_to = async |order: &Value, region: &str| {
        shop.ann.put(&mine(order, "/address"), &with(address(), json!({ "region": region }))).await
    };
    for order in [&unpaid, &paid] {
        let reply = move_to(order, "Shanghai").await;
        assert_eq!(reply.body["shipping"], 800);
        reply.refused(409, "price_changed");
        move_to(order, "新疆").await.is(200);
    }

    // Once the two places cost the same, the move changes nothing.
    shop.shipping_rates(json!([{ "fee": 500 }])).await.is(200);
    assert_eq!(move_to(&unpaid, "Shanghai").await.is(200)["amounts"]["shipping"], 2000);
}

#[tokio::test]
async fn a_place_that_is_both_a_country_and_a_region_has_one_fee() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let rates = json!([
        { "country": "CN", "fee": 800 },
        { "country": "HK", "fee": 3000 },
        { "country": "CN", "region": "澳门", "fee": 3100 },
        { "country": "US", "fee": 500 },
        { "country": "PR", "fee": 1500 },
        { "fee": 2500 },
    ]);
    shop.shipping_rates(rates).await.is(200);
    for (country, region, fee) in [
        ("CN", Some("香港特别行政区"), 3000),
        ("CN", Some("Macau"), 3100),
        ("MO", None, 3100),
        ("HK", Some("Kowloon"), 3000),
        ("US", Some("Puerto Rico"), 1500),
        ("US", Some("Ohio"), 500),
        ("TW", None, 2500),
    ] {
        assert_eq!(order_to(&shop, country, region).await.is(201)["amounts"]["shipping"], fee, "{country} {region:?}");
    }
}

#[tokio::test]
async fn saving_a_table_names_the_regions_that_match_nothing_but_themselves() {
    let shop = shop().await;
    let rates = ["Xinjang", "西藏", "Sansha"].map(|region| json!({ "country": "CN", "region": region, "fee": 2000 }));
    assert_eq!(shop.shipping_rates(json!(rates)).await.is(200)["unknown_regions"], json!(["Xinjang", "Sansha"]));
}

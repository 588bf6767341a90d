//! Invisible and full-width characters, and codes that can be written in more than one way.

use crate::support::*;

#[tokio::test]
async fn text_that_shows_nothing_is_blank() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    for (field, blank) in [("name", "\u{200b}"), ("line1", "\u{3164} \u{feff}"), ("city", "\u{2060}")] {
        let reply = shop.try_place(&[("mug", 1)], deliver_to(json!({ field: blank }))).await;
        assert!(reply.refused(400, "invalid_request").starts_with(&format!("address.{field}")));
    }
    let order = shop.paid(&[("mug", 1)]).await;
    let unnamed = with(address(), json!({ "name": "\u{200b}" }));
    shop.ann.put(&mine(&order, "/address"), &unnamed).await.refused(400, "invalid_request");
    let untracked = with(parcel(), json!({ "tracking_number": "\u{200b}" }));
    shop.admin.post(&theirs(&order, "/ship"), &untracked).await.refused(400, "invalid_request");
    let coupon = json!({ "code": "\u{200b}", "amount_off": 1 });
    shop.admin.post("/v1/admin/coupons", &coupon).await.refused(400, "invalid_request");
}

#[tokio::test]
async fn any_spelling_of_a_phone_finds_every_other() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    for (country, spellings) in [
        ("CN", ["139 0000 0001", "+86 139 0000 0001", "１３９００００-０００１"]),
        ("GB", ["020 7946 0018", "+44 (0)20 7946 0018", "0044 20 7946 0018"]),
        // The same national digits as in GB.
        ("US", ["+1 207 946 0018", "+1 (207) 946-0018", "＋１２０７９４６００１８"]),
    ] {
        let mut placed = Vec::new();
        for phone in spellings {
            let to = deliver_to(json!({ "phone": phone, "country": country }));
            let order = shop.try_place(&[("mug", 1)], to).await.is(201);
            assert_eq!(order["address"]["phone"], phone);
            placed.insert(0, order["sn"].clone());
        }
        for phone in spellings {
            assert_eq!(shop.search("phone", phone).await, json!(placed), "{phone}");
        }
    }

    let order = shop.place(&[("mug", 1)]).await;
    let moved = with(address(), json!({ "phone": "+86 137 0000 0002" }));
    shop.ann.put(&mine(&order, "/address"), &moved).await.is(200);
    assert_eq!(shop.search("phone", "13700000002").await, json!([order["sn"]]));
}

#[tokio::test]
async fn a_tracking_number_is_found_in_any_width_case_or_spacing() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let order = shop.paid(&[("mug", 1)]).await;
    let wide = json!({ "carrier": "SF", "tracking_number": "ＳＦ １２３４" });
    let shipped = shop.admin.post(&theirs(&order, "/ship"), &wide).await.is(200);
    assert_eq!(shipped["order"]["shipment"], wide);
    for number in ["SF1234", "sf 12 34", "SF1234\u{200b}"] {
        assert_eq!(shop.search("tracking_number", number).await, json!([order["sn"]]), "{number}");
    }
    shop.admin.put(&theirs(&order, "/shipment"), &parcel()).await.is(200);
    assert_eq!(shop.search("tracking_number", "ｓｆ１００").await, json!([order["sn"]]));
    assert_eq!(shop.search("tracking_number", "SF1234").await, json!([]));
}

#[tokio::test]
async fn a_coupon_is_one_coupon_however_its_code_is_typed() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    shop.coupon(json!({ "code": "SPRING10", "amount_off": 100, "per_member_limit": 2 })).await;
    for code in ["ｓｐｒｉｎｇ１０", "Spring 10\u{200b}"] {
        let order = shop.try_place(&[("mug", 1)], json!({ "coupon": code })).await.is(201);
        assert_eq!(json!([order["coupon"], order["amounts"]["coupon_discount"]]), json!(["SPRING10", 100]));
    }
    shop.try_place(&[("mug", 1)], json!({ "coupon": "SPRING10" })).await.refused(409, "coupon_unavailable");
    let twin = json!({ "code": "ＳＰＲＩＮＧ１０", "amount_off": 900 });
    shop.admin.post("/v1/admin/coupons", &twin).await.refused(409, "already_exists");
    assert_eq!(shop.admin.act("/v1/admin/coupons/spring%2010/disable").await.is(200)["enabled"], false);
    shop.assert_balanced().await;
}

//! Buyers who pay no tax, by their token or by staff's word.

use super::*;

const EXEMPTION: &str = "/v1/admin/members/ann/tax-exemption";
/// What `MUGS_AND_BOOK` comes to in Germany, with its 788 of tax and without.
const GROSS: i64 = 5743;
const NET: i64 = 4955;

async fn price_in_germany(buyer: &Api) -> Value {
    let quoted = quote(buyer, MUGS_AND_BOOK, to_country("DE")).await;
    json!([quoted["tax_exempt"], quoted["amounts"]["payable"]])
}

#[tokio::test]
async fn a_claim_in_the_token_exempts_a_buyer_and_no_field_of_the_request_does() {
    let shop = taxed_shop().await;
    let with_claim = |claim: Value| {
        let claims = json!({ "sub": "ann", "exp": chrono::Utc::now().timestamp() + 3600, "tax_exempt": claim });
        shop.anyone.with_token(shop.stack.plan.secrets.sign(&claims))
    };
    for claim in [json!(true), json!("true")] {
        assert_eq!(price_in_germany(&with_claim(claim)).await, json!([true, NET]));
    }
    for claim in [json!(false), json!("false"), json!(1), json!(null)] {
        assert_eq!(price_in_germany(&with_claim(claim)).await, json!([false, GROSS]));
    }
    let asks_for_it = with(to_country("DE"), json!({ "tax_exempt": true }));
    let detail = shop.try_place(MUGS_AND_BOOK, asks_for_it).await.refused(400, "invalid_request");
    assert!(detail.contains("tax_exempt"), "{detail}");
    let with_tax_id = buy(&shop, MUGS_AND_BOOK, with(to_country("DE"), json!({ "tax_id": "DE123456789" }))).await;
    assert_eq!(with_tax_id["amounts"]["payable"], GROSS);

    let exempt = with_claim(json!(true));
    let added = quote(&exempt, MUGS_AND_BOOK, to_province("QC")).await;
    assert_eq!(amounts(&added), json!({ "subtotal": 6498, "shipping": 900, "payable": 7398 }));

    let order = exempt.post("/v1/orders", &with(cart(MUGS_AND_BOOK), to_country("DE"))).await.is(201);
    assert_eq!(amounts(&order), json!({ "subtotal": 4527, "shipping": 428, "payable": NET }));
    assert_eq!(fields(&order, &["tax_exempt", "prices_include_tax", "taxes"]), json!([true, false, []]));
    // A mug's net is 1679.5, so only the line's amount is exact.
    assert_eq!(table(&order["lines"], &["unit_price", "tax", "payable"]), json!([[1680, 0, 3359], [1168, 0, 1168]]));
    // The net of a price that includes tax depends on the address.
    let moved = exempt.put(&mine(&order, "/address"), &to_country("FR")["address"]).await;
    assert_eq!(moved.body["field"], "address");
    moved.refused(409, "price_changed");
    shop.pay(&order).await;
    let refund = shop.refund(&order, json!({ "lines": units("book", 1), "restock": true })).await.is(201);
    assert_eq!(fields(&refund, &["amount", "tax"]), json!([1168, 0]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn staff_exempt_one_member_until_they_end_that_or_erase_the_member() {
    let shop = taxed_shop().await;
    let certificate = json!({ "reason": "Certificate 42" });
    shop.admin.get(EXEMPTION).await.refused(404, "not_found");
    shop.admin.put(EXEMPTION, &json!({})).await.refused(400, "invalid_request");
    let exemption = shop.admin.put(EXEMPTION, &certificate).await.is(200);
    assert_eq!(fields(&exemption, &["member_id", "reason", "actor"]), json!(["ann", "Certificate 42", "staff:boss"]));
    assert_eq!(shop.admin.get(EXEMPTION).await.is(200), exemption);
    assert_eq!(price_in_germany(&shop.ann).await, json!([true, NET]));
    assert_eq!(price_in_germany(&shop.member("bob")).await, json!([false, GROSS]));
    let billing = json!({
        "billing_address": { "line1": "Hauptstraße 1", "city": "Berlin", "country": "DE" },
        "tax_id": "DE123456789",
    });
    let order = buy(&shop, MUGS_AND_BOOK, with(to_country("DE"), billing)).await;
    assert_eq!(order["tax_id"], "DE123456789");

    for _ in 0..2 {
        shop.admin.delete(EXEMPTION).await.is(204);
    }
    assert_eq!(price_in_germany(&shop.ann).await, json!([false, GROSS]));
    assert_eq!(
        last_actions(&shop, 2).await,
        json!([["remove_tax_exemption", "ann", "staff:boss"], ["put_tax_exemption", "ann", "staff:boss"]])
    );

    shop.admin.put(EXEMPTION, &certificate).await.is(200);
    shop.deliver(&order).await;
    shop.admin.act("/v1/admin/members/ann/erase").await.is(200);
    shop.admin.get(EXEMPTION).await.refused(404, "not_found");
    assert_eq!(price_in_germany(&shop.ann).await, json!([false, GROSS]));
    let erased = shop.order(&order).await;
    assert_eq!(fields(&erased, &["billing_address", "tax_id", "tax_exempt"]), json!([null, null, true]));
    assert_eq!(erased["amounts"]["payable"], NET);
    shop.assert_balanced().await;
}

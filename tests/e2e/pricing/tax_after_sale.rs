//! An order keeps the tax that it was charged, through refunds, returns and changes of address.

use super::*;

#[tokio::test]
async fn refunds_give_back_the_stored_tax_whatever_the_table_says_now() {
    let shop = taxed_shop().await;
    let order = buy(&shop, MUGS_AND_BOOK, to_province("QC")).await;
    let today = json!({ "rates": [{ "name": "HST", "country": "CA", "percent": "50" }] });
    shop.admin.put(TAX_RATES, &today).await.is(200);

    // Half of the mugs' line, which is 4998 with 250 of GST and 499 of QST.
    let by_lines = shop.refund(&order, json!({ "lines": units("mug", 1), "restock": true })).await.is(201);
    assert_eq!(fields(&by_lines, &["amount", "tax", "currency"]), json!([2873, 374, "CAD"]));
    assert_eq!(taxes(&by_lines), json!([["GST", "5", 2499, 125], ["QST", "9.975", 2499, 249]]));

    // The 5463 that remain hold 245 of GST and 319 of QST.
    let by_amount = shop.refund(&order, json!({ "amount": 1000 })).await.is(201);
    assert_eq!(taxes(&by_amount), json!([["GST", "5", 896, 45], ["QST", "9.975", 584, 59]]));

    shop.admin.act(&theirs(&order, "/refund-close")).await.is(200);
    until(8336, async || shop.order(&order).await["amounts"]["refunded"].take()).await;
    assert_eq!(
        table(&shop.list(&order, "refunds").await, &["amount", "tax"]),
        json!([[4463, 938 - 374 - 104], [1000, 104], [2873, 374]])
    );
    assert_eq!(taxes(&shop.order(&order).await), taxes(&order));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn the_last_return_brings_back_the_shipping_fee_with_its_tax() {
    let shop = taxed_shop().await;
    // Each refund is an amount, and the tax within it.
    for (destination, book, mugs_and_fee) in [
        (to_province("QC"), (1575, 75), (5747 + 900 + 114, 749 + 114)),
        (to_country("DE"), (1250, 82), (3998 + 495, 639 + 67)),
    ] {
        let order = buy(&shop, MUGS_AND_BOOK, destination).await;
        shop.deliver(&order).await;
        for lines in [units("book", 1), units("mug", 2)] {
            let path = shop.approved_return(&order, lines).await;
            shop.admin.post(&format!("{path}/receive"), &json!({ "restock": true })).await.is(200);
        }
        shop.until_refunded(&order, &[(book.0, "return"), (mugs_and_fee.0, "return")]).await;
        assert_eq!(column(&shop.list(&order, "refunds").await, "tax"), json!([mugs_and_fee.1, book.1]));
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn only_staff_can_move_an_order_to_other_taxes_and_that_changes_no_amount() {
    let shop = taxed_shop().await;
    let order = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    let member_moves = async |changes: Value| shop.ann.put(&mine(&order, "/address"), &with(address(), changes)).await;
    let assert_is_in = async |country: &str| {
        let moved = shop.order(&order).await;
        assert_eq!(moved["address"]["country"], country);
        assert_eq!(fields(&moved, &["amounts", "taxes"]), fields(&order, &["amounts", "taxes"]));
    };
    for country in ["FR", "US"] {
        member_moves(json!({ "country": country })).await.refused(409, "price_changed");
    }
    member_moves(json!({ "country": "CA" })).await.refused(400, "invalid_request");
    assert_is_in("DE").await;

    shop.admin.put(&theirs(&order, "/address"), &with(address(), json!({ "country": "FR" }))).await.is(200);
    assert_is_in("FR").await;
    // These are the rates that the order was charged.
    member_moves(json!({ "country": "DE", "postal_code": "10115" })).await.is(200);

    // A new rate is no reason to refuse a move between two places that both have it.
    let mut lowered = tax_table();
    lowered["rates"][0]["percent"] = json!("16");
    shop.admin.put(TAX_RATES, &lowered).await.is(200);
    member_moves(json!({ "country": "DE", "postal_code": "80331" })).await.is(200);
    assert_is_in("DE").await;
    shop.assert_balanced().await;
}

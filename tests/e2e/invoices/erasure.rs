//! Documents keep the buyer's name after the order has lost it.

use super::*;

const BUYER: &[&str] = &["Ann Archer", "Hauptstraße 1", "DE987654321"];

async fn completed_order(shop: &TestShop) -> Value {
    let order = buy(shop, MUG, billed_to("Ann Archer")).await;
    shop.deliver(&order).await;
    order
}

async fn erase_buyer_of(shop: &TestShop, order: &Value) {
    shop.admin.act("/v1/admin/members/ann/erase").await.is(200);
    assert_eq!(fields(&shop.order(order).await, &["billing_address", "tax_id"]), json!([null, null]));
}

#[tokio::test]
async fn an_invoice_outlives_erasure_and_a_later_credit_note_names_the_same_buyer() {
    let shop = invoicing_shop(plan()).await;
    let order = completed_order(&shop).await;
    let [invoice] = documents_of(&shop, &order).await;
    let page = read(&shop, &invoice, "").await;
    assert_shows(&page, BUYER);

    erase_buyer_of(&shop, &order).await;
    assert_eq!(read(&shop, &invoice, "").await, page);
    shop.refund(&order, json!({ "amount": 500 })).await.is(201);
    let [_, credit_note] = documents_of(&shop, &order).await;
    assert_shows(&read(&shop, &credit_note, "").await, BUYER);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn erasure_first_issues_an_invoice_that_is_still_due() {
    let shop = invoicing_shop(plan()).await;
    pause_issuer(&shop).await;
    let order = completed_order(&shop).await;
    assert_eq!(shop.ann.get(&mine(&order, "/invoices")).await.is(200)["items"], json!([]));

    erase_buyer_of(&shop, &order).await;
    let [invoice] = documents_of(&shop, &order).await;
    assert_shows(&read(&shop, &invoice, "").await, BUYER);

    // The issuer passes the erased order on its way to this one, and must take no number for it.
    resume_issuer(&shop).await;
    let next = shop.paid(MUG).await;
    let [next_invoice] = documents_of(&shop, &next).await;
    assert_eq!([&invoice["number"], &next_invoice["number"]], ["INV-000001", "INV-000002"]);
    shop.assert_balanced().await;
}

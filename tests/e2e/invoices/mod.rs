//! Invoices and credit notes, and the reports and the audit that must agree with them.

mod audit;
mod documents;
mod erasure;
mod numbers;
mod parking;
mod reports;
mod ubl;
mod xml;

use crate::pricing::{MUGS_AND_BOOK, TAX_RATES, buy, euro_shop, fields, table, tax_table, to_country, to_province};
use crate::support::*;

const SELLER: &str = "/v1/admin/seller";
const MUG: &[(&str, i64)] = &[("mug", 1)];

fn seller() -> Value {
    let address = json!({ "line1": "Werkstraße 5", "city": "Berlin", "postal_code": "10115", "country": "DE" });
    json!({ "name": "Becher GmbH", "tax_id": "DE123456789", "address": address })
}

async fn invoicing_shop(plan: Plan) -> TestShop {
    let shop = euro_shop(plan).await;
    shop.admin.put(TAX_RATES, &tax_table()).await.is(200);
    shop.admin.put(SELLER, &seller()).await.is(200);
    shop
}

/// An order's fields, for goods that go to Germany and an invoice in this name.
fn billed_to(name: &str) -> Value {
    let address = json!({ "name": name, "line1": "Hauptstraße 1", "city": "Bonn", "country": "DE" });
    with(to_country("DE"), json!({ "billing_address": address, "tax_id": "DE987654321" }))
}

/// Exempts `ann` from tax on her later orders.
async fn exempt_ann(shop: &TestShop) {
    shop.admin.put("/v1/admin/members/ann/tax-exemption", &json!({ "reason": "Certificate 42" })).await.is(200);
}

async fn refund_one(shop: &TestShop, order: &Value, sku: &str) -> Value {
    shop.refund(order, json!({ "lines": units(sku, 1), "restock": true })).await.is(201)
}

/// Pays an order again. That money is no sale, and goes back by itself.
async fn pay_again(shop: &TestShop, first_notice: Value) {
    shop.callback(&with(first_notice, json!({ "transaction_id": "another" }))).await.is(200);
}

/// The documents that a search finds, in the order in which their money moved.
async fn search(shop: &TestShop, filter: &str) -> Vec<Value> {
    let mut found = shop.admin.all(&format!("/v1/admin/invoices?{filter}")).await.unwrap();
    found.reverse();
    found
}

/// Waits until an order has just this many documents. Its invoice comes first.
async fn documents_of<const COUNT: usize>(shop: &TestShop, order: &Value) -> [Value; COUNT] {
    let filter = format!("order_sn={}", text(order, "sn"));
    until(COUNT, async || search(shop, &filter).await.len()).await;
    search(shop, &filter).await.try_into().unwrap()
}

fn path_of(document: &Value, query: &str) -> String {
    format!("/v1/invoices/{}{query}", text(document, "id"))
}

/// A document as staff get it.
async fn read(shop: &TestShop, document: &Value, query: &str) -> String {
    shop.admin.get(&path_of(document, query)).await.is(200).as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_shows(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

/// Gives the issuer's lease to nobody. Call it before the first order, or a turn that is under way takes it back.
async fn pause_issuer(shop: &TestShop) {
    let update = "UPDATE event_readers SET leased_by = 0, leased_until = '2999-01-01' WHERE name = 'invoices'";
    execute(&shop.orders_db, update).await;
}

async fn resume_issuer(shop: &TestShop) {
    execute(&shop.orders_db, "UPDATE event_readers SET leased_until = '2000-01-01' WHERE name = 'invoices'").await;
}

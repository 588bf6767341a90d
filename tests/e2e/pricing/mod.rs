//! Tax, currencies and promotions, all in plain JSON.

mod currencies;
mod exemptions;
mod promotions;
mod storefront;
mod tax;
mod tax_after_sale;

use crate::support::*;

pub const TAX_RATES: &str = "/v1/admin/tax-rates";
pub const MUGS_AND_BOOK: &[(&str, i64)] = &[("mug", 2), ("book", 1)];

/// Prices in euros include tax, and those in Canadian dollars do not.
pub fn tax_table() -> Value {
    json!({
        "prices_include_tax": ["EUR"],
        "rates": [
            { "name": "VAT", "country": "DE", "percent": "19" },
            { "name": "VAT", "country": "DE", "class": "reduced", "percent": "7" },
            { "name": "VAT", "country": "FR", "percent": "20" },
            { "name": "VAT", "country": "FR", "class": "reduced", "percent": "5.5" },
            { "name": "VAT", "country": "ES", "percent": "21" },
            { "name": "VAT", "country": "ES", "postal_prefix": "35", "percent": "0" },
            { "name": "GST", "country": "CA", "percent": "5" },
            { "name": "GST", "country": "CA", "class": "reduced", "percent": "5" },
            { "name": "QST", "country": "CA", "region": "CA-QC", "percent": "9.975" },
        ],
    })
}

/// Sells in euros and in Canadian dollars, and has no tax table yet.
pub async fn euro_shop(plan: Plan) -> TestShop {
    let shop = start(plan.set("ORDERLY_CURRENCY", "EUR")).await;
    shop.sku_with("mug", 1999, 100, json!({ "prices": { "CAD": 2499 } })).await;
    shop.sku_with("book", 1250, 100, json!({ "prices": { "CAD": 1500 }, "tax_class": "reduced" })).await;
    shop.shipping_rates(json!([{ "fee": 495 }, { "currency": "CAD", "fee": 900 }])).await.is(200);
    shop
}

async fn taxed_shop() -> TestShop {
    let shop = euro_shop(plan()).await;
    shop.admin.put(TAX_RATES, &tax_table()).await.is(200);
    shop
}

pub fn to_country(country: &str) -> Value {
    deliver_to(json!({ "country": country }))
}

/// In Canadian dollars.
pub fn to_province(region: &str) -> Value {
    with(deliver_to(json!({ "country": "CA", "region": region })), json!({ "currency": "CAD" }))
}

async fn try_quote(buyer: &Api, lines: &[(&str, i64)], more: Value) -> Reply {
    buyer.post("/v1/quotes", &with(cart(lines), more)).await
}

async fn quote(buyer: &Api, lines: &[(&str, i64)], more: Value) -> Value {
    try_quote(buyer, lines, more).await.is(200)
}

/// Places an order for `ann`, checks that it is priced as its quote was, and pays it.
pub async fn buy(shop: &TestShop, lines: &[(&str, i64)], more: Value) -> Value {
    let quoted = quote(&shop.ann, lines, more.clone()).await;
    let order = shop.try_place(lines, more).await.is(201);
    let priced = ["currency", "amounts", "taxes", "prices_include_tax", "tax_exempt"];
    assert_eq!(fields(&order, &priced), fields(&quoted, &priced));
    shop.pay(&order).await;
    order
}

/// Some fields of an object, as an array.
pub fn fields(object: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| object[name].clone()).collect()
}

/// Some fields of each item.
pub fn table(items: &Value, names: &[&str]) -> Value {
    items.as_array().unwrap().iter().map(|item| fields(item, names)).collect()
}

/// The amounts of a quote or an order, without those that are zero.
fn amounts(priced: &Value) -> Value {
    let mut amounts = priced["amounts"].clone();
    amounts.as_object_mut().unwrap().retain(|_, amount| *amount != 0);
    amounts
}

/// Each tax of a quote, an order or a refund.
fn taxes(priced: &Value) -> Value {
    table(&priced["taxes"], &["name", "percent", "net", "amount"])
}

/// The newest entries of inventory's action log.
async fn last_actions(shop: &TestShop, count: usize) -> Value {
    let page = shop.admin.get(&format!("/v1/admin/actions/inventory?limit={count}")).await.is(200);
    table(&page["items"], &["action", "subject", "actor"])
}

#[track_caller]
fn assert_invalid_field(reply: Reply, field: &str) {
    assert_eq!(reply.body["field"], field, "{}", reply.body);
    reply.refused(400, "invalid_request");
}

#[track_caller]
fn assert_coupon_fails_on(reply: Reply, term: &str) {
    assert_eq!(reply.body["term"], term, "{}", reply.body);
    reply.refused(409, "coupon_unavailable");
}

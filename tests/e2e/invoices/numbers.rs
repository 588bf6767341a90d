//! What gets a document, under which number, and that a document then stays as it is.

use super::*;

/// Pays the orders together, through the two gateways in turn.
async fn pay_at_once(shop: &TestShop, orders: &[Value]) {
    let gateways: Vec<_> = shop.stack.urls_of(Service::Order).into_iter().map(Api::new).collect();
    let pay = async |index: usize| {
        let notice = paid_notice(&shop.start_payment(&orders[index]).await);
        gateways[index % 2].sandbox_callback(&shop.stack.plan.secrets, &notice).await.is(200);
    };
    join_all((0..orders.len()).map(pay)).await;
}

fn sorted(items: &[Value], field: &str) -> Vec<String> {
    let mut texts: Vec<_> = items.iter().map(|item| text(item, field).to_owned()).collect();
    texts.sort();
    texts
}

async fn issue_events(shop: &TestShop) -> Value {
    let feed = shop.admin.get("/v1/admin/events?limit=100").await.is(200);
    let issues = feed["items"].as_array().unwrap().iter().filter(|event| event["type"] == "invoice.issued");
    issues.map(|event| event["data"].clone()).collect()
}

#[tokio::test]
async fn paid_orders_are_numbered_without_gap_or_repeat_across_two_replicas_and_a_crash() {
    let mut shop = invoicing_shop(Plan { replicas: 2, ..plan() }).await;
    let unpaid = shop.place(MUG).await;
    let orders = join_all((0..45).map(|_| shop.place(MUG))).await;
    pay_at_once(&shop, &orders[..15]).await;
    until(15, async || search(&shop, "kind=invoice").await.len()).await;

    // One replica stalls with numbers taken and nothing stored. Its lease ends, and the other queues up behind it.
    let gate = Gate::hold(&shop.orders_db, "SELECT * FROM invoices FOR UPDATE").await;
    pay_at_once(&shop, &orders[15..30]).await;
    gate.until_waiting(2).await;
    shop.stack.replica(Service::Order).kill().await;
    gate.open().await;
    shop.revive().await;
    pay_at_once(&shop, &orders[30..]).await;

    until(45, async || search(&shop, "kind=invoice").await.len()).await;
    shop.assert_balanced().await;
    let invoices = search(&shop, "kind=invoice").await;
    let series: Vec<_> = (1..=45).map(|serial| format!("INV-{serial:06}")).collect();
    assert_eq!(sorted(&invoices, "number"), series);
    assert_eq!(sorted(&invoices, "order_sn"), sorted(&orders, "sn"));
    assert_eq!(shop.ann.get(&mine(&unpaid, "/invoices")).await.is(200)["items"], json!([]));
}

#[tokio::test]
async fn a_sale_and_each_refund_of_it_get_one_document_and_one_event() {
    let shop = invoicing_shop(plan()).await;
    let order = shop.try_place(MUGS_AND_BOOK, to_province("QC")).await.is(201);
    let notice = shop.pay(&order).await;
    pay_again(&shop, notice).await;
    shop.until_refunded(&order, &[(8336, "duplicate_payment")]).await;

    let by_lines = refund_one(&shop, &order, "mug").await;
    documents_of::<2>(&shop, &order).await;
    let by_amount = shop.refund(&order, json!({ "amount": 1000 })).await.is(201);
    documents_of::<3>(&shop, &order).await;
    shop.admin.act(&theirs(&order, "/refund-close")).await.is(200);
    let documents = json!(documents_of::<4>(&shop, &order).await);
    let the_rest = shop.list(&order, "refunds").await[0].take();
    assert_eq!(
        table(&documents, &["number", "kind", "refund_id", "currency", "total", "tax"]),
        json!([
            ["INV-000001", "invoice", null, "CAD", 8336, 938],
            ["CN-000001", "credit_note", by_lines["id"], "CAD", 2873, 374],
            ["CN-000002", "credit_note", by_amount["id"], "CAD", 1000, 104],
            ["CN-000003", "credit_note", the_rest["id"], "CAD", 4463, 460],
        ])
    );
    assert_eq!(sorted(&search(&shop, "kind=credit_note").await, "number"), ["CN-000001", "CN-000002", "CN-000003"]);

    let announced = ["id", "number", "kind", "order_sn", "refund_id", "currency", "total", "tax"];
    until(table(&documents, &announced), async || table(&issue_events(&shop).await, &announced)).await;
    shop.assert_balanced().await;
}

#[tokio::test]
async fn invoicing_begins_with_the_first_seller_and_later_settings_change_no_document() {
    let shop = euro_shop(plan()).await;
    shop.admin.put(TAX_RATES, &tax_table()).await.is(200);
    shop.admin.get(SELLER).await.refused(404, "not_found");
    let too_early = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    let stored = shop.admin.put(SELLER, &seller()).await.is(200);
    assert_eq!(shop.admin.get(SELLER).await.is(200), stored);
    refund_one(&shop, &too_early, "book").await;
    shop.until_refunded(&too_early, &[(1250, "requested")]).await;

    let order = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    let [invoice] = documents_of(&shop, &order).await;
    assert_eq!(invoice["number"], "INV-000001");
    let page = read(&shop, &invoice, "").await;
    let ubl = read(&shop, &invoice, "?format=ubl").await;

    let mut lowered = tax_table();
    lowered["rates"][0]["percent"] = json!("16");
    shop.admin.put(TAX_RATES, &lowered).await.is(200);
    shop.admin.put(SELLER, &with(seller(), json!({ "name": "Tassen AG" }))).await.is(200);
    let later = buy(&shop, MUG, to_country("DE")).await;
    let [later_invoice] = documents_of(&shop, &later).await;
    assert_shows(&read(&shop, &later_invoice, "").await, &["Tassen AG", "VAT 16%"]);

    refund_one(&shop, &order, "mug").await;
    let [listed, credit_note] = documents_of(&shop, &order).await;
    assert_shows(&read(&shop, &credit_note, "").await, &["CN-000001", "Becher GmbH", "VAT 19%"]);
    assert_eq!(listed, invoice);
    assert_eq!(read(&shop, &invoice, "").await, page);
    assert_eq!(read(&shop, &invoice, "?format=ubl").await, ubl);
    assert_eq!(shop.ann.get(&mine(&too_early, "/invoices")).await.is(200)["items"], json!([]));
    shop.assert_balanced().await;
}

//! Who can read a document, and what its page shows.

use reqwest::Method;

use super::*;

#[tokio::test]
async fn a_document_is_open_to_its_buyer_and_to_finance_and_to_nobody_else() {
    let shop = invoicing_shop(plan()).await;
    let order = buy(&shop, MUG, to_country("DE")).await;
    let [invoice] = documents_of(&shop, &order).await;
    let staff = |role: &str| shop.anyone.with_token(shop.stack.plan.secrets.token("fay", &[role]));
    let bob = shop.member("bob");

    assert_eq!(shop.ann.get(&mine(&order, "/invoices")).await.is(200)["items"], json!([invoice]));
    bob.get(&mine(&order, "/invoices")).await.refused(404, "not_found");
    for path in [path_of(&invoice, ""), path_of(&invoice, "?format=ubl")] {
        let document = shop.ann.get(&path).await.is(200);
        assert_eq!(staff("finance").get(&path).await.is(200), document);
        staff("warehouse").get(&path).await.refused(404, "not_found");
        bob.get(&path).await.refused(404, "not_found");
        shop.anyone.get(&path).await.is(401);
    }
}

#[tokio::test]
async fn the_page_shows_the_figures_in_the_buyers_language_and_markup_as_text() {
    let shop = invoicing_shop(plan()).await;
    let read_in = async |language: &str, document: &Value| {
        let request = shop.ann.request(Method::GET, &path_of(document, "")).header("accept-language", language);
        Api::send(request).await.is(200).as_str().unwrap().to_owned()
    };

    let english = buy(&shop, MUGS_AND_BOOK, with(billed_to("Ann Archer"), json!({ "language": "en" }))).await;
    let [invoice] = documents_of(&shop, &english).await;
    let page = read_in("zh-CN", &invoice).await;
    assert_shows(&page, &["<h1>Invoice</h1>", "INV-000001", "Becher GmbH", "DE123456789", "Ann Archer", "DE987654321"]);
    // Two mugs have a net of 33.59, so one's lies between two cents.
    assert_shows(&page, &["<td>2</td><td>16.7950</td><td>33.59</td>"]);
    assert_shows(&page, &["VAT 7% of 12.79</th><td>0.89<", "VAT 19% of 36.76</th><td>6.99<", "57.43 EUR"]);
    assert_shows(&read(&shop, &invoice, "?language=zh").await, &["<h1>发票</h1>"]);

    let chinese = buy(&shop, MUG, with(to_country("DE"), json!({ "language": "zh" }))).await;
    shop.refund(&chinese, json!({ "amount": 1000 })).await.is(201);
    let [invoice, credit_note] = documents_of(&shop, &chinese).await;
    assert_shows(&read_in("en", &invoice).await, &["<h1>发票</h1>", "张三", "运费", "24.94 EUR"]);
    assert_shows(
        &read_in("en", &credit_note).await,
        &["<h1>贷项通知单</h1>", "INV-000002", "折让：The mug", "10.00 EUR"],
    );

    // This order has no language, so the reader's decides.
    shop.sku_with("jug", 1000, 1, json!({ "name": "<i>Jug</i>" })).await;
    let marked_up = buy(&shop, &[("jug", 1)], billed_to("<b>Ann & Co</b>")).await;
    let [invoice] = documents_of(&shop, &marked_up).await;
    assert_shows(&read_in("zh-CN", &invoice).await, &["<h1>发票</h1>"]);
    let reply = shop.ann.get(&path_of(&invoice, "")).await;
    assert_eq!(reply.headers["content-type"], "text/html; charset=utf-8");
    assert!(reply.headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
    let page = reply.body.as_str().unwrap();
    assert_shows(page, &["<h1>Invoice</h1>", "&lt;i&gt;Jug&lt;/i&gt;", "&lt;b&gt;Ann &amp; Co&lt;/b&gt;"]);
    assert!(!page.contains("<i>") && !page.contains("<b>"), "{page}");
}

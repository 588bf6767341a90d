//! A buyer's way through the shop.

use super::*;

#[tokio::test]
async fn a_buyer_pays_watches_the_order_ship_confirms_and_returns_it() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    shop.coupon(json!({ "code": "TEN", "percent_off": 10 })).await;
    shop.grant_points(300).await;
    let (buyer, staff) = (shop.browser("ann", &[]).await, shop.browser("boss", &["admin"]).await);

    check_out(&buyer, "mug", "Ann").await;
    buyer.fill("[name=coupon]", "wrong").await;
    buyer.sees("#quote", "This coupon cannot be used").await;
    buyer.fill("[name=coupon]", "ten").await;
    buyer.fill("[name=points]", "300").await;
    buyer.sees("#quote .total", "¥15.00").await;
    buyer.submit("button[value=place]").await;
    buyer.sees("h1", "Waiting for your payment").await;
    buyer.submit("[data-do=pay] button").await;
    buyer.submit("button[value=succeeded]").await;
    buyer.sees("h1", "We are packing").await;

    let order = shop.ann.get("/v1/orders").await.is(200)["items"][0].take();
    buyer.script("window.isSamePage = true").await;
    staff.open(&staff_page(&order)).await;
    ship(&staff, "SF777").await;
    buyer.sees(".parcel", "SF777").await;
    buyer.sees(".timeline", "Shipped").await;
    assert_eq!(buyer.script("return window.isSamePage").await, true);

    buyer.submit("[data-do=confirm] button").await;
    buyer.click("[data-fold=return] summary").await;
    buyer.fill("[name='units:mug']", "1").await;
    buyer.fill("[name=reason]", "Chipped").await;
    buyer.submit("[data-do=return] button").await;
    buyer.sees("[data-return=requested]", "Chipped").await;

    staff.open("/admin/returns").await;
    staff.submit("[data-do=approve] button").await;
    staff.submit("[data-do=receive] button").await;
    shop.until_refunded(&order, &[(1500, "return")]).await;
    buyer.open(&buyer_page(&order)).await;
    buyer.sees(".sums", "Refunded").await;
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_form_sent_twice_at_once_and_again_later_places_one_order() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let buyer = shop.browser("ann", &[]).await;
    check_out(&buyer, "mug", "Ann").await;
    // These go round the page's own guard, so it is the key that is tested.
    let send_twice = "
        const body = new URLSearchParams(new FormData(document.querySelector('[data-quote]')));
        const send = () => fetch('/checkout', { method: 'POST', body }).then((answer) => new URL(answer.url).pathname);
        return Promise.all([send(), send()]);";
    let landed = buyer.script(send_twice).await;
    buyer.submit("button[value=place]").await;

    let orders = shop.ann.get("/v1/orders").await.is(200)["items"].take();
    assert_eq!(orders.as_array().unwrap().len(), 1);
    let page = buyer_page(&orders[0]);
    assert_eq!(landed, json!([page, page]));
    assert_eq!(buyer.path().await, page);
}

#[tokio::test]
async fn a_new_price_is_shown_before_it_is_charged() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let buyer = shop.browser("ann", &[]).await;
    check_out(&buyer, "mug", "Ann").await;
    // Loading the page anew leaves no quote under way that could see the new price.
    buyer.submit("button[value=quote]").await;
    shop.admin.put("/v1/admin/skus/mug", &json!({ "name": "Mug", "price": 2500 })).await.is(200);
    buyer.submit("button[value=place]").await;
    buyer.sees("[role=alert]", "The total has changed").await;
    buyer.submit("button[value=place]").await;
    buyer.sees("#live .total", "¥25.00").await;

    buyer.click("[data-fold=address] summary").await;
    buyer.fill("[name=city]", "杭州").await;
    buyer.submit("[data-do=address] button").await;
    buyer.sees("address", "杭州").await;
    buyer.click("[data-fold=cancel] summary").await;
    buyer.submit("[data-do=cancel] button").await;
    buyer.sees("h1", "This order is closed").await;
}

#[tokio::test]
async fn markup_in_a_name_and_an_address_shows_as_text() {
    const MARKUP: &str = r#""><b id="planted">bold</b> &amp;"#;
    let shop = start(web_plan()).await;
    shop.sku_with("mug", 2000, 10, json!({ "name": MARKUP })).await;
    let browser = shop.browser("ann", &["admin"]).await;
    let shows_as_text = async |selector: &str| {
        browser.sees(selector, MARKUP).await;
        assert_eq!(browser.script("return document.getElementById('planted')").await, Value::Null);
    };
    check_out(&browser, "mug", MARKUP).await;
    shows_as_text("#quote").await;
    browser.submit("button[value=place]").await;
    shows_as_text("address").await;

    let console_page = format!("/admin{}", browser.path().await);
    for (path, selector) in [("/", ".product"), (console_page.as_str(), "address"), ("/admin/skus/mug", "h1")] {
        browser.open(path).await;
        shows_as_text(selector).await;
    }
    assert_eq!(browser.errors().await, Vec::<String>::new());
}

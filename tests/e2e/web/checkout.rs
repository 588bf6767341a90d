//! What the checkout says of totals and refusals, without a browser.

use reqwest::Method;

use super::form::Form;
use super::http::{get, header, markup, post};
use super::*;

const ADDRESS: [(&str, &str); 6] = [
    ("name", "张三"),
    ("phone", "138 0000 0000"),
    ("line1", "人民路 1 号"),
    ("city", "上海"),
    ("region", ""),
    ("country", "CN"),
];

/// A shop with a fee of 8.00, and the cookies of a buyer who has a mug of 10.00 in the cart.
async fn with_cart() -> (TestShop, String) {
    let shop = start(web_plan()).await;
    shop.sku("mug", 1000, 10).await;
    shop.shipping_rates(json!([{ "country": "CN", "fee": 800 }])).await.is(200);
    let token = shop.web_token("ann", &[]);
    let added = post(&shop, "/cart", &token, &[("sku", "mug"), ("quantity", "1")]).await;
    let cart = header(&added, "set-cookie").split(';').next().unwrap();
    let cookies = format!("{token}; {cart}");
    (shop, cookies)
}

#[tokio::test]
async fn before_an_address_shipping_is_not_shown_as_free_and_no_change_is_claimed() {
    let (shop, cookies) = with_cart().await;
    let page = markup(get(&shop, "/checkout", &cookies).await);
    assert!(page.to_lowercase().contains("depends on the address") && !page.contains("¥0.00"), "{page}");

    let reply = Form::within(&shop, "/checkout", &cookies, &page, "mug=1").send(&ADDRESS).await;
    let page = markup(reply);
    assert!(page.contains("¥18.00") && !page.contains("has changed"), "{page}");
    Form::within(&shop, "/checkout", &cookies, &page, "mug=1").send(&ADDRESS).await.is(303);
}

#[tokio::test]
async fn with_a_saved_address_the_first_total_is_the_true_one() {
    let (shop, cookies) = with_cart().await;
    shop.place(&[("mug", 1)]).await;
    let page = markup(get(&shop, "/checkout", &cookies).await);
    assert!(page.contains("¥8.00") && page.contains("¥18.00"), "{page}");
    Form::within(&shop, "/checkout", &cookies, &page, "mug=1").send(&ADDRESS).await.is(303);
}

#[tokio::test]
async fn a_buyer_reads_a_refusal_in_money_and_in_their_own_words() {
    let (shop, cookies) = with_cart().await;
    shop.coupon(json!({ "code": "BIG", "amount_off": 100, "min_subtotal": 2000 })).await;
    shop.coupon(json!({ "code": "SOON", "amount_off": 100, "starts_at": "2099-01-01T00:00:00Z" })).await;
    for (language, typed, expected) in [
        ("en", ("coupon", "BIG"), "Spend at least ¥20.00"),
        ("zh-CN", ("coupon", "BIG"), "需满 ¥20.00"),
        ("zh-CN", ("coupon", "SOON"), "起可用"),
        ("zh-CN", ("points", "5"), "您现有 0 积分"),
    ] {
        let request =
            Api::new(shop.web_url()).request(Method::POST, "/checkout/quote").header("origin", shop.web_url());
        let request =
            request.header("cookie", format!("orderly_session={cookies}")).header("accept-language", language);
        let summary = markup(Api::send(request.form(&[typed])).await);
        assert!(summary.contains(expected), "{summary}");
        for internal in ["2000", "min_subtotal", "starts_at", "`"] {
            assert!(!summary.contains(internal), "{summary}");
        }
    }
}

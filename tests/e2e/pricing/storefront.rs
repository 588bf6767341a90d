//! The taxes and offers that a buyer is shown, without a browser.

use reqwest::Method;

use super::*;

#[track_caller]
fn assert_shows(page: &str, sums: &[(&str, &str)]) {
    for (label, amount) in sums {
        assert!(page.contains(&format!("<dt>{label}</dt><dd>{amount}</dd>")), "no {label} of {amount} in {page}");
    }
}

#[tokio::test]
async fn the_checkout_shows_todays_tax_and_the_order_page_the_tax_that_was_charged() {
    let shop = euro_shop(Plan { web: true, ..plan() }).await;
    let web_url = shop.stack.urls_of(Service::Web).remove(0);
    let web = Api::new(web_url.clone());
    let session = format!("orderly_session={}", shop.stack.plan.secrets.token("ann", &[]));
    let add = web.request(Method::POST, "/cart").header("cookie", &session).header("origin", web_url);
    let added = Api::send(add.form(&[("sku", "mug"), ("quantity", "1")])).await;
    let cart_cookie = added.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let open = async |path: &str| {
        let request = web.request(Method::GET, path).header("cookie", format!("{session}; {cart_cookie}"));
        Api::send(request).await.is(200).as_str().unwrap().to_owned()
    };
    let tax_is_added = with(tax_table(), json!({ "prices_include_tax": [] }));

    shop.admin.put(TAX_RATES, &tax_is_added).await.is(200);
    assert_shows(&open("/checkout").await, &[("Tax", "depends on the address"), ("Total before shipping", "€19.99")]);

    // From here on, the checkout has this order's address.
    shop.admin.put(TAX_RATES, &tax_table()).await.is(200);
    let order = buy(&shop, &[("mug", 1)], to_country("DE")).await;
    let included = [("Total", "€24.94"), ("Includes VAT 19%", "€3.98")];
    assert_shows(&open("/checkout").await, &included);

    shop.admin.put(TAX_RATES, &tax_is_added).await.is(200);
    let offer = json!({ "name": "Spring", "spend": [{ "from": 1000, "amount_off": 494 }] });
    shop.admin.post("/v1/admin/promotions", &offer).await.is(201);
    assert_shows(&open("/checkout").await, &[("Offers", "−€4.94"), ("VAT 19%", "€3.80"), ("Total", "€23.80")]);
    assert_shows(&open(&format!("/orders/{}", text(&order, "sn"))).await, &included);
    shop.assert_balanced().await;
}

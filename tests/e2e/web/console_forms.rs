//! The console's forms without a browser. Each effect is read back through the REST API.

use super::form::Form;
use super::*;
use crate::channels::stand_ins::RefundState;
use crate::channels::till_with;

async fn form<'a>(shop: &'a TestShop, path: &str, action: &str) -> Form<'a> {
    Form::open(shop, path, &shop.web_token("boss", &["admin"]), action).await
}

/// As a double click does.
async fn send_twice(form: Form<'_>, typed: &[(&str, &str)]) {
    for _ in 0..2 {
        form.send(typed).await.is(303);
    }
}

#[tokio::test]
async fn a_refund_form_sent_twice_refunds_once() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let order = shop.paid(&[("mug", 3)]).await;
    let page = staff_page(&order);
    send_twice(form(&shop, &page, "refund_units").await, &[("units:mug", "1"), ("restock", "on")]).await;
    shop.until_refunded(&order, &[(2000, "requested")]).await;
    shop.until_stock("mug", [8, 0, 2]).await;

    send_twice(form(&shop, &page, "refund_amount").await, &[("amount", "5.50")]).await;
    form(&shop, &page, "refund_amount").await.send(&[("amount", "34.51")]).await.is(409);
    // The last refund closes the order, and its repeat is still only a repeat.
    send_twice(form(&shop, &page, "refund_amount").await, &[("amount", "34.50")]).await;
    shop.until_refunded(&order, &[(2000, "requested"), (550, "requested"), (3450, "requested")]).await;
    assert_eq!(shop.order(&order).await["status"], "closed");
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_refund_form_is_refused_once_a_colleague_has_refunded_units() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let order = shop.paid(&[("mug", 3)]).await;
    let page = staff_page(&order);
    let late = Form::open(&shop, &page, &shop.web_token("fay", &["finance"]), "refund_units").await;
    form(&shop, &page, "refund_units").await.send(&[("units:mug", "1")]).await.is(303);
    assert!(late.send(&[("units:mug", "1")]).await.is(409).as_str().unwrap().contains("id=\"changed\""));
    shop.until_refunded(&order, &[(2000, "requested")]).await;
}

#[tokio::test]
async fn a_failed_refund_is_retried_or_settled() {
    let till = till_with("wechat", web_plan()).await;
    let (shop, (order, _)) = (&till.shop, till.paid().await);
    let fail = async |amount: i64| {
        till.ledger.lock().new_refunds = RefundState::Failed;
        shop.refund(&order, json!({ "amount": amount })).await.is(201);
        until("failed", async || shop.list(&order, "refunds").await[0]["status"].take()).await;
        till.ledger.lock().new_refunds = RefundState::Succeeded;
    };
    fail(500).await;
    form(shop, "/admin/refunds", "retry").await.send(&[]).await.is(303);
    shop.until_refunded(&order, &[(500, "requested")]).await;

    fail(300).await;
    let settle = form(shop, &staff_page(&order), "settle").await;
    settle.send(&[("reference", "wire 7")]).await.is(303);
    settle.send(&[("reference", "wire 8")]).await.is(409);
    shop.until_refunded(&order, &[(500, "requested"), (300, "requested")]).await;
    assert_eq!(column(&shop.list(&order, "refunds").await, "offline_reference"), json!(["wire 7", null]));
    assert_eq!(till.ledger.lock().refunds.len(), 1);
    till.finish().await;
}

#[tokio::test]
async fn a_note_sent_twice_is_added_once() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let order = shop.place(&[("mug", 1)]).await;
    for note in ["来电催单", "Use the large box"] {
        send_twice(form(&shop, &staff_page(&order), "note").await, &[("text", note)]).await;
    }
    let notes = shop.list(&order, "notes").await;
    assert_eq!(column(&notes, "text"), json!(["Use the large box", "来电催单"]));
    assert_eq!(notes[0]["actor"], "staff:boss");
}

#[tokio::test]
async fn a_sku_is_saved_and_its_stock_adjusted_once() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 2000, 10).await;
    let page = "/admin/skus/mug";
    // An unticked "On sale" is not sent at all.
    let terms = [("name", "Big mug"), ("price", "21.90"), ("reward_points", "5"), ("limit_per_member", "")];
    form(&shop, page, "save").await.send(&terms).await.is(303);
    let mug = shop.admin.get("/v1/admin/skus/mug").await.is(200);
    assert_eq!(
        json!([mug["name"], mug["price"], mug["reward_points"], mug["limit_per_member"], mug["on_sale"]]),
        json!(["Big mug", 2190, 5, null, false])
    );

    send_twice(form(&shop, page, "adjust").await, &[("delta", "-3"), ("reason", "Broken")]).await;
    assert_eq!(shop.stock("mug").await, [7, 0, 0]);
    let ledger = shop.admin.get("/v1/admin/skus/mug/adjustments").await.is(200)["items"].take();
    assert_eq!(column(&ledger, "delta"), json!([-3, 10]));
    assert_eq!(ledger[0]["reason"], "Broken");
}

#[tokio::test]
async fn a_coupon_is_created_and_switched_off() {
    let shop = start(web_plan().set("ORDERLY_TIME_ZONE", "Asia/Shanghai")).await;
    shop.sku("mug", 2000, 10).await;
    shop.sku("tea", 1000, 10).await;
    let (page, read) = ("/admin/coupons", async || shop.admin.get("/v1/admin/coupons/SPRING").await.is(200));
    let terms = [
        ("code", "SPRING"),
        ("amount_off", "5.50"),
        ("percent_off", ""),
        ("total_limit", "100"),
        ("skus", "mug, tea"),
        ("ends_at", "2099-01-01T08:00"),
    ];
    form(&shop, page, "create").await.send(&terms).await.is(303);
    let coupon = read().await;
    assert_eq!(
        json!([coupon["amount_off"], coupon["percent_off"], coupon["total_limit"], coupon["skus"], coupon["enabled"]]),
        json!([550, null, 100, ["mug", "tea"], true])
    );
    assert_eq!(time(&coupon["ends_at"]), time(&json!("2099-01-01T00:00:00Z")));

    form(&shop, page, "disable").await.send(&[]).await.is(303);
    assert_eq!(read().await["enabled"], false);
    assert_eq!(shop.try_place(&[("mug", 1)], json!({ "coupon": "SPRING" })).await.code(), "coupon_unavailable");
}

#[tokio::test]
async fn an_amount_that_could_mean_two_things_is_asked_about() {
    let shop = start(web_plan()).await;
    shop.sku("mug", 500_000, 10).await;
    let order = shop.paid(&[("mug", 1)]).await;
    let page = staff_page(&order);
    for (page, action, typed) in [
        (page.as_str(), "refund_amount", &[("amount", "2.600")][..]),
        ("/admin/skus/mug", "save", &[("name", "Mug"), ("price", "2.600")]),
        ("/admin/coupons", "create", &[("code", "C"), ("amount_off", "2.600")]),
    ] {
        let answer = form(&shop, page, action).await.send(typed).await.is(400);
        assert!(answer.as_str().unwrap().contains("could be 2.6 or 2600"), "{action}");
    }
    for typed in ["2,60", "¥1,234.50", "１２．５"] {
        form(&shop, &page, "refund_amount").await.send(&[("amount", typed)]).await.is(303);
    }
    shop.until_refunded(&order, &[(260, "requested"), (123_450, "requested"), (1250, "requested")]).await;
}

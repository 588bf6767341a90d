//! Buyers' requests to cancel paid units, and units that a packer cannot find.

use super::*;

fn mugs(quantity: i64) -> Value {
    json!({ "lines": units("mug", quantity) })
}

fn withdrawal(cancellation: &Value) -> String {
    format!("/v1/cancellations/{}/withdraw", text(cancellation, "id"))
}

#[tokio::test]
async fn units_that_a_buyer_asks_to_cancel_are_held_until_support_approves() {
    let shop = two_warehouses().await;
    let order = shop.place(&[("mug", 3)]).await;
    shop.ask_to_cancel(&order, mugs(1)).await.refused(409, "illegal_transition");
    shop.pay(&order).await;
    let (path, request) = (mine(&order, "/cancellations"), with(mugs(2), json!({ "reason": "Too many" })));
    let asked = shop.ann.post_keyed(&path, "k", &request).await.is(201);
    assert_eq!(
        fields(&asked, &["kind", "status", "reason", "lines"]),
        json!(["buyer_request", "requested", "Too many", [{ "line_id": 0, "sku": "mug", "quantity": 2 }]])
    );
    assert_eq!(shop.ann.post_keyed(&path, "k", &request).await.is(201), asked);
    assert_eq!(shop.order(&order).await["holds"], json!(["buyer_request"]));
    assert_eq!(shop.admin.get("/v1/admin/summary").await.is(200)["attention"]["open_cancellations"], 1);
    let pick = shop.picks("").await[0].take();
    assert_eq!(json!([pick["lines"][0]["quantity"], pick["is_complete"]]), json!([1, false]));

    shop.send(&order, label("A")).await.refused(409, "on_hold");
    shop.refund_units(&order, "mug", 2).await.refused(409, "on_hold");
    shop.ask_to_cancel(&order, mugs(2)).await.refused(409, "on_hold");
    shop.send(&order, parcel_of(&[("mug", 1)], "A")).await.is(201);
    assert_eq!(shop.picks("").await, json!([]));

    let approve =
        async |message: &str| shop.decide_cancellation(&asked, "approve", json!({ "message": message })).await;
    let approved = approve("Done").await.is(200);
    assert_eq!(approved["changed"], true);
    assert_eq!(approve("Done").await.is(200)["changed"], false);
    approve("Something else").await.refused(409, "illegal_transition");
    shop.decide_cancellation(&asked, "reject", json!({})).await.refused(409, "illegal_transition");
    shop.ann.act(&withdrawal(&asked)).await.refused(409, "illegal_transition");
    shop.until_refunded(&order, &[(2000, "requested")]).await;
    let refund_id = shop.list(&order, "refunds").await[0]["id"].take();
    let seen = shop.ann.get(&path).await.is(200)["items"].take();
    assert_eq!(table(&seen, &["status", "message", "refund_id"]), json!([["approved", "Done", refund_id]]));
    assert_eq!(fields(&shop.order(&order).await, &["status", "holds"]), json!(["shipped", []]));
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [9, 0, 1]);
}

#[tokio::test]
async fn a_request_that_is_rejected_or_withdrawn_frees_its_units_and_one_for_everything_closes_the_order() {
    let shop = two_warehouses().await;
    shop.shipping_rates(json!([{ "fee": 800 }])).await.is(200);
    let order = shop.paid(&[("mug", 2), ("tea", 1)]).await;
    let rejected = shop.ask_to_cancel(&order, json!({})).await.is(201);
    assert_eq!(shop.picks("").await, json!([]));
    shop.ask_to_cancel(&order, json!({})).await.refused(409, "on_hold");
    shop.decide_cancellation(&rejected, "reject", json!({ "expected_version": 1 }))
        .await
        .refused(409, "version_conflict");
    shop.decide_cancellation(&rejected, "reject", json!({ "message": "It is packed" })).await.is(200);
    assert_eq!(shop.picks("").await[0]["is_complete"], true);

    let withdrawn = shop.ask_to_cancel(&order, mugs(1)).await.is(201);
    shop.member("bob").act(&withdrawal(&withdrawn)).await.refused(404, "not_found");
    for is_change in [true, false] {
        assert_eq!(shop.ann.act(&withdrawal(&withdrawn)).await.is(200)["changed"], is_change);
    }
    let approved = shop.ask_to_cancel(&order, json!({})).await.is(201);
    shop.decide_cancellation(&approved, "approve", json!({})).await.is(200);
    shop.until_refunded(&order, &[(3300, "requested")]).await;
    assert_eq!(shop.order(&order).await["close_reason"], "refund_close");

    let closed = shop.paid(&[("mug", 1)]).await;
    let overtaken = shop.ask_to_cancel(&closed, json!({})).await.is(201);
    shop.admin.act(&theirs(&closed, "/refund-close")).await.is(200);
    let overtaken = shop.admin.get(&format!("/v1/admin/cancellations/{}", text(&overtaken, "id"))).await.is(200);
    assert_eq!(fields(&overtaken, &["status", "refund_id"]), json!(["approved", null]));

    assert_eq!(
        column(&shop.list(&order, "cancellations").await, "status"),
        json!(["approved", "withdrawn", "rejected"])
    );
    let found = shop.admin.all("/v1/admin/cancellations?status=approved&limit=1").await.unwrap();
    assert_eq!(column(&found.into(), "id"), json!([overtaken["id"], approved["id"]]));
    shop.assert_balanced().await;
    assert_eq!([shop.stock("mug").await, shop.stock("tea").await], [[10, 0, 0]; 2]);
}

#[tokio::test]
async fn a_short_pick_goes_before_support_and_its_units_are_written_off() {
    let shop = two_warehouses().await;
    shop.transfer("mug", "main", "north", 3).await.is(200);
    let order = shop.paid(&[("mug", 9)]).await;
    assert_invalid(shop.short_pick(&order, mugs(1)).await, "location");
    shop.short_pick(&order, at("north", mugs(3))).await.refused(409, "out_of_stock");

    let found_later = shop.short_pick(&order, mugs(3)).await.is(201);
    assert_eq!(fields(&found_later, &["kind", "location"]), json!(["short_pick", "main"]));
    shop.decide_cancellation(&found_later, "reject", json!({})).await.is(200);

    let missing = shop.short_pick(&order, at("north", with(mugs(2), json!({ "reason": "Empty bin" })))).await.is(201);
    assert_eq!(shop.order(&order).await["holds"], json!(["short_pick"]));
    assert_eq!(shop.picks("&location=north").await, json!([]));
    assert_eq!(shop.picks("&location=main").await[0]["lines"][0]["quantity"], 7);
    let seen = shop.ann.get(&mine(&order, "/cancellations?status=requested")).await.is(200)["items"].take();
    assert_eq!(table(&seen, &["id", "location", "reason"]), json!([[missing["id"], null, null]]));
    shop.ann.act(&withdrawal(&missing)).await.refused(403, "forbidden");

    shop.decide_cancellation(&missing, "approve", json!({})).await.is(200);
    shop.until_refunded(&order, &[(2000, "requested")]).await;
    shop.ship(&order).await;
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "north": [1, 0, 0] }));
    assert_eq!(shop.stock("mug").await, [1, 0, 7]);
    assert_eq!(
        fields(&shop.ledger("mug", "north").await[0], &["delta", "reason"]),
        json!([-2, "shortfall written off"])
    );
}

#[tokio::test]
async fn units_that_a_stocktake_has_found_missing_are_written_off_once() {
    let shop = two_warehouses().await;
    let (order, unpaid) = (shop.paid(&[("mug", 3)]).await, shop.place(&[("mug", 7)]).await);
    assert_eq!(shop.take_stock("mug", "main", 9).await.is(200)["shortfall"], 1);
    let missing = shop.short_pick(&order, mugs(1)).await.is(201);
    shop.decide_cancellation(&missing, "approve", json!({})).await.is(200);
    shop.assert_balanced().await;
    shop.cancel(&unpaid).await.is(200);
    shop.until_shelves("mug", json!({ "main": [7, 0, 2] })).await;

    // Closing the order grants its open short pick, so only the other unit goes back on sale.
    shop.short_pick(&order, mugs(1)).await.is(201);
    shop.admin.act(&theirs(&order, "/refund-close")).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [8, 0, 0]);
    assert_eq!(shop.inspect_sku("mug").await["locations"][0]["shortfall"], Value::Null);
}

#[tokio::test]
async fn a_stocktake_after_a_short_pick_has_the_last_word() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 3)]).await;
    let missing = shop.short_pick(&order, mugs(1)).await.is(201);
    shop.assert_balanced().await;
    assert_eq!(shop.take_stock("mug", "main", 9).await.is(200)["delta"], -1);
    shop.decide_cancellation(&missing, "approve", json!({})).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "main": [7, 0, 2] }));
}

#[tokio::test]
async fn a_missing_unit_does_not_go_back_on_sale_when_another_location_sends_one() {
    let shop = two_warehouses().await;
    shop.sku("vase", 1000, 1).await;
    shop.adjust("vase", "north", 5).await.is(200);
    let order = shop.paid(&[("vase", 1)]).await;
    let report = shop.short_pick(&order, json!({ "lines": units("vase", 1) })).await.is(201);
    shop.decide_cancellation(&report, "reject", json!({})).await.is(200);
    shop.send(&order, at("north", label("SF1"))).await.is(201);
    shop.until_shelves("vase", json!({ "north": [4, 0, 0] })).await;
    assert_eq!(column(&shop.ledger("vase", "main").await, "delta"), json!([-1, 1]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_short_pick_adds_nothing_to_a_shortfall_that_a_delivery_has_covered_since() {
    let shop = two_warehouses().await;
    shop.sku("vase", 1000, 1).await;
    let order = shop.paid(&[("vase", 1)]).await;
    assert_eq!(shop.take_stock("vase", "main", 0).await.is(200)["shortfall"], 1);
    let report = shop.short_pick(&order, json!({ "lines": units("vase", 1) })).await.is(201);
    shop.adjust("vase", "main", 5).await.is(200);
    shop.decide_cancellation(&report, "approve", json!({})).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.stock("vase").await, [5, 0, 0]);
}

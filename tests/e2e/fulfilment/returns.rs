//! Returns of any units that have been sent, and what really comes back.

use super::*;

#[tokio::test]
async fn sent_units_can_be_returned_before_completion_and_staff_can_open_a_late_return() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 3)]).await;
    shop.send(&order, parcel_of(&[("mug", 1)], "A")).await.is(201);
    assert_eq!(shop.quantities(&order, "returnable").await, json!([1]));
    shop.ask_to_return(&order, units("mug", 2)).await.refused(409, "refund_exceeds_paid");
    let early = shop.expect_return(&order, json!([{ "line_id": 0, "quantity": 1 }])).await;
    assert_eq!(shop.quantities(&order, "returnable").await, json!([0]));
    shop.decide_return(&early, "receive", json!({ "restock": true })).await.is(200);
    assert_eq!(shop.order(&order).await["status"], "pending_shipment");
    assert_eq!(shop.picks("").await[0]["lines"][0]["quantity"], 2, "a return takes none of the unsent units");
    shop.until_shelves("mug", json!({ "main": [8, 0, 2] })).await;

    shop.deliver(&order).await;
    execute(&shop.orders_db, "UPDATE orders SET completed_at = completed_at - INTERVAL 30 DAY").await;
    shop.ask_to_return(&order, units("mug", 1)).await.refused(409, "illegal_transition");
    let request = json!({ "lines": units("mug", 1), "reason": "By phone" });
    let open = async || shop.admin.post_keyed(&theirs(&order, "/returns"), "k", &request).await.is(201);
    let late = open().await;
    assert_eq!(fields(&late, &["member_id", "status", "refund_amount"]), json!(["ann", "requested", 1000]));
    assert_eq!(open().await, late);
    assert_eq!(column(&shop.ann.get("/v1/returns").await.is(200)["items"], "id"), json!([late["id"], early["id"]]));
    let logged = shop.admin.get("/v1/admin/actions/orders").await.is(200)["items"][0].take();
    assert_eq!(fields(&logged, &["action", "actor"]), json!(["open_return", "staff:boss"]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_decision_carries_a_message_and_an_approval_says_where_to_send_the_goods() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 4)]).await;
    shop.ship(&order).await;
    let seen = async |subject: &Value| {
        let subject = shop.ann.get(&format!("/v1/returns/{}", text(subject, "id"))).await.is(200);
        fields(&subject, &["status", "message", "return_address"])
    };
    let rejected = shop.ask_to_return(&order, units("mug", 1)).await.is(201);
    shop.decide_return(&rejected, "reject", json!({ "message": "It has been used" })).await.is(200);
    assert_eq!(seen(&rejected).await, json!(["rejected", "It has been used", null]));
    assert_eq!(seen(&shop.expect_return(&order, units("mug", 1)).await).await, json!(["approved", null, null]));

    let north = json!({ "name": "North", "priority": 1, "address": "1 Dock Road" });
    shop.admin.put("/v1/admin/locations/north", &north).await.is(200);
    let usual = shop.expect_return(&order, units("mug", 1)).await;
    assert_eq!(seen(&usual).await, json!(["approved", null, "1 Dock Road"]));

    let special = shop.ask_to_return(&order, units("mug", 1)).await.is(201);
    let approval = json!({ "message": "Pack it well", "return_address": "2 Kiln Lane" });
    for is_change in [true, false] {
        assert_eq!(shop.decide_return(&special, "approve", approval.clone()).await.is(200)["changed"], is_change);
    }
    assert_eq!(shop.decide_return(&special, "approve", json!({})).await.is(200)["changed"], false);
    for other in [json!({ "message": "Another" }), json!({ "return_address": "Another" })] {
        shop.decide_return(&special, "approve", other).await.refused(409, "illegal_transition");
    }
    assert_eq!(seen(&special).await, json!(["approved", "Pack it well", "2 Kiln Lane"]));
}

#[tokio::test]
async fn only_the_units_that_came_are_refunded_and_each_is_restocked_or_not_where_it_arrived() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 4), ("tea", 1)]).await;
    shop.deliver(&order).await;
    let subject = shop.expect_return(&order, lines(&[("mug", 4), ("tea", 1)])).await;
    let receive = async |reception: Value| shop.decide_return(&subject, "receive", reception).await;
    assert_invalid(receive(json!({})).await, "restock");
    assert_invalid(receive(at("nowhere", json!({ "restock": true }))).await, "location");
    assert_invalid(receive(json!({ "restock": true, "lines": [] })).await, "lines");
    receive(json!({ "restock": true, "lines": units("mug", 5) })).await.refused(409, "refund_exceeds_paid");

    let came = json!([{ "sku": "mug", "quantity": 2 }, { "line_id": 0, "quantity": 1, "restock": false }]);
    let reception = at("north", json!({ "restock": true, "lines": came, "message": "One was broken" }));
    let received = receive(reception.clone()).await.is(200)["return"].take();
    assert_eq!(
        fields(&received, &["refund_amount", "message", "received"]),
        json!([3000, "One was broken", [{ "line_id": 0, "sku": "mug", "quantity": 3, "restocked": 2 }]])
    );
    assert_eq!(receive(reception.clone()).await.is(200)["changed"], false);
    receive(at("main", reception)).await.refused(409, "illegal_transition");
    shop.until_refunded(&order, &[(3000, "return")]).await;
    assert_eq!(shop.quantities(&order, "returnable").await, json!([1, 1]));
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "main": [6, 0, 0], "north": [2, 0, 0] }));

    // With no location named, units go back to the one that they left from.
    shop.transfer("tea", "main", "north", 9).await.is(200);
    let far = shop.paid(&[("tea", 2)]).await;
    shop.ship(&far).await;
    let subject = shop.expect_return(&far, units("tea", 1)).await;
    shop.decide_return(&subject, "receive", json!({ "restock": true })).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("tea").await, json!({ "north": [8, 0, 0] }));
}

#[tokio::test]
async fn the_shipping_fee_goes_back_with_the_last_of_the_goods_unless_staff_keep_it() {
    let shop = two_warehouses().await;
    shop.shipping_rates(json!([{ "fee": 800 }])).await.is(200);
    for (choice, last, status) in [(json!({}), 1800, "closed"), (json!({ "refund_shipping": false }), 1000, "shipped")]
    {
        let order = shop.paid(&[("mug", 2)]).await;
        shop.ship(&order).await;
        let first = shop.expect_return(&order, units("mug", 1)).await;
        let too_soon = json!({ "restock": true, "refund_shipping": true });
        assert_invalid(shop.decide_return(&first, "receive", too_soon).await, "refund_shipping");
        shop.decide_return(&first, "receive", json!({ "restock": true })).await.is(200);

        let second = shop.expect_return(&order, units("mug", 1)).await;
        assert_eq!(second["refund_amount"], 1800);
        shop.decide_return(&second, "receive", with(choice, json!({ "restock": true }))).await.is(200);
        shop.until_refunded(&order, &[(1000, "return"), (last, "return")]).await;
        assert_eq!(shop.order(&order).await["status"], status);
    }
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [10, 0, 0]);
}

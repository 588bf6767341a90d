//! Sending an order in parts, and correcting or voiding a parcel.

use super::*;

#[tokio::test]
async fn an_order_leaves_in_parcels_and_the_last_one_ships_it() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 3), ("tea", 2)]).await;
    let path = theirs(&order, "/shipments");
    let request =
        with(label("A"), json!({ "lines": [{ "line_id": 0, "quantity": 1 }, { "sku": "mug", "quantity": 1 }] }));
    let first = shop.admin.post_keyed(&path, "k", &request).await.is(201);
    assert_eq!(
        fields(&first, &["lines", "carrier", "tracking_number", "location"]),
        json!([[{ "line_id": 0, "sku": "mug", "quantity": 2 }], "SF", "A", "main"])
    );
    assert_eq!(shop.admin.post_keyed(&path, "k", &request).await.is(201), first);
    shop.admin.post_keyed(&path, "k", &parcel_of(&[("tea", 1)], "A")).await.refused(422, "idempotency_key_reused");

    let partly = shop.ann.get(&mine(&order, "")).await.is(200);
    assert_eq!(fields(&partly, &["status", "version", "auto_confirm_at"]), json!(["pending_shipment", 2, null]));
    assert_eq!(partly["shipments"], json!([first]));
    assert_eq!(table(&partly["lines"], &["shipped_quantity", "unshipped_quantity"]), json!([[2, 1], [0, 2]]));
    assert_eq!(table(&shop.picks("").await[0]["lines"], &["sku", "quantity"]), json!([["mug", 1], ["tea", 2]]));
    shop.until_shelves("mug", json!({ "main": [7, 0, 1] })).await;
    shop.ann.act(&mine(&order, "/confirm-receipt")).await.refused(409, "illegal_transition");

    shop.send(&order, parcel_of(&[("tea", 1)], "B")).await.is(201);
    let shipped = shop.admin.post(&theirs(&order, "/ship"), &label("C")).await.is(200)["order"].take();
    assert_eq!(fields(&shipped, &["status", "shipment"]), json!(["shipped", label("C")]));
    assert_eq!(table(&shipped["shipments"][2]["lines"], &["sku", "quantity"]), json!([["mug", 1], ["tea", 1]]));
    assert!(shipped["auto_confirm_at"].is_string());
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay", "add_shipment", "add_shipment", "ship"]));
    shop.send(&order, label("D")).await.refused(409, "illegal_transition");
    for tracking_number in ["A", "B", "C"] {
        assert_eq!(shop.search("tracking_number", tracking_number).await, json!([order["sn"]]));
    }
    assert_eq!(shop.picks("").await, json!([]));
    shop.assert_balanced().await;
    assert_eq!([shop.stock("mug").await, shop.stock("tea").await], [[7, 0, 3], [8, 0, 2]]);
}

#[tokio::test]
async fn a_parcel_can_be_corrected_and_can_be_voided_until_the_order_has_shipped() {
    let shop = two_warehouses().await;
    let order = shop.paid(&[("mug", 3)]).await;
    let first = shop.send(&order, parcel_of(&[("mug", 1)], "A")).await.is(201);
    let second = shop.send(&order, parcel_of(&[("mug", 1)], "B")).await.is(201);
    let corrected = shop.admin.put(&parcel_path(&order, &first, ""), &label("A2")).await.is(200);
    assert_eq!(column(&corrected["shipments"], "tracking_number"), json!(["A2", "B"]));
    assert_eq!(shop.search("tracking_number", "A").await, json!([]));

    let void = parcel_path(&order, &second, "/void");
    shop.admin.post(&void, &json!({ "expected_version": 3 })).await.refused(409, "version_conflict");
    let voided = shop.admin.act(&void).await.is(200);
    assert_eq!(voided["changed"], true);
    assert_eq!(column(&voided["order"]["shipments"], "id"), json!([first["id"]]));
    assert_eq!(voided["order"]["shipment"], label("A2"));
    assert_eq!(shop.admin.act(&void).await.is(200)["changed"], false);
    shop.admin.put(&parcel_path(&order, &second, ""), &label("B2")).await.refused(409, "illegal_transition");
    let unknown = json!({ "id": order_types::ShipmentId::generate() });
    shop.admin.act(&parcel_path(&order, &unknown, "/void")).await.refused(404, "not_found");
    assert_eq!(shop.picks("").await[0]["lines"][0]["quantity"], 2);
    shop.until_shelves("mug", json!({ "main": [7, 0, 2] })).await;

    // A parcel that the buyer is sending back has plainly left.
    let subject = shop.ask_to_return(&order, units("mug", 1)).await.is(201);
    shop.admin.act(&parcel_path(&order, &first, "/void")).await.refused(409, "illegal_transition");
    shop.decide_return(&subject, "reject", json!({})).await.is(200);

    let last = shop.send(&order, label("C")).await.is(201);
    shop.admin.act(&parcel_path(&order, &last, "/void")).await.refused(409, "illegal_transition");
    let relabelled = shop.admin.put(&theirs(&order, "/shipment"), &label("C2")).await.is(200);
    assert_eq!(column(&relabelled["shipments"], "tracking_number"), json!(["A2", "C2"]));
    assert_eq!(
        shop.events_of(&order).await,
        json!([
            "place",
            "pay",
            "add_shipment",
            "add_shipment",
            "change_shipment",
            "void_shipment",
            "ship",
            "change_shipment"
        ])
    );
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "main": [7, 0, 0] }));
}

#[tokio::test]
async fn once_a_parcel_has_left_the_rest_is_refunded_by_lines_and_that_ships_the_order() {
    let shop = two_warehouses().await;
    shop.shipping_rates(json!([{ "fee": 800 }])).await.is(200);
    let order = shop.paid(&[("mug", 3)]).await;
    shop.send(&order, parcel_of(&[("mug", 1)], "A")).await.is(201);
    assert_eq!(shop.order(&order).await["allowed_events"], json!(["ship"]));
    let refused = shop.admin.act(&theirs(&order, "/refund-close")).await.refused(409, "illegal_transition");
    assert!(refused.contains("a parcel has left"), "{refused}");
    assert_eq!(shop.refund_units(&order, "mug", 2).await.is(201)["amount"], 2000, "the fee has been used");
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay", "add_shipment", "refund_lines", "ship"]));
    assert!(shop.order(&order).await["auto_confirm_at"].is_string());

    let undone = shop.paid(&[("mug", 2)]).await;
    shop.send(&undone, parcel_of(&[("mug", 1)], "B")).await.is(201);
    shop.refund(&undone, json!({ "amount": 2800 })).await.is(201);
    assert_eq!(shop.events_of(&undone).await, json!(["place", "pay", "add_shipment", "ship", "return_close"]));

    let never_left = shop.paid(&[("mug", 2)]).await;
    let sent = shop.send(&never_left, parcel_of(&[("mug", 1)], "C")).await.is(201);
    shop.admin.act(&parcel_path(&never_left, &sent, "/void")).await.is(200);
    shop.admin.act(&theirs(&never_left, "/refund-close")).await.is(200);
    shop.until_refunded(&never_left, &[(2800, "requested")]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [8, 0, 2], "only the units of the two standing parcels are gone");
}

#[tokio::test]
async fn a_request_for_units_that_the_order_does_not_have_names_the_cause_and_changes_nothing() {
    let shop = two_warehouses().await;
    let (unpaid, order) = (shop.place(&[("tea", 1)]).await, shop.paid(&[("mug", 3)]).await);
    shop.send(&unpaid, label("A")).await.refused(409, "illegal_transition");
    shop.send(&order, parcel_of(&[("mug", 1)], "A")).await.is(201);
    shop.assert_balanced().await;
    let state = async || {
        json!([shop.order(&order).await, shop.inspect_sku("mug").await, shop.list(&order, "cancellations").await])
    };
    let before = state().await;

    for (api, path, rest) in [
        (&shop.admin, theirs(&order, "/shipments"), label("B")),
        (&shop.admin, theirs(&order, "/short-picks"), json!({})),
        (&shop.ann, mine(&order, "/cancellations"), json!({})),
    ] {
        let ask = async |wanted: Value| api.post(&path, &with(rest.clone(), json!({ "lines": wanted }))).await;
        for (wanted, cause) in [
            (json!([]), "lines"),
            (units("mug", 0), "lines[0].quantity"),
            (json!([{ "quantity": 1 }]), "`line_id` or `sku`"),
            (json!([{ "line_id": 1, "quantity": 1 }]), "no line 1"),
            (json!([{ "line_id": -1, "quantity": 1 }]), "no line -1"),
            (json!([{ "line_id": 0, "sku": "tea", "quantity": 1 }]), "line 0 is `mug`"),
        ] {
            assert_invalid(ask(wanted).await, cause);
        }
        ask(units("tea", 1)).await.refused(422, "unknown_sku");
        for too_many in [units("mug", 3), lines(&[("mug", 2), ("mug", 1)])] {
            assert_eq!(
                ask(too_many).await.refused(409, "illegal_transition"),
                "`mug`: 3 asked for, and 2 left to send"
            );
        }
    }
    assert_invalid(shop.send(&order, at("nowhere", label("B"))).await, "location");
    assert_invalid(shop.short_pick(&order, at("nowhere", json!({ "lines": units("mug", 1) }))).await, "location");
    assert_invalid(shop.send(&order, json!({})).await, "tracking_number");
    assert_invalid(shop.send(&order, json!({ "carrier": "SF" })).await, "tracking_number");
    shop.assert_balanced().await;
    assert_eq!(state().await, before);
}

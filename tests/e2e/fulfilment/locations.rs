//! Stock at several locations: counts, ledgers, allocation, and sending from elsewhere.

use super::*;

#[tokio::test]
async fn locations_are_listed_by_priority_and_are_limited_in_number() {
    let shop = shop().await;
    let listed = async || shop.admin.get("/v1/admin/locations").await.is(200)["items"].take();
    assert_eq!(table(&listed().await, &["code", "priority"]), json!([["main", 0]]));
    shop.put_location("north", 5).await.is(200);
    shop.put_location("south", 2).await.is(200);
    assert_eq!(column(&listed().await, "code"), json!(["main", "south", "north"]));
    let terms = json!({ "name": "北仓", "priority": -1, "address": "1 Dock Road" });
    let replaced = shop.admin.put("/v1/admin/locations/north", &terms).await.is(200);
    assert_eq!(replaced, with(terms, json!({ "code": "north" })));
    assert_eq!(listed().await[0], replaced);

    shop.put_location("NORTH", 1).await.refused(409, "already_exists");
    assert_invalid(shop.put_location("east", 1_000_001).await, "priority");
    shop.sku("mug", 1000, 0).await;
    shop.adjust("mug", "NORTH", 2).await.is(200);
    assert_eq!(shop.shelves("mug").await, json!({ "north": [2, 0, 0] }));

    for index in 3..100 {
        shop.put_location(&format!("store-{index}"), index).await.is(200);
    }
    assert_invalid(shop.put_location("one-more", 1).await, "100");
    shop.put_location("south", 3).await.is(200);
    assert_eq!(listed().await.as_array().unwrap().len(), 100);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn each_location_has_its_own_counts_and_ledger() {
    let shop = two_warehouses().await;
    assert_eq!(shop.adjust("mug", "north", 4).await.is(200)["available"], 14);
    let request = json!({ "from": "main", "to": "north", "quantity": 3 });
    for _ in 0..2 {
        let moved = shop.admin.post_keyed("/v1/admin/skus/mug/transfers", "k", &request).await.is(200);
        assert_eq!(table(&moved["locations"], &["location", "available"]), json!([["main", 7], ["north", 7]]));
    }
    let counted = shop.take_stock("mug", "north", 5).await.is(200);
    assert_eq!(json!([counted["delta"], counted["shortfall"], counted["sku"]["available"]]), json!([-2, 0, 12]));

    shop.place(&[("mug", 6)]).await;
    shop.transfer("mug", "main", "north", 2).await.refused(409, "out_of_stock");
    shop.adjust("mug", "north", -6).await.refused(409, "out_of_stock");
    shop.transfer("mug", "main", "main", 1).await.refused(400, "invalid_request");
    shop.transfer("nothing", "main", "north", 1).await.refused(404, "not_found");
    assert_invalid(shop.transfer("mug", "main", "north", 0).await, "quantity");
    assert_invalid(shop.transfer("mug", "nowhere", "north", 1).await, "from");
    assert_invalid(shop.transfer("mug", "main", "nowhere", 1).await, "to");
    assert_invalid(shop.adjust("mug", "nowhere", 1).await, "location");
    assert_invalid(shop.take_stock("mug", "nowhere", 1).await, "location");
    assert_invalid(shop.admin.get("/v1/admin/skus/mug/adjustments?location=nowhere").await, "location");

    assert_eq!(shop.shelves("mug").await, json!({ "main": [1, 6, 0], "north": [5, 0, 0] }));
    assert_eq!(column(&shop.ledger("mug", "main").await, "delta"), json!([-3, 10]));
    assert_eq!(
        table(&shop.ledger("mug", "north").await, &["location", "delta"]),
        json!([["north", -2], ["north", 3], ["north", 4]])
    );
    assert_eq!(shop.admin.all("/v1/admin/skus/mug/adjustments?limit=2").await.unwrap().len(), 5);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_shortfall_is_written_off_only_at_its_own_location() {
    let shop = two_warehouses().await;
    shop.adjust("mug", "north", 3).await.is(200);
    let order = shop.place(&[("mug", 13)]).await;
    let counted = shop.take_stock("mug", "north", 1).await.is(200);
    assert_eq!(fields(&counted, &["delta", "shortfall"]), json!([0, 2]));
    assert_eq!(column(&counted["sku"]["locations"], "shortfall"), json!([null, 2]));

    assert_eq!(shop.adjust("mug", "main", 1).await.is(200)["available"], 1);
    shop.cancel(&order).await.is(200);
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "main": [11, 0, 0], "north": [1, 0, 0] }));
    assert_eq!(
        fields(&shop.ledger("mug", "north").await[0], &["delta", "reason"]),
        json!([-2, "shortfall written off"])
    );
}

#[tokio::test]
async fn a_cart_goes_to_the_first_location_that_covers_it_or_else_by_priority() {
    let shop = two_warehouses().await;
    shop.transfer("mug", "main", "north", 7).await.is(200);
    shop.transfer("tea", "main", "north", 5).await.is(200);
    let near = shop.paid(&[("mug", 1), ("tea", 1)]).await;
    let far = shop.paid(&[("mug", 3), ("tea", 1)]).await;
    let split = shop.paid(&[("mug", 5), ("tea", 1)]).await;
    let refused = shop.try_place(&[("mug", 2)], json!({})).await.refused(409, "out_of_stock");
    assert_eq!(refused, "`mug` has 1 available, 2 requested");
    shop.until_shelves("mug", json!({ "main": [0, 0, 3], "north": [1, 0, 6] })).await;
    shop.until_shelves("tea", json!({ "main": [3, 0, 2], "north": [4, 0, 1] })).await;

    let all = shop.picks("").await;
    assert_eq!(column(&all, "sn"), json!([near["sn"], far["sn"], split["sn"]]));
    assert_eq!(table(&all[2]["lines"], &["sku", "quantity"]), json!([["mug", 5], ["tea", 1]]));
    assert_eq!(
        all[2]["locations"],
        json!([
            { "location": "main", "lines": [{ "line_id": 0, "sku": "mug", "quantity": 2 }, { "line_id": 1, "sku": "tea", "quantity": 1 }] },
            { "location": "north", "lines": [{ "line_id": 0, "sku": "mug", "quantity": 3 }] },
        ])
    );
    assert_eq!(column(&shop.picks("&location=main").await, "sn"), json!([near["sn"], split["sn"]]));
    let north = shop.picks("&location=NORTH").await;
    assert_eq!(table(&north, &["sn", "is_complete"]), json!([[far["sn"], true], [split["sn"], false]]));
    assert_eq!(table(&north[1]["lines"], &["sku", "quantity"]), json!([["mug", 3]]));
    assert_invalid(shop.admin.get("/v1/admin/pick-list?location=nowhere").await, "location");

    assert_eq!(shop.send(&far, label("A")).await.is(201)["location"], "north");
    assert_eq!(shop.send(&split, label("B")).await.is(201)["location"], Value::Null);
    assert_eq!(shop.picks("&location=north").await, json!([]));

    shop.put_location("north", -1).await.is(200);
    shop.place(&[("tea", 1)]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("tea").await, json!({ "main": [3, 0, 1], "north": [3, 1, 0] }));
}

#[tokio::test]
async fn sending_from_elsewhere_moves_the_allocation_or_is_refused() {
    let shop = two_warehouses().await;
    shop.adjust("mug", "north", 3).await.is(200);
    let order = shop.paid(&[("mug", 4), ("tea", 1)]).await;
    for wanted in [&[("mug", 4)][..], &[("mug", 1), ("tea", 1)]] {
        shop.send(&order, at("north", parcel_of(wanted, "A"))).await.refused(409, "out_of_stock");
    }
    shop.until_shelves("mug", json!({ "main": [6, 0, 4], "north": [3, 0, 0] })).await;
    assert_eq!(shop.order(&order).await["version"], 1);

    let (path, request) = (theirs(&order, "/shipments"), at("north", parcel_of(&[("mug", 2)], "A")));
    let sent = shop.admin.post_keyed(&path, "k", &request).await.is(201);
    assert_eq!(sent["location"], "north");
    assert_eq!(shop.admin.post_keyed(&path, "k", &request).await.is(201), sent);
    shop.until_shelves("mug", json!({ "main": [8, 0, 2], "north": [1, 0, 0] })).await;

    // The units of a voided parcel are on the shelf that it was packed from.
    shop.admin.act(&parcel_path(&order, &sent, "/void")).await.is(200);
    shop.until_shelves("mug", json!({ "main": [8, 0, 2], "north": [1, 0, 2] })).await;
    let shipped = shop.admin.post(&theirs(&order, "/ship"), &at("main", label("B"))).await.is(200);
    assert_eq!(column(&shipped["order"]["shipments"], "location"), json!(["main"]));
    shop.assert_balanced().await;
    assert_eq!(shop.shelves("mug").await, json!({ "main": [6, 0, 0], "north": [3, 0, 0] }));
}

#[tokio::test]
async fn a_move_whose_parcel_is_never_stored_is_finished_in_the_background() {
    let shop = two_warehouses().await;
    shop.adjust("mug", "north", 2).await.is(200);
    let order = shop.paid(&[("mug", 2)]).await;
    let fail = "CREATE TRIGGER fail BEFORE INSERT ON parcels FOR EACH ROW SIGNAL SQLSTATE '45000'";
    execute(&shop.orders_db, fail).await;
    shop.send(&order, at("north", label("A"))).await.refused(500, "internal");
    execute(&shop.orders_db, "DROP TRIGGER fail").await;
    assert_eq!(shop.audit().await["violations"], json!([]));

    shop.until_shelves("mug", json!({ "main": [10, 0, 0], "north": [0, 0, 2] })).await;
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay", "allocate"]));
    assert_eq!(shop.send(&order, label("A")).await.is(201)["location"], "north");
    shop.assert_balanced().await;
}

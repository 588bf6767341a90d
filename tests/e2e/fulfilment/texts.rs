//! Notes, reasons and messages: who sees them, and that erasure removes them.

use super::*;
use crate::back_office::tables_holding;

#[tokio::test]
async fn a_refunds_note_is_for_staff_and_erasure_removes_every_text_of_after_sales() {
    const MARK: &str = "Ms Marker";
    let shop = two_warehouses().await;
    let (order, closed) = (shop.paid(&[("mug", 4)]).await, shop.paid(&[("tea", 1)]).await);
    shop.admin.post(&theirs(&closed, "/refund-close"), &json!({ "note": MARK })).await.is(200);
    assert_eq!(shop.refund(&order, json!({ "amount": 100, "note": MARK })).await.is(201)["note"], MARK);
    let voided = shop.send(&order, parcel_of(&[("mug", 1)], MARK)).await.is(201);
    shop.admin.put(&parcel_path(&order, &voided, ""), &label("SF2")).await.is(200);
    shop.admin.act(&parcel_path(&order, &voided, "/void")).await.is(200);
    let request = json!({ "lines": units("mug", 1), "reason": MARK });
    for held in [shop.ask_to_cancel(&order, request.clone()).await, shop.short_pick(&order, request).await] {
        shop.decide_cancellation(&held.is(201), "reject", json!({ "message": MARK })).await.is(200);
    }
    shop.deliver(&order).await;
    let subject = shop.ask_to_return(&order, units("mug", 1)).await.is(201);
    shop.decide_return(&subject, "approve", json!({ "return_address": MARK })).await.is(200);
    shop.decide_return(&subject, "receive", json!({ "restock": true, "message": MARK, "note": MARK })).await.is(200);
    shop.until_refunded(&order, &[(100, "requested"), (1000, "return")]).await;
    shop.until_refunded(&closed, &[(500, "requested")]).await;

    for (order, count) in [(&order, 2), (&closed, 1)] {
        assert_eq!(column(&shop.list(order, "refunds").await, "note"), json!(vec![MARK; count]));
        let seen = shop.ann.get(&mine(order, "/refunds")).await.is(200);
        assert!(!seen.to_string().contains(MARK), "{seen}");
    }
    assert_eq!(tables_holding(&shop.orders_db, MARK).await, ["cancellations", "parcels", "refunds", "returns"]);
    shop.admin.act("/v1/admin/members/ann/erase").await.is(200);
    for db in [&shop.orders_db, &shop.inventory_db] {
        assert_eq!(tables_holding(db, MARK).await, [""; 0]);
    }
    assert_eq!(
        table(&shop.list(&order, "cancellations").await, &["reason", "message"]),
        json!([[null, null], [null, null]])
    );
    shop.assert_balanced().await;
}

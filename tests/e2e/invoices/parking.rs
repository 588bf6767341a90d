//! An order whose documents cannot be issued.

use super::*;

const PARKED: &str = "/v1/admin/parked-messages";

#[tokio::test]
async fn an_order_that_cannot_be_invoiced_is_parked_takes_no_number_and_can_be_replayed() {
    let shop = invoicing_shop(plan()).await;
    let parked = async || shop.admin.get(PARKED).await.is(200)["items"].take();
    pause_issuer(&shop).await;
    let refunded = shop.paid(MUG).await;
    shop.refund(&refunded, json!({ "amount": 500 })).await.is(201);
    shop.until_refunded(&refunded, &[(500, "requested")]).await;
    let ordinary = shop.paid(MUG).await;
    shop.until_relayed().await;

    // The first order now fails at its credit note, when its invoice has already taken a number.
    execute(&shop.orders_db, "DELETE FROM invoice_series WHERE kind = 'credit_note'").await;
    resume_issuer(&shop).await;
    let [invoice] = documents_of(&shop, &ordinary).await;
    assert_eq!(invoice["number"], "INV-000001");
    until(json!(["invoices"]), async || column(&parked().await, "queue")).await;
    let message = parked().await[0].take();
    assert!(text(&message, "body").contains(text(&refunded, "sn")), "{message}");

    execute(&shop.orders_db, "INSERT INTO invoice_series (kind) VALUES ('credit_note')").await;
    shop.admin.act(&format!("{PARKED}/{}/replay", text(&message, "id"))).await.is(204);
    let [invoice, credit_note] = documents_of(&shop, &refunded).await;
    assert_eq!([&invoice["number"], &credit_note["number"]], ["INV-000002", "CN-000001"]);
    assert_eq!(parked().await, json!([]));
    shop.assert_balanced().await;
}

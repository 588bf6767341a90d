//! The audit catches tampering with shares of tax, with documents and with their numbers.

use super::*;
use crate::fulfilment::audit::assert_caught;

#[tokio::test]
async fn damage_to_taxes_documents_and_numbers_is_caught_and_named() {
    let shop = invoicing_shop(plan()).await;
    let db = &shop.orders_db;
    let kept = buy(&shop, MUG, to_country("DE")).await;
    documents_of::<1>(&shop, &kept).await;
    let refunded = buy(&shop, MUGS_AND_BOOK, to_province("QC")).await;
    let refund = refund_one(&shop, &refunded, "mug").await;
    documents_of::<2>(&shop, &refunded).await;
    shop.assert_balanced().await;
    assert_eq!(shop.audit().await["checked"]["invoices"], 3);

    let kept = text(&kept, "sn");
    let its_vat = format!("{kept} VAT 19%");
    let refund = format!("{} {}", text(&refunded, "sn"), text(&refund, "id"));
    let smaller_share =
        format!("UPDATE order_lines SET taxes = REPLACE(taxes, '319', '318') WHERE order_sn = '{kept}'");
    let skipped_number = "UPDATE invoices SET serial = 3 WHERE serial = 2";
    for (name, damage, violation) in [
        ("order_lines", smaller_share.as_str(), ["tax_amount", its_vat.as_str(), "398", "397"]),
        ("order_lines", smaller_share.as_str(), ["tax_totals", kept, "", ""]),
        ("refunds", "UPDATE refunds SET shares = NULL", ["refund_shares", refund.as_str(), "2873", "0"]),
        ("invoices", "UPDATE invoices SET total = total + 1", ["invoice_total", "INV-000001", "2494", "2495"]),
        ("invoices", "UPDATE invoices SET tax = 0", ["invoice_tax", "CN-000001", "374", "0"]),
        ("invoices", skipped_number, ["invoice_number_gap", "invoice", "2", "1"]),
        ("invoices", skipped_number, ["invoice_number_not_given", "invoice", "1", "2"]),
        ("sellers", "DELETE FROM sellers", ["invoice_without_money", "INV-000001", "a sale or a refund", "none"]),
    ] {
        assert_caught(&shop, db, name, damage, violation).await;
    }
    shop.assert_balanced().await;

    // The invoice of a recent sale counts as in flight, and not as missing.
    execute(db, "UPDATE sellers SET since = since - INTERVAL 1 HOUR").await;
    execute(db, "UPDATE orders SET paid_at = paid_at - INTERVAL 1 HOUR").await;
    let damage = format!("DELETE FROM invoices WHERE order_sn = '{kept}'");
    assert_caught(&shop, db, "invoices", &damage, ["invoice_missing", kept, "a document", "none"]).await;
}

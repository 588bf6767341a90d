//! Documents as UBL: their totals, and EN 16931's tax categories.

use super::xml::Xml;
use super::*;

async fn ubl_of(shop: &TestShop, document: &Value) -> Xml {
    Xml::parse(&read(shop, document, "?format=ubl").await)
}

async fn invoice_for(shop: &TestShop, lines: &[(&str, i64)], more: Value) -> Xml {
    let order = buy(shop, lines, more).await;
    let [invoice] = documents_of(shop, &order).await;
    ubl_of(shop, &invoice).await
}

#[track_caller]
fn assert_totals(ubl: &Xml, [net, tax, gross]: [&str; 3]) {
    assert_eq!(ubl.texts("LegalMonetaryTotal/LineExtensionAmount"), [net]);
    assert_eq!(ubl.texts("TaxExclusiveAmount"), [net]);
    assert_eq!(ubl.texts("TaxTotal/TaxAmount"), [tax]);
    assert_eq!(ubl.texts("TaxInclusiveAmount"), [gross]);
    assert_eq!(ubl.texts("PrepaidAmount"), [gross]);
    assert_eq!(ubl.texts("PayableAmount"), ["0.00"]);
}

/// Each category's code, percent, net and tax. A part that is absent is null.
fn categories(ubl: &Xml) -> Value {
    let parts = ["TaxCategory/ID", "TaxCategory/Percent", "TaxableAmount", "TaxSubtotal/TaxAmount"];
    let columns = parts.map(|part| ubl.texts(part));
    let row = |index: usize| columns.iter().map(|texts| json!(texts.get(index))).collect::<Value>();
    (0..columns[0].len()).map(row).collect()
}

#[tokio::test]
async fn an_invoice_has_the_totals_and_categories_of_each_way_of_taxing() {
    let shop = invoicing_shop(plan()).await;

    let included = invoice_for(&shop, MUGS_AND_BOOK, billed_to("<b>Ann & Co</b>")).await;
    assert_eq!(included.texts("Invoice/ID"), ["INV-000001"]);
    assert_eq!(included.texts("CustomizationID"), ["urn:cen.eu:en16931:2017"]);
    assert_eq!(included.texts("RegistrationName"), ["Becher GmbH", "<b>Ann & Co</b>"]);
    assert_eq!(included.texts("PartyTaxScheme/CompanyID"), ["DE123456789", "DE987654321"]);
    assert_totals(&included, ["49.55", "7.88", "57.43"]);
    assert_eq!(categories(&included), json!([["S", "7", "12.79", "0.89"], ["S", "19", "36.76", "6.99"]]));
    // The fee has a line for each rate.
    assert_eq!(included.texts("InvoiceLine/LineExtensionAmount"), ["33.59", "11.68", "1.11", "3.17"]);
    assert_eq!(included.texts("ClassifiedTaxCategory/Percent"), ["19", "7", "7", "19"]);

    let added = invoice_for(&shop, MUGS_AND_BOOK, to_province("QC")).await;
    assert_eq!(added.texts("DocumentCurrencyCode"), ["CAD"]);
    assert_totals(&added, ["73.98", "9.38", "83.36"]);
    assert_eq!(categories(&added), json!([["S", "5", "17.08", "0.85"], ["S", "14.975", "56.90", "8.53"]]));
    assert_eq!(added.texts("Note"), ["GST 5%: 3.70 CAD", "QST 9.975%: 5.68 CAD"]);

    shop.coupon(json!({ "code": "TEN", "amount_off": 1000 })).await;
    let discounted = invoice_for(&shop, MUG, with(to_country("DE"), json!({ "coupon": "TEN" }))).await;
    assert_totals(&discounted, ["12.55", "2.39", "14.94"]);
    assert_eq!(categories(&discounted), json!([["S", "19", "12.55", "2.39"]]));
    // The coupon's 10.00 included tax.
    assert_eq!(discounted.texts("InvoiceLine/AllowanceCharge/Amount"), ["8.40"]);
    assert_eq!(discounted.texts("InvoiceLine/LineExtensionAmount"), ["8.39", "4.16"]);

    let zero_rated = invoice_for(&shop, MUG, deliver_to(json!({ "country": "ES", "postal_code": "35001" }))).await;
    assert_eq!(categories(&zero_rated), json!([["Z", "0", "24.94", "0.00"]]));

    let untaxed = invoice_for(&shop, MUG, to_country("CN")).await;
    assert_eq!(categories(&untaxed), json!([["O", null, "24.94", "0.00"]]));

    exempt_ann(&shop).await;
    let exempt = invoice_for(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    assert_totals(&exempt, ["49.55", "0.00", "49.55"]);
    assert_eq!(categories(&exempt), json!([["E", "0", "49.55", "0.00"]]));
    assert_eq!(exempt.texts("TaxExemptionReason"), ["The buyer is exempt from tax."]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_credit_note_refers_to_its_invoice_and_lists_what_was_refunded() {
    let shop = invoicing_shop(plan()).await;
    let order = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    refund_one(&shop, &order, "book").await;
    let [_, credit_note] = documents_of(&shop, &order).await;

    let headers = shop.ann.get(&path_of(&credit_note, "?format=ubl")).await.headers;
    assert_eq!(headers["content-type"], "application/xml");
    assert_eq!(headers["content-disposition"], "attachment; filename=\"CN-000001.xml\"");
    let ubl = ubl_of(&shop, &credit_note).await;
    assert_eq!(ubl.texts("CreditNote/ID"), ["CN-000001"]);
    assert_eq!(ubl.texts("CreditNoteTypeCode"), ["381"]);
    assert_eq!(ubl.texts("BillingReference/InvoiceDocumentReference/ID"), ["INV-000001"]);
    assert_eq!(ubl.texts("OrderReference/ID"), [text(&order, "sn")]);
    assert_eq!(ubl.texts("CreditNoteLine/Item/Name"), ["The book"]);
    assert_eq!(ubl.texts("CreditedQuantity"), ["1"]);
    assert_totals(&ubl, ["11.68", "0.82", "12.50"]);
    assert_eq!(categories(&ubl), json!([["S", "7", "11.68", "0.82"]]));
}

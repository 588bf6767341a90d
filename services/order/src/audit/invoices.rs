//! Checks that each sale and each refund of one has its document, that those add up, and that no number is missing.

use std::collections::HashMap;

use order_domain::invoice::Invoice;
use order_pricing::TaxTotals;
use order_types::{Money, Timestamp};
use orderly_api::invoices::InvoiceView;
use orderly_proto::common::Findings;
use orders_db::audit::{AuditPage, OrderRecord};
use orders_db::invoices::series::SeriesCount;

use super::IN_FLIGHT_MAX;
use super::tax::describe;

/// A document that there should be.
struct Due<'a> {
    subject: &'a str,
    since: Timestamp,
    total: Money,
    taxes: TaxTotals,
}

pub fn check(page: &AuditPage, findings: &mut Findings) {
    for record in page.records.values() {
        findings.count("invoices", record.invoices.len());
        let mut issued: HashMap<&str, _> = record.invoices.iter().map(|pair| (pair.1.subject(), pair)).collect();
        for due in documents_due(page, record) {
            match issued.remove(due.subject) {
                Some((listed, invoice)) => check_figures(&due, listed, invoice, findings),
                None if page.read_at < due.since + IN_FLIGHT_MAX => findings.count("in_flight", 1),
                None => findings.expect("invoice_missing", &due.subject, "a document", "none"),
            }
        }
        for (listed, _) in issued.into_values() {
            findings.expect("invoice_without_money", &listed.number, "a sale or a refund", "none");
        }
    }
}

fn documents_due<'a>(page: &AuditPage, record: &'a OrderRecord) -> Vec<Due<'a>> {
    let order = &record.order;
    let Some(paid_at) = order.paid_at.filter(|&paid_at| page.sellers.at(paid_at).is_some()) else { return Vec::new() };
    let taxes = order.taxation.totals.clone();
    let mut due = vec![Due { subject: order.sn.as_str(), since: paid_at, total: order.amounts.payable, taxes }];
    for (refund, since) in order.refunds_to_credit() {
        due.push(Due { subject: refund.id.as_str(), since, total: refund.amount, taxes: refund.tax_totals() });
    }
    due
}

fn check_figures(due: &Due<'_>, listed: &InvoiceView, invoice: &Invoice, findings: &mut Findings) {
    let number = &listed.number;
    findings.expect("invoice_total", number, due.total, listed.total);
    findings.expect("invoice_tax", number, due.taxes.tax(), listed.tax);
    findings.expect("invoice_lines", number, due.total, invoice.document.total());
    findings.expect(
        "invoice_rates",
        number,
        describe(&with_amounts(due.taxes.clone())),
        describe(&with_amounts(invoice.document.tax_totals())),
    );
}

/// A credit note also lists the rates of units that brought no money back.
fn with_amounts(mut totals: TaxTotals) -> TaxTotals {
    totals.rates.retain(|total| !total.net.is_zero() || !total.amount.is_zero());
    totals
}

pub fn check_numbers(series: &[SeriesCount], findings: &mut Findings) {
    for SeriesCount { kind, last_serial, documents, within_series } in series {
        findings.expect("invoice_number_gap", kind, last_serial, within_series);
        findings.expect("invoice_number_not_given", kind, within_series, documents);
    }
}

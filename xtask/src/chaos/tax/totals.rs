//! After the faults: the tax report, the documents and the transactions export agree in each currency.

use std::collections::BTreeMap;

use anyhow::Context;
use order_types::InvoiceKind;
use orderly_api::client::Client;
use orderly_api::invoices::InvoiceView;
use orderly_api::reports::{Period, TaxFigures, TaxReport};

use crate::chaos::Run;

/// In minor units.
#[derive(Debug, Default, PartialEq)]
struct Totals {
    net_sold: i64,
    tax_sold: i64,
    net_refunded: i64,
    tax_refunded: i64,
}

impl Totals {
    fn add_sale(&mut self, gross: i64, tax: i64) {
        self.net_sold += gross - tax;
        self.tax_sold += tax;
    }

    fn add_refund(&mut self, gross: i64, tax: i64) {
        self.net_refunded += gross - tax;
        self.tax_refunded += tax;
    }
}

type ByCurrency = BTreeMap<String, Totals>;

pub async fn check_totals(run: &Run, admin: &Client, documents: &[InvoiceView]) -> anyhow::Result<()> {
    let report = admin.report_tax(&Period::default()).send().await?;
    let file = admin.export_transactions(&Period::default()).response().await?.text().await?;
    let reported = totals_of_report(&report);
    let invoiced = totals_of_documents(documents);
    let exported = totals_of_export(run, &file)?;
    run.check(reported == invoiced, || format!("the tax report has {reported:?}, and the documents {invoiced:?}"));
    run.check(reported == exported, || format!("the tax report has {reported:?}, and the export {exported:?}"));
    Ok(())
}

fn totals_of_report(report: &TaxReport) -> ByCurrency {
    let mut by_currency = ByCurrency::new();
    for total in &report.totals {
        let TaxFigures { net_sold, tax_sold, net_refunded, tax_refunded } = total.figures;
        by_currency.insert(total.currency.to_string(), Totals { net_sold, tax_sold, net_refunded, tax_refunded });
    }
    by_currency
}

fn totals_of_documents(documents: &[InvoiceView]) -> ByCurrency {
    let mut by_currency = ByCurrency::new();
    for document in documents {
        let totals = by_currency.entry(document.currency.to_string()).or_default();
        match document.kind {
            InvoiceKind::Invoice => totals.add_sale(document.total.minor_units(), document.tax.minor_units()),
            InvoiceKind::CreditNote => totals.add_refund(document.total.minor_units(), document.tax.minor_units()),
        }
    }
    by_currency
}

/// A row that names no document is money that never paid an order, and must have no tax.
fn totals_of_export(run: &Run, file: &str) -> anyhow::Result<ByCurrency> {
    let mut rows = file.lines();
    let columns: Vec<&str> = rows.next().context("the export is empty")?.split(',').collect();
    let mut by_currency = ByCurrency::new();
    for row in rows {
        let cells: BTreeMap<&str, &str> = columns.iter().copied().zip(row.split(',')).collect();
        let gross = minor_units(cells["amount"])?;
        let tax = minor_units(cells["tax"])?;
        if cells["invoice"].is_empty() {
            run.check(tax == 0, || format!("a transaction has tax and no document: {row}"));
            continue;
        }
        let totals = by_currency.entry(cells["currency"].to_owned()).or_default();
        if cells["kind"] == "payment" {
            totals.add_sale(gross, tax);
        } else {
            // Money that left the shop is negative in the export.
            totals.add_refund(-gross, -tax);
        }
    }
    Ok(by_currency)
}

/// The export writes all of a currency's decimals.
fn minor_units(cell: &str) -> anyhow::Result<i64> {
    cell.replace('.', "").parse::<i64>().with_context(|| format!("`{cell}` in the export is no amount"))
}

//! Checks each order's taxes against its own rates, and its refunds against what it charged.

use order_domain::Order;
use order_pricing::{Charge, TaxTotals, charge_again};
use orderly_proto::common::Findings;
use orders_db::audit::AuditPage;

use super::orders::wide;

pub fn check(page: &AuditPage, findings: &mut Findings) {
    for order in page.records.values().map(|record| &record.order) {
        check_charges(order, findings);
        check_refunds(order, findings);
    }
}

pub fn describe(totals: &TaxTotals) -> String {
    serde_json::to_string(totals).expect("totals are plain data")
}

fn check_charges(order: &Order, findings: &mut Findings) {
    let Order { sn, amounts, taxation, .. } = order;
    let charges = order.charges();
    let totals = TaxTotals::of(&charges);
    if totals != taxation.totals {
        findings.expect("tax_totals", sn, describe(&totals), describe(&taxation.totals));
    }
    let as_priced = |part: &Charge| wide(if taxation.prices_include_tax { part.gross() } else { part.net });
    findings.expect(
        "tax_on_shipping",
        sn,
        wide(amounts.shipping),
        charges[order.lines.len()..].iter().map(as_priced).sum(),
    );

    // The shares depend on how ties fell, so only each rate's sum is compared.
    let due = charge_again(&charges, taxation.prices_include_tax).map(|charges| TaxTotals::of(&charges));
    for (due, charged) in due.unwrap_or_default().rates.iter().zip(&totals.rates) {
        let subject = format!("{sn} {} {}%", charged.rate.name, charged.rate.percent);
        findings.expect("tax_amount", &subject, due.amount, charged.amount);
    }
}

/// If each refund's shares add up and no charge is overdrawn, refunding everything gives back exactly the tax.
fn check_refunds(order: &Order, findings: &mut Findings) {
    if order.remaining_charges().is_err() {
        findings.expect("refunded_past_charged", &order.sn, "no more than each net and tax", "more");
    }
    for refund in &order.ledger.refunds {
        let is_of_sale = refund.receipt_id == order.ledger.paid_by;
        // Refunds that were stored without shares are all of orders without tax.
        if refund.shares.is_empty() && (order.amounts.tax.is_zero() || !is_of_sale) {
            continue;
        }
        let shared = refund.shares.iter().map(|share| wide(share.given_back.gross())).sum();
        let due = if is_of_sale { wide(refund.amount) } else { 0 };
        findings.expect("refund_shares", &format!("{} {}", order.sn, refund.id), due, shared);
    }
}

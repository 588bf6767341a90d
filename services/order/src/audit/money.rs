//! Checks each order's money in against its money out.

use std::time::Duration;

use order_domain::{Order, Receipt, Refund};
use order_fsm::order::OrderStatus;
use order_fsm::refund::RefundStatus;
use orderly_proto::common::Findings;
use orders_db::audit::{AuditPage, OrderRecord};

use super::orders::wide;

/// A movement's id holds the service's time, and `moved_at` holds MySQL's.
const CLOCK_SKEW_MAX: Duration = Duration::from_secs(3600);

pub fn check(page: &AuditPage, findings: &mut Findings) {
    for record in page.records.values() {
        let order = &record.order;
        findings.count("receipts", order.ledger.receipts.len());
        findings.count("refunds", order.ledger.refunds.len());
        check_payment(record, findings);
        let accounted: i128 = order.ledger.receipts.iter().map(|receipt| check_receipt(order, receipt, findings)).sum();
        let refunded = order.ledger.refunds.iter().map(|refund| wide(refund.amount)).sum();
        findings.expect("refund_without_receipt", &order.sn, accounted, refunded);
        for refund in &order.ledger.refunds {
            check_movements(order, refund, findings);
        }
    }
}

fn check_payment(OrderRecord { order, history, succeeded_payments, .. }: &OrderRecord, findings: &mut Findings) {
    let was_paid = history.iter().any(|entry| entry.event == "pay");
    let due = if was_paid { wide(order.amounts.payable) } else { 0 };
    let paying = order.ledger.paying_receipt().filter(|receipt| receipt.currency == order.currency);
    findings.expect("paid_amount", &order.sn, due, paying.map_or(0, |receipt| wide(receipt.amount)));
    for id in succeeded_payments {
        if !order.ledger.receipts.iter().any(|receipt| receipt.payment_id == *id) {
            findings.expect("payment_without_receipt", &format!("{} {id}", order.sn), "a receipt", "none");
        }
    }
}

/// Returns the sum of the receipt's refunds.
fn check_receipt(order: &Order, receipt: &Receipt, findings: &mut Findings) -> i128 {
    let subject = format!("{} {}", order.sn, receipt.id);
    let own = order.ledger.refunds.iter().filter(|refund| refund.receipt_id.as_ref() == Some(&receipt.id));
    let overpaid: i128 = own.clone().map(|refund| wide(refund.amount) * i128::from(refund.extra_payouts)).sum();
    let refunded: i128 = own.map(|refund| wide(refund.amount)).sum();
    let amount = wide(receipt.amount);
    let gone = (refunded + overpaid).min(amount);
    findings.expect("refunds_committed", &subject, gone, wide(receipt.committed));
    findings.expect("refunded_past_received", &subject, refunded.min(amount), refunded);
    if order.ledger.paid_by.as_ref() != Some(&receipt.id) || order.status == OrderStatus::Closed {
        findings.expect("money_kept", &subject, amount, gone);
    }
    refunded
}

/// The exports and the summary are made from the movements, so those must say what the refund says.
fn check_movements(order: &Order, refund: &Refund, findings: &mut Findings) {
    let subject = format!("{} {}", order.sn, refund.id);
    let own: Vec<_> = order.ledger.movements.iter().filter(|movement| movement.refund_id == refund.id).collect();
    let is_paid = refund.status == RefundStatus::Succeeded && !refund.amount.is_zero();
    let payouts: i64 = own.iter().map(|movement| if movement.is_reversal { -1 } else { 1 }).sum();
    findings.expect("refund_movements", &subject, i64::from(is_paid) + refund.extra_payouts, payouts);

    let offline = own.iter().filter(|movement| movement.attempt.is_none()).count();
    findings.expect("refund_offline_movements", &subject, usize::from(refund.offline_reference.is_some()), offline);

    let last_payout = own.iter().filter(|movement| !movement.is_reversal).map(|movement| movement.moved_at).max();
    let is_dated = own.iter().any(|movement| !movement.is_reversal && Some(movement.moved_at) == refund.refunded_at);
    if let Some((expected, found)) = refund.refunded_at.zip(last_payout).filter(|_| !is_dated) {
        findings.expect("refund_movement_time", &subject, expected, found);
    }
    for movement in own {
        let Some(minted_at) = movement.id.minted_at() else { continue };
        if !(minted_at - CLOCK_SKEW_MAX..minted_at + CLOCK_SKEW_MAX).contains(&movement.moved_at) {
            findings.expect("refund_movement_time", &subject, minted_at, movement.moved_at);
        }
    }
}

//! Checks within the orders database: history against versions, amounts against lines, and money in against money out.

use std::time::Duration;

use order_fsm::order::OrderStatus;
use order_fsm::refund::RefundStatus;
use order_fsm::{Event, Status};
use order_pricing::Refunded;
use order_store::orders::Order;
use order_types::Money;
use orderly_proto::common::Findings;

use super::page::{Dossier, Entry, MovementRow, Page, RefundRow};

/// A movement's id holds the service's time, and `moved_at` holds MySQL's.
const CLOCK_SKEW_MAX: Duration = Duration::from_secs(3600);

pub fn check(page: &Page, findings: &mut Findings) {
    for (sn, dossier) in &page.dossiers {
        findings.count("orders", 1);
        findings.count("receipts", dossier.receipts.len());
        findings.count("refunds", dossier.refunds.len());
        match (&dossier.order, dossier.unknown_status) {
            (Some(order), _) => {
                history(order, &dossier.history, findings);
                amounts(order, dossier, findings);
                money(order, dossier, findings);
                dossier.refunds.iter().for_each(|refund| movements(order, refund, &dossier.movements, findings));
            }
            (None, Some(code)) => findings.expect("order_status", sn, "a known status".into(), format!("code {code}")),
            (None, None) => findings.expect("order_missing", sn, "an order for its lines, history or money", "none"),
        }
    }
}

fn sum(amounts: impl Iterator<Item = Money>) -> i128 {
    amounts.map(units).sum()
}

fn units(amount: Money) -> i128 {
    amount.minor_units().into()
}

fn history(order: &Order, entries: &[Entry], findings: &mut Findings) {
    let sn = &order.sn;
    findings.expect("history_rows", sn, order.version + 1, entries.len() as i64);
    let mut status = None;
    for (version, entry) in (0..).zip(entries) {
        let edge = OrderStatus::EDGES.iter().find(|edge| edge.event.name() == entry.event);
        let (from, to) = match edge {
            Some(edge) => (Some(edge.from.code() as i8), edge.to.code() as i8),
            None => (status, status.unwrap_or(OrderStatus::PendingPayment.code() as i8)),
        };
        if (version, status, from, to) != (entry.version, entry.from_status, entry.from_status, entry.to_status) {
            let describe = |version, from, to| format!("version {version}: {} from {from:?} to {to}", entry.event);
            let found = describe(entry.version, entry.from_status, entry.to_status);
            return findings.expect(
                "history_step",
                sn,
                format!("{}, following {status:?}", describe(version, from, to)),
                found,
            );
        }
        status = Some(entry.to_status);
    }
    findings.expect("history_status", sn, status.unwrap_or(-1), order.status.code() as i8);
}

fn amounts(order: &Order, Dossier { lines, refunds, .. }: &Dossier, findings: &mut Findings) {
    let sn = &order.sn;
    let goods = lines.iter().map(|line| units(line.unit_price) * i128::from(line.quantity)).sum();
    let discount = units(order.coupon_discount) + units(order.points_discount);
    findings.expect("order_subtotal", sn, goods, units(order.subtotal));
    findings.expect("order_discount", sn, sum(lines.iter().map(|line| line.discount)), discount);
    findings.expect("order_payable", sn, goods - discount + units(order.shipping), units(order.payable));
    findings.expect("line_payable", sn, goods - discount, sum(lines.iter().map(|line| line.payable)));

    let mut refunded = Refunded::default();
    refunds.iter().for_each(|refund| refunded.add(&refund.units, refund.restock));
    findings.expect("refunded_units", sn, &refunded, &order.refunded_lines);
    for line in lines {
        let units = refunded.of(&line.sku).refunded;
        findings.expect("refunded_past_bought", sn, units.min(line.quantity), units);
    }
}

fn money(
    order: &Order,
    Dossier { receipts, refunds, succeeded_payments, history, .. }: &Dossier,
    findings: &mut Findings,
) {
    let sn = &order.sn;
    let was_paid = history.iter().any(|entry| entry.event == "pay");
    let paying = receipts.iter().find(|receipt| order.receipt_id.as_ref() == Some(&receipt.id));
    let due = if was_paid { units(order.payable) } else { 0 };
    let received =
        paying.filter(|receipt| receipt.currency == order.currency).map_or(0, |receipt| units(receipt.amount));
    findings.expect("paid_amount", sn, due, received);

    let mut accounted = 0;
    for receipt in receipts {
        let subject = format!("{sn} {}", receipt.id);
        let own = refunds.iter().filter(|refund| refund.receipt_id.as_ref() == Some(&receipt.id));
        let overpaid: i128 = own.clone().map(|refund| units(refund.amount) * i128::from(refund.extra_payouts)).sum();
        let refunded = sum(own.map(|refund| refund.amount));
        let amount = units(receipt.amount);
        let gone = (refunded + overpaid).min(amount);
        accounted += refunded;
        findings.expect("refunds_committed", &subject, gone, units(receipt.committed));
        findings.expect("refunded_past_received", &subject, refunded.min(amount), refunded);
        if order.receipt_id.as_ref() != Some(&receipt.id) || order.status == OrderStatus::Closed {
            findings.expect("money_kept", &subject, amount, gone);
        }
    }
    findings.expect("refund_without_receipt", sn, accounted, sum(refunds.iter().map(|refund| refund.amount)));
    for id in succeeded_payments.iter().filter(|id| !receipts.iter().any(|receipt| receipt.payment_id == **id)) {
        findings.expect("payment_without_receipt", &format!("{sn} {id}"), "a receipt", "none");
    }
}

/// The exports and the summary are made from the movements, so those must say what the refund says.
fn movements(order: &Order, refund: &RefundRow, all: &[MovementRow], findings: &mut Findings) {
    let subject = format!("{} {}", order.sn, refund.id);
    let own: Vec<_> = all.iter().filter(|movement| movement.refund_id == refund.id).collect();
    let is_paid = refund.status == RefundStatus::Succeeded.code() as i8 && !refund.amount.is_zero();
    let payouts: i64 = own.iter().map(|movement| if movement.is_reversal { -1 } else { 1 }).sum();
    findings.expect("refund_movements", &subject, i64::from(is_paid) + refund.extra_payouts, payouts);

    let offline = own.iter().filter(|movement| movement.is_offline).count();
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

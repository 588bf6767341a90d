//! Checks each order against itself: its history against its version, and its amounts and units against its lines.

use order_domain::{Line, LineCounts, LineStock, Order};
use order_fsm::order::OrderStatus;
use order_fsm::{Event, Status};
use order_pricing::TaxShare;
use order_types::{Money, UnitsByLocation};
use orderly_api::orders::HistoryEntry;
use orderly_proto::common::Findings;
use orders_db::audit::AuditPage;

pub fn check(page: &AuditPage, findings: &mut Findings) {
    let damaged = page.unknown_statuses.len() + page.unreadable.len() + page.orphans.len();
    findings.count("orders", page.records.len() + damaged);
    for (sn, why) in &page.unreadable {
        findings.expect("order_unreadable", sn, "rows that can be read", why);
    }
    for (sn, code) in &page.unknown_statuses {
        findings.expect("order_status", sn, "a known status".into(), format!("code {code}"));
    }
    for sn in &page.orphans {
        findings.expect("order_missing", sn, "an order for its lines, history or money", "none");
    }
    for (sn, record) in &page.records {
        findings.expect("order_tombstones", sn, 0, usize::from(page.tombstones.contains_key(sn)));
        check_history(&record.order, &record.history, findings);
        check_amounts(&record.order, findings);
        check_units(&record.order, findings);
    }
}

/// Wide enough for any sum, so that corrupt amounts are reported and cannot overflow.
pub fn wide(amount: Money) -> i128 {
    amount.minor_units().into()
}

fn check_history(order: &Order, entries: &[HistoryEntry], findings: &mut Findings) {
    let sn = &order.sn;
    findings.expect("history_rows", sn, order.version + 1, entries.len() as i64);
    let mut status = OrderStatus::PendingPayment;
    for (version, entry) in (0..).zip(entries).skip(1) {
        let edge = OrderStatus::EDGES.iter().find(|edge| edge.event.name() == entry.event);
        let from = edge.map_or(status, |edge| edge.from);
        let to = edge.map_or(status, |edge| edge.to);
        if entry.version != version || entry.from != Some(status) || entry.from != Some(from) || entry.to != to {
            let describe = |version, from, to| format!("version {version}: {} from {from:?} to {to:?}", entry.event);
            let expected = format!("{}, following {status:?}", describe(version, Some(from), to));
            return findings.expect("history_step", sn, expected, describe(entry.version, entry.from, entry.to));
        }
        status = entry.to;
    }
    findings.expect("history_status", sn, status.code(), order.status.code());
}

fn check_amounts(order: &Order, findings: &mut Findings) {
    let Order { sn, amounts, lines, taxation, .. } = order;
    let if_added = |tax: Money| if taxation.prices_include_tax { 0 } else { wide(tax) };
    let goods = lines.iter().map(|line| goods_of(order, line)).sum();
    let discount = wide(amounts.promotion_discount) + wide(amounts.coupon_discount) + wide(amounts.points_discount);
    let tax_on_lines: i128 = lines.iter().map(|line| if_added(TaxShare::total(&line.taxes))).sum();
    let payable = goods - discount + wide(amounts.shipping) + if_added(amounts.tax);
    findings.expect("order_subtotal", sn, goods, wide(amounts.subtotal));
    findings.expect("order_discount", sn, lines.iter().map(|line| wide(line.discount())).sum(), discount);
    findings.expect("order_payable", sn, payable, wide(amounts.payable));
    let lines_payable = lines.iter().map(|line| wide(line.payable)).sum();
    findings.expect("line_payable", sn, goods - discount + tax_on_lines, lines_payable);
}

/// What a line's units cost before discounts. An exempt buyer's unit price may have been rounded.
fn goods_of(order: &Order, line: &Line) -> i128 {
    let by_unit_price = wide(line.unit_price) * i128::from(line.quantity);
    let by_amounts = wide(line.payable) + wide(line.discount());
    let is_rounding = order.taxation.is_exempt && 2 * (by_amounts - by_unit_price).abs() <= line.quantity.into();
    if is_rounding { by_amounts } else { by_unit_price }
}

fn check_units(order: &Order, findings: &mut Findings) {
    let sn = &order.sn;
    let has_left = matches!(order.status, OrderStatus::Shipped | OrderStatus::Completed);
    findings.expect("allocation_lines", sn, order.lines.len(), order.allocation.lines.len());
    let counted = order.counted_lines();
    for ((_, counts), stock) in counted.iter().zip(&order.allocation.lines) {
        findings.expect("refunded_past_bought", sn, counts.refunded.min(counts.ordered), counts.refunded);
        findings.expect("shipped_past_bought", sn, counts.shipped.min(counts.ordered), counts.shipped);
        if has_left {
            findings.expect("units_not_shipped", sn, 0, counts.unsent);
        }
        if counts.refunded <= counts.ordered && counts.shipped <= counts.ordered {
            check_allocation(order, *counts, stock, findings);
        }
    }
    if order.status == OrderStatus::PendingShipment {
        findings.expect("nothing_left_to_ship", sn, true, counted.iter().any(|(_, counts)| counts.unsent > 0));
    }
    for parcel in &order.parcels {
        let quantities: Vec<_> = parcel.lines.iter().map(|units| units.quantity.get()).collect();
        let from_shelves: Vec<_> = parcel.sources.iter().map(UnitsByLocation::total).collect();
        findings.expect("parcel_sources", sn, format!("{quantities:?}"), format!("{from_shelves:?}"));
    }
}

/// Where a line's units are must fit its parcels, refunds, cancellations and returns.
fn check_allocation(order: &Order, counts: LineCounts, stock: &LineStock, findings: &mut Findings) {
    let mut expect_within = |kind: &str, least: i64, most: i64, found: i64| {
        findings.expect(kind, &order.sn, found.min(most).max(least), found);
    };
    let never_sent = counts.ordered - counts.shipped;
    expect_within("units_unsent", (never_sent - counts.refunded).max(counts.held), never_sent, counts.unsent);
    expect_within("units_with_buyer", 0, counts.shipped, counts.with_buyer());
    let out_of_the_shop = counts.with_buyer() + counts.in_returns;
    expect_within("units_gone", out_of_the_shop, counts.ordered - counts.unsent, stock.gone.total());
}

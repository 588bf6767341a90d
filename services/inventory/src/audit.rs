//! Recomputes stock, coupons and points from the ledgers and the reservations, and compares the counters.
//!
//! It reads a page at a time, each from one snapshot, so it locks nothing and its memory is bounded.

use std::collections::HashMap;

use order_fsm::Status;
use order_fsm::reservation::ReservationStatus::*;
use order_store::{Conn, Result, sql};
use order_types::{OrderSn, Sku};
use orderly_proto::common::Findings;

use crate::reservations::{self, closed_codes};
use crate::skus::{self, SkuRow};

const PAGE: i64 = 500;

pub async fn run(mut conn: Conn) -> Result<Findings> {
    let mut findings = Findings::default();
    macro_rules! each_page {
        ($($check:ident),+) => {$(
            let mut after = Some(String::new());
            while let Some(key) = after {
                conn.snapshot().await?;
                after = $check(&mut conn, &key, &mut findings).await?;
            }
        )+};
    }
    each_page!(stock, coupons, balances, points_of_orders);
    Ok(findings)
}

#[derive(Clone, Default, sqlx::FromRow)]
struct Held {
    sku: String,
    reserved: i64,
    sold: i64,
    unshipped: i64,
    sale_taken: i64,
}

async fn stock(conn: &mut Conn, after: &str, findings: &mut Findings) -> Result<Option<String>> {
    let page: Vec<SkuRow> =
        skus::select().push(" WHERE sku > ? ORDER BY sku LIMIT ?").bind(after).bind(PAGE).all(conn).await?;
    let skus: Vec<_> = page.iter().map(|row| &row.sku).collect();
    let adjusted = sql("SELECT sku, CAST(SUM(delta) AS SIGNED) FROM stock_adjustments WHERE sku IN (?) GROUP BY sku");
    let adjusted: HashMap<Sku, i64> = adjusted.list(&skus).all::<(Sku, i64)>(conn).await?.into_iter().collect();
    let held = sql(include_str!("audit_held.sql")).bind(Reserved.code()).bind(Reserved.code()).bind(Released.code());
    let held: Vec<Held> = held.bind(Sold.code()).list(closed_codes()).list(&skus).all(conn).await?;
    let held: HashMap<&str, &Held> = held.iter().map(|held| (held.sku.as_str(), held)).collect();
    for row @ SkuRow { sku, .. } in &page {
        let held = held.get(sku.as_str()).map(|&held| held.clone()).unwrap_or_default();
        let total = adjusted.get(sku).copied().unwrap_or(0);
        findings.expect("stock_total", sku, total, row.available + row.reserved + row.sold);
        findings.expect("stock_oversold", sku, 0, (held.reserved + held.sold - total).max(0));
        findings.expect("stock_reserved", sku, held.reserved, row.reserved);
        findings.expect("stock_sold", sku, held.sold, row.sold);
        findings.expect("stock_unshipped", sku, held.unshipped, row.unshipped);
        findings.expect("sale_taken", sku, held.sale_taken, row.sale_taken);
    }
    findings.count("skus", page.len());
    Ok(page.last().map(|row| row.sku.to_string()))
}

async fn coupons(conn: &mut Conn, after: &str, findings: &mut Findings) -> Result<Option<String>> {
    let query = "SELECT code, used, total_limit, per_member_limit, \
                 (SELECT COUNT(*) FROM reservations WHERE coupon = code AND status NOT IN (?)), \
                 (SELECT COUNT(*) FROM reservations WHERE coupon = code AND status NOT IN (?) \
                  GROUP BY coupon_user ORDER BY 1 DESC LIMIT 1) \
                 FROM coupons WHERE code > ? ORDER BY code LIMIT ?";
    let page = sql(query).list(closed_codes()).list(closed_codes()).bind(after).bind(PAGE);
    type Row = (String, i64, Option<i64>, Option<i64>, i64, Option<i64>);
    let mut page: Vec<Row> = page.all(conn).await?;
    for (code, used, total_limit, member_limit, held, most_by_one) in &page {
        findings.expect("coupon_used", code, held, used);
        for (kind, limit, count) in [
            ("coupon_total_limit", total_limit, *held),
            ("coupon_member_limit", member_limit, most_by_one.unwrap_or(0)),
        ] {
            findings.expect(kind, code, limit.map_or(count, |limit| count.min(limit)), count);
        }
    }
    findings.count("coupons", page.len());
    Ok(page.pop().map(|row| row.0))
}

async fn balances(conn: &mut Conn, after: &str, findings: &mut Findings) -> Result<Option<String>> {
    // Members come from both tables, so that neither can hide a row that the other lacks.
    let query = "SELECT m.member_id, \
                 (SELECT CAST(SUM(delta) AS SIGNED) FROM point_entries e WHERE e.member_id = m.member_id), \
                 (SELECT balance FROM point_balances b WHERE b.member_id = m.member_id), \
                 (SELECT CAST(SUM(owed) AS SIGNED) FROM point_entries e WHERE e.member_id = m.member_id), \
                 (SELECT owed FROM point_balances b WHERE b.member_id = m.member_id) \
                 FROM ((SELECT member_id FROM point_balances WHERE member_id > ? ORDER BY 1 LIMIT ?) \
                 UNION (SELECT DISTINCT member_id FROM point_entries WHERE member_id > ? ORDER BY 1 LIMIT ?) \
                 ORDER BY 1 LIMIT ?) m ORDER BY 1";
    let page = sql(query).bind(after).bind(PAGE).bind(after).bind(PAGE).bind(PAGE);
    type Row = (String, Option<i64>, Option<i64>, Option<i64>, Option<i64>);
    let mut page: Vec<Row> = page.all(conn).await?;
    for (member, entered, balance, entered_debt, owed) in &page {
        findings.expect("points_owed", member, entered_debt.unwrap_or(0), owed.unwrap_or(0));
        findings.expect("points_balance", member, entered.unwrap_or(0), balance.unwrap_or(0));
    }
    findings.count("balances", page.len());
    Ok(page.pop().map(|row| row.0))
}

async fn points_of_orders(conn: &mut Conn, from: &str, findings: &mut Findings) -> Result<Option<String>> {
    let page = reservations::list(conn, from, PAGE).await?;
    let entered = "SELECT order_sn, CAST(SUM(delta + waived - owed) AS SIGNED) FROM point_entries \
                   WHERE order_sn IN (?) GROUP BY 1";
    let entered = sql(entered).list(page.iter().map(|row| &row.order_sn).collect::<Vec<_>>());
    let entered: HashMap<OrderSn, i64> = entered.all::<(OrderSn, i64)>(conn).await?.into_iter().collect();
    for reservation in &page {
        let (holding, sn) = (reservation.holding(), &reservation.order_sn);
        let found = entered.get(sn).copied().unwrap_or(0);
        findings.expect("points_of_order", sn, holding.points_earned - holding.points_spent, found);
    }
    findings.count("reservations", page.len());
    // On a busy shop there is always one more, so a page that is not full is the last.
    Ok(page.get(PAGE as usize - 1).map(|last| last.order_sn.successor()))
}

//! Checks each SKU's counters, and each order's points, against what the reservations hold.

use std::collections::HashMap;

use order_store::{Conn, Result, SqlBuilder, Statement};
use order_types::{OrderSn, Sku, Timestamp};
use orderly_proto::common::Findings;

use super::PAGE_ROWS;
use crate::catalogue::skus::{self, SkuRow};
use crate::reservations::holding::Reservation;
use crate::reservations::store;

/// What the reservations hold of one SKU.
#[derive(Default)]
struct Held {
    reserved: i64,
    sold: i64,
    unshipped: i64,
    /// By the id of the sale.
    in_sales: HashMap<Timestamp, i64>,
}

pub async fn check(conn: &mut Conn, findings: &mut Findings) -> Result<()> {
    conn.snapshot().await?;
    let mut held: HashMap<Sku, Held> = HashMap::new();
    let mut from = String::new();
    loop {
        let page = store::list(conn, &from, PAGE_ROWS).await?;
        let Some(last) = page.last() else { break };
        from = last.held.order_sn.successor();
        findings.count("reservations", page.len());
        check_points(conn, &page, findings).await?;
        for reservation in &page {
            add_up(&mut held, reservation);
        }
    }
    let mut after = String::new();
    loop {
        let select = skus::select().push(" WHERE sku > ").bind(&after).push(" ORDER BY sku LIMIT ").bind(PAGE_ROWS);
        let page: Vec<SkuRow> = select.all(conn).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.sku.to_string();
        findings.count("skus", page.len());
        check_skus(conn, &page, &mut held, findings).await?;
    }
}

fn add_up(totals: &mut HashMap<Sku, Held>, reservation: &Reservation) {
    for (line, held) in reservation.quote.lines.iter().zip(reservation.holding().lines) {
        let total = totals.entry(line.sku.clone()).or_default();
        total.reserved += held.reserved;
        total.sold += held.sold;
        total.unshipped += held.unshipped;
        if let Some(sale) = line.sale {
            *total.in_sales.entry(sale).or_default() += held.kept;
        }
    }
}

async fn check_skus(
    conn: &mut Conn,
    page: &[SkuRow],
    held: &mut HashMap<Sku, Held>,
    findings: &mut Findings,
) -> Result<()> {
    let select = SqlBuilder::new("SELECT sku, CAST(SUM(delta) AS SIGNED) FROM stock_adjustments WHERE sku IN ");
    let select = select.list(page.iter().map(|row| &row.sku)).push(" GROUP BY sku");
    let adjusted: HashMap<Sku, i64> = select.all::<(Sku, i64)>(conn).await?.into_iter().collect();
    for row in page {
        let sku = &row.sku;
        let held = held.remove(sku).unwrap_or_default();
        let total = adjusted.get(sku).copied().unwrap_or(0);
        let in_sale = row.sale_id.and_then(|id| held.in_sales.get(&id).copied());
        findings.expect("stock_total", sku, total, row.available + row.reserved + row.sold);
        findings.expect("stock_oversold", sku, 0, (held.reserved + held.sold - total).max(0));
        findings.expect("stock_reserved", sku, held.reserved, row.reserved);
        findings.expect("stock_sold", sku, held.sold, row.sold);
        findings.expect("stock_unshipped", sku, held.unshipped, row.unshipped);
        findings.expect("sale_taken", sku, in_sale.unwrap_or(0), row.sale_taken);
    }
    Ok(())
}

async fn check_points(conn: &mut Conn, page: &[Reservation], findings: &mut Findings) -> Result<()> {
    let select = "SELECT order_sn, CAST(SUM(delta + waived - owed) AS SIGNED) FROM point_entries WHERE order_sn IN ";
    let select = SqlBuilder::new(select).list(page.iter().map(|it| &it.held.order_sn)).push(" GROUP BY 1");
    let entered: HashMap<OrderSn, i64> = select.all::<(OrderSn, i64)>(conn).await?.into_iter().collect();
    for reservation in page {
        let sn = &reservation.held.order_sn;
        let holding = reservation.holding();
        let found = entered.get(sn).copied().unwrap_or(0);
        findings.expect("points_of_order", sn, holding.points_earned - holding.points_spent, found);
    }
    Ok(())
}

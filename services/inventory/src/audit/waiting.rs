//! Checks that each reservation that waits, for stock or for its order to take a grant, is listed where it will be found.

use std::collections::{HashMap, HashSet};

use order_store::{Conn, Result, SqlBuilder, Statement};
use order_types::OrderSn;
use orderly_proto::common::Findings;

use crate::reservations::holding::Reservation;

pub async fn check(conn: &mut Conn, page: &[Reservation], findings: &mut Findings) -> Result<()> {
    let sns: Vec<_> = page.iter().map(|reservation| &reservation.held.order_sn).collect();
    let select = SqlBuilder::new("SELECT order_sn FROM grant_notices WHERE order_sn IN ").list(&sns);
    let with_notice: HashSet<OrderSn> = select.scalars(conn).await?.into_iter().collect();
    let select =
        SqlBuilder::new("SELECT order_sn, line_id, sku, is_unpaid FROM backorders WHERE order_sn IN ").list(&sns);
    let mut queued: HashMap<OrderSn, Vec<String>> = HashMap::new();
    for (sn, line_id, sku, is_unpaid) in select.push(" ORDER BY 1, 2").all::<(OrderSn, i64, String, bool)>(conn).await?
    {
        queued.entry(sn).or_default().push(describe(line_id, &sku, !is_unpaid));
    }
    for reservation in page {
        let sn = &reservation.held.order_sn;
        let mut waiting = Vec::new();
        for (line_id, (line, held)) in (0..).zip(reservation.quote.lines.iter().zip(reservation.holding().lines)) {
            if held.stock.waiting > 0 {
                waiting.push(describe(line_id, line.sku.as_str(), held.waits_paid));
            }
        }
        findings.expect("backorder_queue", sn, waiting.join("; "), queued.remove(sn).unwrap_or_default().join("; "));
        findings.expect("grant_notice", sn, !reservation.open_grants.is_empty(), with_notice.contains(sn));
    }
    Ok(())
}

fn describe(line_id: i64, sku: &str, is_paid: bool) -> String {
    format!("line {line_id}: {sku}, {}", if is_paid { "paid" } else { "unpaid" })
}

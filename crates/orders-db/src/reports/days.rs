//! What happened during a period.

use std::ops::Range;

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_store::{Coded, Conn, Result, SqlBuilder, Statement, query};
use order_types::{Currency, Timestamp};

/// The orders that were placed, by the status that they have now.
pub async fn orders_placed(conn: &mut Conn, period: &Range<Timestamp>) -> Result<Vec<(OrderStatus, i64)>> {
    let select = SqlBuilder::new("SELECT status, COUNT(*) FROM orders FORCE INDEX (by_status) WHERE status IN ");
    let select = select.list(OrderStatus::ALL.iter().map(|status| status.code()));
    let select = select.push(" AND created_at >= ").bind(period.start).push(" AND created_at < ").bind(period.end);
    let rows: Vec<(Coded<OrderStatus>, i64)> = select.push(" GROUP BY status").all(conn).await?;
    Ok(rows.into_iter().map(|(Coded(status), count)| (status, count)).collect())
}

pub async fn takings(conn: &mut Conn, period: &Range<Timestamp>, currency: &Currency) -> Result<i64> {
    let select = "SELECT CAST(COALESCE(SUM(amount), 0) AS SIGNED) FROM receipts \
                  WHERE received_at >= ? AND received_at < ? AND currency = ?";
    query(select).bind(period.start).bind(period.end).bind(currency).scalar(conn).await
}

/// The money that went back, less what of that returned.
pub async fn refunds(conn: &mut Conn, period: &Range<Timestamp>, currency: &Currency) -> Result<i64> {
    let select = "SELECT CAST(COALESCE(SUM(IF(is_reversal, -amount, amount)), 0) AS SIGNED) FROM refund_movements \
                  STRAIGHT_JOIN refunds r ON r.id = refund_id WHERE moved_at >= ? AND moved_at < ? AND currency = ?";
    query(select).bind(period.start).bind(period.end).bind(currency).scalar(conn).await
}

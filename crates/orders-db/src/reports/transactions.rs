//! Every receipt, refund and refund that came back, in the order in which the money moved.

use order_store::{Conn, Result, Sort, SqlBuilder, Statement};
use order_types::{Currency, Cursor, Money, Page, Paging, Timestamp};
use orderly_api::reports::Period;

const RECEIPTS: &str = "\
    SELECT id, received_at AS at, amount, currency, channel, order_sn, payment_id, transaction_id, \
        NULL AS refund_id, FALSE AS is_reversal, NULL AS reason, NULL AS provider_id, NULL AS offline_reference \
    FROM receipts f FORCE INDEX (by_time) WHERE TRUE";

const MOVEMENTS: &str = "\
    SELECT f.id, moved_at AS at, x.amount, x.currency, r.channel, r.order_sn, r.payment_id, transaction_id, \
        refund_id, is_reversal, reason, f.provider_id, IF(is_offline, offline_reference, NULL) AS offline_reference \
    FROM refund_movements f FORCE INDEX (by_time) \
    STRAIGHT_JOIN refunds x ON x.id = refund_id STRAIGHT_JOIN receipts r ON r.id = x.receipt_id WHERE TRUE";

#[derive(sqlx::FromRow)]
pub struct Transaction {
    id: String,
    pub at: Timestamp,
    pub amount: Money,
    pub currency: Currency,
    pub channel: String,
    pub order_sn: String,
    pub payment_id: String,
    pub transaction_id: String,
    /// Set on refunds only.
    pub refund_id: Option<String>,
    pub is_reversal: bool,
    pub reason: Option<String>,
    pub provider_id: Option<String>,
    pub offline_reference: Option<String>,
}

/// Takes a page of each kind from the same cursor, and keeps the earlier of what they hold.
pub async fn list(conn: &mut Conn, period: &Period, paging: &Paging) -> Result<Page<Transaction>> {
    let mut rows: Vec<Transaction> = Vec::new();
    for (select, time) in [(RECEIPTS, "received_at"), (MOVEMENTS, "moved_at")] {
        let mut select = SqlBuilder::new(select);
        if let Some(from) = period.from {
            select = select.push(" AND ").push(time).push(" >= ").bind(from);
        }
        if let Some(to) = period.to {
            select = select.push(" AND ").push(time).push(" < ").bind(to);
        }
        let sort = Sort::oldest_first(time, "f.id");
        rows.extend(select.after_cursor(paging, sort).limit_to_page(paging, sort).all(conn).await?);
    }
    rows.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
    Ok(Page::cut(rows, paging, |row| Cursor { at: row.at, id: row.id.clone() }))
}

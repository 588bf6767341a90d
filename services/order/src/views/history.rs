//! An order's history: one entry for each version.

use order_fsm::order::OrderStatus;
use order_store::{Coded, Conn, Result, orders, sql};
use order_types::{MemberId, OrderSn, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct History {
    /// Whole, and oldest first.
    pub items: Vec<HistoryEntry>,
}

#[derive(Serialize, ToSchema)]
pub struct HistoryEntry {
    pub version: i64,
    /// `place`, an event of the order table, or an edit: `change_address`, `change_shipment`, `refund_lines`
    /// or `refund_amount`.
    pub event: String,
    pub from: Option<OrderStatus>,
    pub to: OrderStatus,
    /// `member:<id>`, `staff:<id>`, `channel:<name>` or `system`. Members see only `staff` of the second.
    actor: String,
    at: Timestamp,
}

pub async fn history(conn: &mut Conn, sn: &OrderSn, owner: Option<&MemberId>) -> Result<History> {
    orders::load(conn, sn, owner).await?;
    let query =
        "SELECT version, event, from_status, to_status, actor, at FROM order_history WHERE order_sn = ? ORDER BY 1";
    type Row = (i64, String, Option<Coded<OrderStatus>>, Coded<OrderStatus>, String, Timestamp);
    let rows: Vec<Row> = sql(query).bind(sn).all(conn).await?;
    let mut items = Vec::new();
    for (version, event, from, to, actor, at) in rows {
        let actor = if owner.is_some() && actor.starts_with("staff:") { "staff".into() } else { actor };
        let (from, to) = (from.map(Into::into), to.into());
        items.push(HistoryEntry { version, event, from, to, actor, at });
    }
    Ok(History { items })
}

//! What the warehouse has to pack, oldest payment first.

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_store::orders::{self, Line, Order};
use order_store::{Conn, Direction, Result, sql};
use order_types::{Address, Cursor, OrderSn, Page, Paging, Sku, Text, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Pick {
    sn: OrderSn,
    /// Give it as `expected_version` when shipping, and a later change of address or lines is noticed.
    version: i64,
    paid_at: Option<Timestamp>,
    address: Option<Address>,
    note: Option<Text>,
    /// Without the units that have been refunded.
    lines: Vec<PickLine>,
}

#[derive(Serialize, ToSchema)]
struct PickLine {
    sku: Sku,
    name: String,
    quantity: i64,
}

pub async fn pick_list(conn: &mut Conn, paging: &Paging) -> Result<Page<Pick>> {
    let query =
        sql("SELECT * FROM orders FORCE INDEX (by_payment) WHERE status = ?").bind(OrderStatus::PendingShipment.code());
    let position = |order: &Order| Cursor { at: order.paid_at.unwrap_or(order.created_at), id: order.sn.to_string() };
    let page = query.page(conn, paging, ("paid_at", "sn", Direction::OldestFirst), position).await?;
    let mut lines = orders::lines(conn, &page.items.iter().map(|order| &order.sn).collect::<Vec<_>>()).await?;
    Ok(page.map(|Order { sn, version, paid_at, address, note, refunded_lines, .. }| {
        let left = |Line { sku, name, quantity, .. }| PickLine {
            quantity: quantity - refunded_lines.of(&sku).refunded,
            sku,
            name,
        };
        let lines = lines.remove(&sn).into_iter().flatten().map(left).filter(|line| line.quantity > 0).collect();
        Pick { sn, version, paid_at, address: address.map(|json| json.0), note, lines }
    }))
}

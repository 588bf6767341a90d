//! Everything that the orders database holds for a range of order numbers, at one instant.

use std::collections::{BTreeMap, HashSet};

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_fsm::payment::PaymentStatus;
use order_fsm::placement::PlacementStatus;
use order_store::orders::{Line, Order};
use order_store::receipts::Receipt;
use order_store::{Conn, Result, Sql, sql};
use order_types::{Money, MovementId, OrderSn, PaymentId, ReceiptId, RefundId, Timestamp, Units};

const ORDERS: u64 = 500;

pub struct Range {
    pub from: String,
    /// Excluded.
    pub until: String,
}

#[derive(Default)]
pub struct Dossier {
    pub order: Option<Order>,
    /// Set, in place of `order`, if the stored code is no status.
    pub unknown_status: Option<i8>,
    pub lines: Vec<Line>,
    pub history: Vec<Entry>,
    pub succeeded_payments: Vec<PaymentId>,
    pub receipts: Vec<Receipt>,
    pub refunds: Vec<RefundRow>,
    pub movements: Vec<MovementRow>,
}

#[derive(sqlx::FromRow)]
pub struct Entry {
    order_sn: OrderSn,
    pub version: i64,
    pub event: String,
    pub from_status: Option<i8>,
    pub to_status: i8,
}

#[derive(sqlx::FromRow)]
pub struct RefundRow {
    pub id: RefundId,
    order_sn: OrderSn,
    pub status: i8,
    pub extra_payouts: i64,
    pub offline_reference: Option<String>,
    pub refunded_at: Option<Timestamp>,
    pub receipt_id: Option<ReceiptId>,
    pub amount: Money,
    #[sqlx(json)]
    pub units: Vec<Units>,
    pub restock: bool,
}

#[derive(sqlx::FromRow)]
pub struct MovementRow {
    pub id: MovementId,
    order_sn: OrderSn,
    pub refund_id: RefundId,
    pub is_reversal: bool,
    pub is_offline: bool,
    pub moved_at: Timestamp,
}

pub struct Page {
    pub range: Range,
    pub dossiers: BTreeMap<OrderSn, Dossier>,
    /// Orders and attempts that inventory may not have caught up with.
    pub in_flight: HashSet<OrderSn>,
}

impl Range {
    pub fn contains(&self, sn: &OrderSn) -> bool {
        *sn.as_str() < *self.until
    }

    fn select(&self, start: &'static str, column: &'static str) -> Sql {
        let query = sql(start).push(" WHERE ").push(column).push(" >= ? AND ").push(column).push(" < ?");
        query.bind(&self.from).bind(&self.until)
    }
}

impl Page {
    pub async fn read(conn: &mut Conn, from: String, end: &str) -> Result<Self> {
        conn.snapshot().await?;
        let next = sql("SELECT sn FROM orders WHERE sn >= ? ORDER BY sn LIMIT 1 OFFSET ?").bind(&from).bind(ORDERS);
        let until = next.scalars(conn).await?.into_iter().fold(end.to_owned(), Ord::min);
        Self::read_range(conn, Range { from, until }).await
    }

    pub async fn read_one(conn: &mut Conn, sn: &OrderSn) -> Result<Self> {
        conn.snapshot().await?;
        Self::read_range(conn, Range { from: sn.to_string(), until: sn.successor() }).await
    }

    async fn read_range(conn: &mut Conn, range: Range) -> Result<Self> {
        let mut dossiers = BTreeMap::<OrderSn, Dossier>::new();
        let codes: Vec<_> = OrderStatus::ALL.iter().map(|status| status.code()).collect();
        let orders = range.select("SELECT * FROM orders FORCE INDEX (PRIMARY)", "sn").push(" AND status IN (?)");
        for order in orders.list(&codes).all::<Order>(conn).await? {
            dossiers.entry(order.sn.clone()).or_default().order.replace(order);
        }
        let unknown = range.select("SELECT sn, status FROM orders FORCE INDEX (PRIMARY)", "sn");
        for (sn, code) in unknown.push(" AND status NOT IN (?)").list(&codes).all::<(OrderSn, i8)>(conn).await? {
            dossiers.entry(sn).or_default().unknown_status = Some(code);
        }
        let lines = range.select("SELECT * FROM order_lines", "order_sn").push(" ORDER BY order_sn, position");
        for line in lines.all::<Line>(conn).await? {
            dossiers.entry(line.order_sn.clone()).or_default().lines.push(line);
        }
        let history = range.select("SELECT * FROM order_history", "order_sn").push(" ORDER BY order_sn, version");
        for entry in history.all::<Entry>(conn).await? {
            dossiers.entry(entry.order_sn.clone()).or_default().history.push(entry);
        }
        let payments = range.select("SELECT order_sn, id FROM payments", "order_sn").push(" AND status = ?");
        for (sn, id) in payments.bind(PaymentStatus::Succeeded.code()).all::<(OrderSn, PaymentId)>(conn).await? {
            dossiers.entry(sn).or_default().succeeded_payments.push(id);
        }
        for receipt in range.select("SELECT * FROM receipts", "order_sn").all::<Receipt>(conn).await? {
            dossiers.entry(receipt.order_sn.clone()).or_default().receipts.push(receipt);
        }
        for refund in range.select("SELECT * FROM refunds", "order_sn").all::<RefundRow>(conn).await? {
            dossiers.entry(refund.order_sn.clone()).or_default().refunds.push(refund);
        }
        let movements = "SELECT m.id, order_sn, refund_id, is_reversal, is_offline, moved_at \
                         FROM refunds r STRAIGHT_JOIN refund_movements m ON m.refund_id = r.id";
        for movement in range.select(movements, "order_sn").all::<MovementRow>(conn).await? {
            dossiers.entry(movement.order_sn.clone()).or_default().movements.push(movement);
        }

        // Work that has been in flight for long is stuck, and what it has left undone counts.
        let recent = " AND created_at > UTC_TIMESTAMP() - INTERVAL 15 MINUTE";
        let unsettled = range.select("SELECT order_sn FROM unsettled", "order_sn").push(recent);
        let mut in_flight = HashSet::from_iter(unsettled.scalars(conn).await?);
        let started = range.select("SELECT order_sn FROM placements", "order_sn").push(recent).push(" AND status = ?");
        in_flight.extend(started.bind(PlacementStatus::Started.code()).scalars::<OrderSn>(conn).await?);
        Ok(Self { range, dossiers, in_flight })
    }
}

//! Orders: their snapshots, their creation and every change to them.

mod create;
mod step;

use std::collections::HashMap;

use order_fsm::order::{OrderEvent, OrderStatus};
use order_pricing::{PaidLine, Refunded};
use order_types::{
    Address, Count, CouponCode, Currency, Label, MemberId, Money, OrderSn, ReceiptId, Refusal, Shipment, Sku, Text,
    Timestamp,
};

pub use create::{NewOrder, create};
pub use step::{Step, advance, advance_all};

use crate::{Conn, Json, Result, Tx, sql, versioned};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Order {
    pub sn: OrderSn,
    pub member_id: MemberId,
    #[sqlx(try_from = "crate::Coded<OrderStatus>")]
    pub status: OrderStatus,
    pub version: i64,
    pub currency: Currency,
    pub subtotal: Money,
    pub coupon_discount: Money,
    pub points_discount: Money,
    pub shipping: Money,
    pub payable: Money,
    pub coupon: Option<CouponCode>,
    pub points_spent: i64,
    /// Absent once the member has been erased.
    pub address: Option<Json<Address>>,
    pub note: Option<Text>,
    #[sqlx(json)]
    pub refunded_lines: Refunded,
    pub pay_by: Timestamp,
    pub due_at: Option<Timestamp>,
    pub asked_at: Option<Timestamp>,
    pub paid_at: Option<Timestamp>,
    pub payment_channel: Option<String>,
    pub receipt_id: Option<ReceiptId>,
    pub carrier: Option<Label>,
    pub tracking_number: Option<Label>,
    pub completed_at: Option<Timestamp>,
    pub close_reason: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// Set by the refund that leaves nothing of a completed order.
    pub reward_forfeited: bool,
}

versioned!(Order, OrderStatus, "orders", sn);

impl Order {
    pub fn closed_by(&self) -> Option<OrderEvent> {
        serde_plain::from_str(self.close_reason.as_deref()?).ok()
    }

    /// The compare-and-swap that follows matches this snapshot's version, so the check and the write are one.
    pub fn check_version(&self, expected: Option<Count>) -> Result<(), Refusal> {
        Refusal::check_version("order", self.version, expected)
    }

    pub fn shipment(&self) -> Option<Shipment> {
        Some(Shipment { carrier: self.carrier.clone()?, tracking_number: self.tracking_number.clone()? })
    }
}

/// A line never changes after placement.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Line {
    pub order_sn: OrderSn,
    pub sku: Sku,
    pub name: String,
    pub quantity: i64,
    pub unit_price: Money,
    pub discount: Money,
    pub payable: Money,
}

/// Reads a snapshot. With an `owner`, another member's order is indistinguishable from none.
pub async fn load(conn: &mut Conn, sn: &OrderSn, owner: Option<&MemberId>) -> Result<Order> {
    let query = sql("SELECT * FROM orders WHERE sn = ?").bind(sn).filter(" AND member_id = ?", owner);
    Ok(query.optional(conn).await?.ok_or_else(|| Refusal::not_found("order", sn))?)
}

/// As [`load`], and holds the row, for work that depends on the order but need not change it.
/// Every transaction locks in one order: payment, order, return, then receipt and refund.
pub async fn lock(tx: &mut Tx, sn: &OrderSn, owner: Option<&MemberId>) -> Result<Order> {
    let query = sql("SELECT * FROM orders WHERE sn = ?").bind(sn).filter(" AND member_id = ?", owner);
    Ok(query.push(" FOR UPDATE").optional(tx).await?.ok_or_else(|| Refusal::not_found("order", sn))?)
}

/// Moves `updated_at` on, for a change that shows in the order but makes no version. The caller holds the order.
pub(crate) async fn touch(tx: &mut Tx, sn: &OrderSn) -> Result<()> {
    let touch = sql("UPDATE orders SET updated_at = GREATEST(?, updated_at + INTERVAL 1000 MICROSECOND) WHERE sn = ?");
    touch.bind(tx.now()).bind(sn).run(tx).await.map(drop)
}

#[derive(Clone, Copy)]
pub enum Hold {
    No,
    Shared,
    Exclusive,
    /// Leaves out the orders that another transaction holds.
    IfFree,
}

pub async fn load_all(conn: &mut Conn, sns: &[&OrderSn], hold: Hold) -> Result<HashMap<OrderSn, Order>> {
    let query = sql("SELECT * FROM orders FORCE INDEX (PRIMARY) WHERE sn IN (?)").list(sns.iter().copied());
    let query = query.push(match hold {
        Hold::No => "",
        Hold::Shared => " FOR SHARE",
        Hold::Exclusive => " FOR UPDATE",
        Hold::IfFree => " FOR UPDATE SKIP LOCKED",
    });
    Ok(query.all::<Order>(conn).await?.into_iter().map(|order| (order.sn.clone(), order)).collect())
}

pub async fn lines(conn: &mut Conn, sns: &[&OrderSn]) -> Result<HashMap<OrderSn, Vec<Line>>> {
    let query = sql("SELECT * FROM order_lines WHERE order_sn IN (?) ORDER BY order_sn, position");
    let mut by_order: HashMap<OrderSn, Vec<Line>> = HashMap::new();
    for line in query.list(sns.iter().copied()).all::<Line>(conn).await? {
        by_order.entry(line.order_sn.clone()).or_default().push(line);
    }
    Ok(by_order)
}

pub async fn paid_lines(conn: &mut Conn, sn: &OrderSn) -> Result<Vec<PaidLine>> {
    let lines = lines(conn, &[sn]).await?.into_values().flatten();
    Ok(lines.map(|Line { sku, quantity, payable, .. }| PaidLine { sku, quantity, payable }).collect())
}

//! The gateway's answers that several pages read, with only the fields that they show.

use std::collections::BTreeMap;

use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::payment::PaymentStatus;
use order_fsm::refund::RefundStatus;
use order_fsm::returns::ReturnStatus;
use order_types::{Address, Currency, Money, Timestamp, Units};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct List<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Shop {
    pub currency: Currency,
    pub exponent: u32,
    pub time_zone: String,
    pub return_within_seconds: u64,
}

#[derive(Clone, Deserialize)]
pub struct Me {
    pub member_id: String,
    pub roles: Vec<String>,
    pub calls: Vec<String>,
}

#[derive(Deserialize)]
pub struct Listing {
    pub sku: String,
    pub name: String,
    pub price: Money,
    pub in_stock: bool,
    pub list_price: Option<Money>,
}

#[derive(Deserialize)]
pub struct Order {
    pub sn: String,
    pub member_id: String,
    pub status: OrderStatus,
    pub version: i64,
    pub currency: Currency,
    pub address: Option<Address>,
    pub note: Option<String>,
    pub allowed_events: Vec<OrderEvent>,
    pub lines: Vec<Line>,
    pub amounts: Amounts,
    pub pay_by: Timestamp,
    pub shipment: Option<Shipment>,
    pub auto_confirm_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    pub created_at: Timestamp,
}

impl Order {
    pub fn allows(&self, event: OrderEvent) -> bool {
        self.allowed_events.contains(&event)
    }

    pub fn is_unshipped(&self) -> bool {
        self.allows(OrderEvent::Pay) || self.allows(OrderEvent::Ship)
    }
}

#[derive(Deserialize)]
pub struct Shipment {
    pub carrier: String,
    pub tracking_number: String,
}

#[derive(Deserialize)]
pub struct Line {
    pub sku: String,
    pub name: String,
    pub quantity: i64,
    pub refunded_quantity: i64,
    pub unit_price: Money,
}

#[derive(Deserialize)]
pub struct Amounts {
    pub subtotal: Money,
    pub coupon_discount: Money,
    pub points_discount: Money,
    pub shipping: Money,
    pub payable: Money,
    pub refunded: Money,
}

#[derive(Deserialize)]
pub struct HistoryEntry {
    pub version: i64,
    pub event: String,
    pub to: OrderStatus,
    pub actor: String,
    pub at: Timestamp,
}

#[derive(Deserialize)]
pub struct Change {
    pub changed: bool,
}

#[derive(Deserialize)]
pub struct Channel {
    pub name: String,
    pub scenes: Vec<String>,
}

#[derive(Deserialize)]
pub struct Payment {
    pub id: String,
    pub channel: String,
    pub amount: Money,
    pub currency: Currency,
    pub status: PaymentStatus,
    pub transaction_id: Option<String>,
    /// `kind`, and what that kind needs.
    pub checkout: Option<BTreeMap<String, String>>,
    pub created_at: Timestamp,
}

#[derive(Deserialize)]
pub struct Refund {
    pub id: String,
    pub order_sn: String,
    pub amount: Money,
    pub currency: Currency,
    pub status: RefundStatus,
    pub reason: String,
    pub failure: Option<String>,
    pub actor: Option<String>,
    pub overpaid: Money,
    pub needs_review: bool,
    pub created_at: Timestamp,
}

#[derive(Deserialize)]
pub struct Return {
    pub id: String,
    pub order_sn: String,
    pub status: ReturnStatus,
    pub lines: Vec<Units>,
    pub reason: Option<String>,
    pub refund_amount: Money,
    pub currency: Currency,
    pub shipment: Option<Shipment>,
    pub created_at: Timestamp,
}

#[derive(Deserialize)]
pub struct StockedSku {
    pub sku: String,
    pub name: String,
    pub price: Money,
    pub on_sale: bool,
    pub reward_points: i64,
    pub pay_within_seconds: Option<i64>,
    pub limit_per_member: Option<i64>,
    pub available: i64,
    pub reserved: i64,
    pub sold: i64,
    pub version: i64,
}

//! An order, and a quote for one.

use std::collections::HashMap;

use order_fsm::Status;
use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::refund::RefundStatus;
use order_pricing::{Amounts, Quote};
use order_store::orders::{self, Line, Order};
use order_store::{Conn, Result, sql};
use order_types::{Address, CouponCode, Currency, MemberId, Money, OrderSn, ReceiptId, Shipment, Sku, Text, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Order)]
pub struct OrderView {
    pub sn: OrderSn,
    pub member_id: MemberId,
    pub status: OrderStatus,
    pub status_code: u8,
    pub version: i64,
    pub currency: Currency,
    /// Null once the member has been erased.
    pub address: Option<Address>,
    pub note: Option<Text>,
    pub allowed_events: Vec<OrderEvent>,
    pub lines: Vec<LineView>,
    pub amounts: AmountsView,
    pub coupon: Option<CouponCode>,
    pub points_spent: i64,
    pub pay_by: Timestamp,
    pub paid_at: Option<Timestamp>,
    pub payment_channel: Option<String>,
    pub shipment: Option<Shipment>,
    /// When a shipped order completes by itself.
    pub auto_confirm_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    /// The event that closed the order.
    pub close_reason: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Line)]
pub struct LineView {
    pub sku: Sku,
    pub name: String,
    pub quantity: i64,
    /// Units refunded before shipping are not to be shipped.
    pub refunded_quantity: i64,
    pub unit_price: Money,
    /// The line's share of coupon and points.
    pub discount: Money,
    pub payable: Money,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Amounts)]
pub struct AmountsView {
    pub subtotal: Money,
    pub coupon_discount: Money,
    pub points_discount: Money,
    pub shipping: Money,
    pub payable: Money,
    /// Succeeded refunds of the money that paid the order.
    pub refunded: Money,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct OrderChange {
    /// False if the order was already in the event's target status.
    pub changed: bool,
    pub order: OrderView,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Quote)]
pub struct QuoteView {
    currency: Currency,
    lines: Vec<LineView>,
    amounts: AmountsView,
    points_spent: i64,
    /// False for a quote without an address, whose amounts leave shipping out.
    includes_shipping: bool,
}

impl OrderView {
    pub fn new(order: Order, lines: Vec<Line>, refunded: Money) -> Self {
        let line = |Line { sku, name, quantity, unit_price, discount, payable, .. }| {
            let refunded_quantity = order.refunded_lines.of(&sku).refunded;
            LineView { sku, name, quantity, refunded_quantity, unit_price, discount, payable }
        };
        let Order { status, subtotal, coupon_discount, points_discount, shipping, payable, .. } = order;
        Self {
            lines: lines.into_iter().map(line).collect(),
            shipment: order.shipment(),
            sn: order.sn,
            member_id: order.member_id,
            status,
            status_code: status.code(),
            version: order.version,
            currency: order.currency,
            address: order.address.map(|json| json.0),
            note: order.note,
            allowed_events: status.allowed_events().collect(),
            amounts: AmountsView { subtotal, coupon_discount, points_discount, shipping, payable, refunded },
            coupon: order.coupon,
            points_spent: order.points_spent,
            pay_by: order.pay_by,
            paid_at: order.paid_at,
            payment_channel: order.payment_channel,
            auto_confirm_at: order.due_at.filter(|_| status == OrderStatus::Shipped),
            completed_at: order.completed_at,
            close_reason: order.close_reason,
            created_at: order.created_at,
            updated_at: order.updated_at,
        }
    }
}

impl QuoteView {
    pub fn new(quote: Quote, currency: Currency, includes_shipping: bool) -> Self {
        let lines = quote.lines.into_iter().map(|line| LineView {
            sku: line.sku,
            name: line.name,
            quantity: line.quantity,
            refunded_quantity: 0,
            unit_price: line.unit_price,
            discount: line.discount,
            payable: line.payable,
        });
        let Amounts { subtotal, coupon_discount, points_discount, shipping, payable } = quote.amounts;
        let amounts =
            AmountsView { subtotal, coupon_discount, points_discount, shipping, payable, refunded: Money::ZERO };
        Self { currency, lines: lines.collect(), amounts, points_spent: quote.points_spent, includes_shipping }
    }
}

pub async fn order(conn: &mut Conn, sn: &OrderSn, owner: Option<&MemberId>) -> Result<OrderView> {
    let order = orders::load(conn, sn, owner).await?;
    Ok(with_details(conn, vec![order]).await?.remove(0))
}

pub async fn with_details(conn: &mut Conn, orders: Vec<Order>) -> Result<Vec<OrderView>> {
    let mut lines = orders::lines(conn, &orders.iter().map(|order| &order.sn).collect::<Vec<_>>()).await?;
    let paid: Vec<_> = orders.iter().filter(|order| order.receipt_id.is_some()).map(|order| &order.sn).collect();
    let sums = "SELECT receipt_id, CAST(SUM(amount * (1 + extra_payouts)) AS SIGNED) FROM refunds FORCE INDEX (by_order) \
                WHERE order_sn IN (?) AND status = ? AND receipt_id IS NOT NULL GROUP BY receipt_id";
    let sums = sql(sums).list(paid).bind(RefundStatus::Succeeded.code()).all::<(ReceiptId, Money)>(conn).await?;
    let sums: HashMap<_, _> = sums.into_iter().collect();
    let view = |order: Order| {
        let refunded = order.receipt_id.as_ref().and_then(|id| sums.get(id)).copied().unwrap_or_default();
        let lines = lines.remove(&order.sn).unwrap_or_default();
        OrderView::new(order, lines, refunded)
    };
    Ok(orders.into_iter().map(view).collect())
}

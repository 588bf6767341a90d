//! Storing new orders.

use std::time::Duration;

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_places::CheckedAddress;
use order_pricing::{Amounts, Quote, Refunded};
use order_types::{CouponCode, Currency, Text, Timestamp};

use super::{Line, Order, Step, advance_all};
use crate::cas::Won;
use crate::events::EventType;
use crate::placements::Placement;
use crate::{Cause, Json, Result, Tx, insert};

pub struct NewOrder<'a> {
    /// Only the attempt that won its placement may store an order.
    pub placement: &'a Won<Placement>,
    pub quote: &'a Quote,
    pub currency: &'a Currency,
    pub coupon: Option<&'a CouponCode>,
    pub address: &'a CheckedAddress,
    pub note: Option<&'a Text>,
    pub pay_within: Duration,
    pub cause: &'a Cause,
}

/// Stores the orders with their lines, history and events. One with nothing to pay is paid at once.
pub async fn create(tx: &mut Tx, new: &[NewOrder<'_>]) -> Result<Vec<(Order, Vec<Line>)>> {
    let mut created: Vec<_> = new.iter().map(|new| new.rows(tx.now())).collect();
    let orders = "INSERT INTO orders (sn, member_id, status, version, currency, subtotal, coupon_discount, \
                  points_discount, shipping, payable, coupon, points_spent, address, phone_key, note, refunded_lines, \
                  pay_by, due_at, created_at, updated_at) VALUES ?";
    let phone_keys = new.iter().map(|new| new.address.phone_key());
    let rows: Vec<_> = created.iter().map(|(order, _)| order).zip(phone_keys).collect();
    insert(tx, orders, &rows, |row, &(order, phone_key)| {
        let row = row.bind(&order.sn).bind(&order.member_id).bind(order.status.code()).bind(order.version);
        let row = row.bind(&order.currency).bind(order.subtotal).bind(order.coupon_discount);
        let row = row.bind(order.points_discount).bind(order.shipping).bind(order.payable).bind(&order.coupon);
        let row = row.bind(order.points_spent).bind(&order.address).bind(phone_key).bind(&order.note);
        let row = row.bind(Json(&order.refunded_lines)).bind(order.pay_by).bind(order.due_at);
        row.bind(order.created_at).bind(order.updated_at)
    })
    .await?;

    let mut lines = Vec::new();
    for (order, own) in &created {
        lines.extend((0..).zip(own).map(|(position, line): (i16, _)| (&order.member_id, position, line)));
    }
    let statement = "INSERT INTO order_lines \
                     (order_sn, position, member_id, sku, name, quantity, unit_price, discount, payable) VALUES ?";
    insert(tx, statement, &lines, |row, (member_id, position, line)| {
        let row = row.bind(&line.order_sn).bind(position).bind(member_id).bind(&line.sku).bind(&line.name);
        row.bind(line.quantity).bind(line.unit_price).bind(line.discount).bind(line.payable)
    })
    .await?;

    let mut free = Vec::new();
    for ((order, _), new) in created.iter().zip(new) {
        tx.record(&Won::created(order.clone(), "place"), EventType::OrderPlaced, new.cause);
        if order.payable.is_zero() {
            free.push((order.clone(), Step::Pay(None), new.cause));
        }
    }
    for paid in advance_all(tx, free).await? {
        if let Some((order, _)) = created.iter_mut().find(|(order, _)| order.sn == paid.sn) {
            *order = paid;
        }
    }
    Ok(created)
}

impl NewOrder<'_> {
    fn rows(&self, now: Timestamp) -> (Order, Vec<Line>) {
        let Placement { order_sn, member_id, .. } = self.placement.row();
        let Amounts { subtotal, coupon_discount, points_discount, shipping, payable } = self.quote.amounts;
        let order = Order {
            sn: order_sn.clone(),
            member_id: member_id.clone(),
            status: OrderStatus::PendingPayment,
            version: 0,
            currency: self.currency.clone(),
            subtotal,
            coupon_discount,
            points_discount,
            shipping,
            payable,
            coupon: self.coupon.cloned(),
            points_spent: self.quote.points_spent,
            address: Some(Json(self.address.address().clone())),
            note: self.note.cloned(),
            refunded_lines: Refunded::default(),
            pay_by: now + self.pay_within,
            due_at: Some(now + self.pay_within),
            asked_at: None,
            paid_at: None,
            payment_channel: None,
            receipt_id: None,
            carrier: None,
            tracking_number: None,
            completed_at: None,
            close_reason: None,
            created_at: now,
            updated_at: now,
            reward_forfeited: false,
        };
        let lines = self.quote.lines.iter().map(|line| Line {
            order_sn: order_sn.clone(),
            sku: line.sku.clone(),
            name: line.name.clone(),
            quantity: line.quantity,
            unit_price: line.unit_price,
            discount: line.discount,
            payable: line.payable,
        });
        (order, lines.collect())
    }
}

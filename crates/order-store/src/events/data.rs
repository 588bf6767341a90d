//! The `data` of each kind of event. `status` and `version` are those of the thing that changed, after the change.

use std::collections::BTreeMap;

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_fsm::payment::PaymentStatus;
use order_fsm::refund::RefundStatus;
use order_fsm::returns::ReturnStatus;
use order_pricing::Refunded;
use order_types::{Currency, MemberId, Money, OrderSn, PaymentId, RefundId, ReturnId, Sku, Units};
use serde::Serialize;
use utoipa::ToSchema;

use super::Announced;
use crate::orders::Order;
use crate::payments::Payment;
use crate::placements::Placement;
use crate::refunds::{Refund, RefundReason};
use crate::returns::Return;

/// Running totals for one line.
#[derive(Serialize, ToSchema)]
struct RefundedLine {
    refunded: i64,
    restocked: i64,
}

fn refunded_lines(totals: &Refunded) -> BTreeMap<Sku, RefundedLine> {
    let mut lines = BTreeMap::new();
    for (sku, units) in &totals.0 {
        lines.insert(sku.clone(), RefundedLine { refunded: units.refunded, restocked: units.restocked });
    }
    lines
}

#[derive(Serialize, ToSchema)]
pub struct OrderEventData {
    order_sn: OrderSn,
    member_id: MemberId,
    status: OrderStatus,
    version: i64,
    payable: Money,
    currency: Currency,
    refunded_lines: BTreeMap<Sku, RefundedLine>,
    close_reason: Option<String>,
    /// True once refunds have left nothing of a completed order.
    reward_forfeited: bool,
}

impl Announced for Order {
    type Data = OrderEventData;

    fn order_sn(&self) -> &OrderSn {
        &self.sn
    }

    fn data(&self) -> OrderEventData {
        OrderEventData {
            order_sn: self.sn.clone(),
            member_id: self.member_id.clone(),
            status: self.status,
            version: self.version,
            payable: self.payable,
            currency: self.currency.clone(),
            refunded_lines: refunded_lines(&self.refunded_lines),
            close_reason: self.close_reason.clone(),
            reward_forfeited: self.reward_forfeited,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct PaymentEventData {
    order_sn: OrderSn,
    member_id: MemberId,
    status: PaymentStatus,
    version: i64,
    id: PaymentId,
    channel: String,
    amount: Money,
    currency: Currency,
}

impl Announced for Payment {
    type Data = PaymentEventData;

    fn order_sn(&self) -> &OrderSn {
        &self.order_sn
    }

    fn data(&self) -> PaymentEventData {
        PaymentEventData {
            order_sn: self.order_sn.clone(),
            member_id: self.member_id.clone(),
            status: self.status,
            version: self.version,
            id: self.id.clone(),
            channel: self.channel.clone(),
            amount: self.amount,
            currency: self.currency.clone(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct RefundEventData {
    order_sn: OrderSn,
    member_id: MemberId,
    status: RefundStatus,
    version: i64,
    id: RefundId,
    /// Null if the order cost nothing.
    payment_id: Option<PaymentId>,
    amount: Money,
    currency: Currency,
    reason: RefundReason,
    /// What has gone out beyond `amount`.
    overpaid: i64,
}

impl Announced for Refund {
    type Data = RefundEventData;

    fn order_sn(&self) -> &OrderSn {
        &self.order_sn
    }

    fn data(&self) -> RefundEventData {
        RefundEventData {
            order_sn: self.order_sn.clone(),
            member_id: self.member_id.clone(),
            status: self.status,
            version: self.version,
            id: self.id.clone(),
            payment_id: self.payment_id.clone(),
            amount: self.amount,
            currency: self.currency.clone(),
            reason: self.reason,
            overpaid: self.overpaid(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ReturnEventData {
    order_sn: OrderSn,
    member_id: MemberId,
    status: ReturnStatus,
    version: i64,
    id: ReturnId,
    lines: Vec<Units>,
}

impl Announced for Return {
    type Data = ReturnEventData;

    fn order_sn(&self) -> &OrderSn {
        &self.order_sn
    }

    fn data(&self) -> ReturnEventData {
        ReturnEventData {
            order_sn: self.order_sn.clone(),
            member_id: self.member_id.clone(),
            status: self.status,
            version: self.version,
            id: self.id.clone(),
            lines: self.units.clone(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct PlacementEventData {
    order_sn: OrderSn,
    member_id: MemberId,
    status: &'static str,
    version: i64,
}

impl Announced for Placement {
    type Data = PlacementEventData;

    fn order_sn(&self) -> &OrderSn {
        &self.order_sn
    }

    fn data(&self) -> PlacementEventData {
        PlacementEventData {
            order_sn: self.order_sn.clone(),
            member_id: self.member_id.clone(),
            status: self.status.name(),
            version: self.version,
        }
    }
}

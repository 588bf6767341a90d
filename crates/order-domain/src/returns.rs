//! Goods on their way back.

use order_fsm::returns::ReturnStatus;
use order_types::{Currency, MemberId, Money, OrderSn, RefundId, ReturnId, Shipment, Text, Timestamp};

use crate::LineUnits;

#[derive(Clone, Debug, PartialEq)]
pub struct Return {
    pub id: ReturnId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub status: ReturnStatus,
    pub version: i64,
    pub lines: Vec<LineUnits>,
    /// Absent once the member has been erased.
    pub reason: Option<Text>,
    /// What the lines are worth. It is final once the return is received.
    pub refund_amount: Money,
    pub currency: Currency,
    pub refund_id: Option<RefundId>,
    pub shipment: Option<Shipment>,
    pub created_at: Timestamp,
}

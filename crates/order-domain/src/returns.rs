//! Goods on their way back.

use order_fsm::returns::ReturnStatus;
use order_types::{
    Currency, LineId, LocationCode, MemberId, Money, OrderSn, RefundId, ReturnId, Shipment, Sku, Text, Timestamp, Units,
};
use serde::{Deserialize, Serialize};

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
    /// One for each of `lines` if the buyer wants other goods, and none if they want their money.
    pub exchanges: Vec<Exchange>,
    /// What staff said with their latest decision.
    pub message: Option<Text>,
    pub return_address: Option<Text>,
    pub received: Option<Received>,
    /// The order that sends the other goods.
    pub replacement_sn: Option<OrderSn>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub line_id: LineId,
    pub for_sku: Sku,
    /// The units that a replacement stands for. It falls if the replacement is cancelled or returned in its turn.
    pub replaced: i64,
}

/// What really came back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Received {
    pub lines: Vec<ReceivedUnits>,
    /// Absent if the units were restocked where they left from.
    pub location: Option<LocationCode>,
    /// Whether staff chose not to give the shipping fee back.
    pub keeps_shipping: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReceivedUnits {
    pub line_id: LineId,
    pub sku: Sku,
    pub quantity: i64,
    /// The part of `quantity` that went back on sale.
    pub restocked: i64,
}

impl Return {
    /// The cart of the order that replaces the received units.
    pub fn replacement_lines(&self) -> Vec<Units> {
        let units = |it: &Exchange| Some(Units { sku: it.for_sku.clone(), quantity: it.replaced.try_into().ok()? });
        self.exchanges.iter().filter_map(units).collect()
    }
}

//! Everything that can be asked of an order, and who may ask it.

use std::time::Duration;

use order_fsm::order::OrderEvent;
use order_places::CheckedAddress;
use order_types::{Count, Label, Money, Principal, RefundId, ReturnId, Shipment, Text, Units};

use crate::Receipt;

#[derive(Clone, Debug)]
pub struct Command {
    pub action: Action,
    /// The command is refused unless the order is at this version, or the command is a repeat.
    pub expected_version: Option<Count>,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Records money that has arrived. It pays the order, or else is refunded in full.
    ReceiveMoney(Receipt),
    /// Pays an order that costs nothing.
    PayNothing,
    Cancel,
    TimeoutClose,
    ChangeAddress {
        address: CheckedAddress,
        /// Absent if the destination stays the same.
        fees: Option<ShippingFees>,
    },
    Ship(Ship),
    /// The same, but a parcel that the order has is a repeat in any status, since a file may be sent again days later.
    ShipFromFile(Ship),
    ChangeShipment(Shipment),
    ConfirmReceipt,
    AutoConfirmReceipt,

    Refund {
        id: RefundId,
        scope: RefundScope,
    },
    /// Closes a paid, unshipped order, and refunds what is left of its money.
    RefundClose,
    ReportRefund(RefundReport),
    RetryRefund {
        id: RefundId,
        /// Whether the provider takes a key again after it has refused a request under it.
        may_reuse_key: bool,
    },
    SettleRefundOffline {
        id: RefundId,
        reference: Label,
    },
    AcknowledgeRefund(RefundId),

    RequestReturn {
        id: ReturnId,
        units: Vec<Units>,
        reason: Text,
        /// How long after completion a return may be requested.
        window: Duration,
    },
    ApproveReturn(ReturnId),
    RejectReturn(ReturnId),
    WithdrawReturn(ReturnId),
    ShipReturn {
        id: ReturnId,
        shipment: Shipment,
    },
    ReceiveReturn {
        id: ReturnId,
        restock: bool,
    },
}

/// Sends all that is left, as one parcel.
#[derive(Clone, Debug)]
pub struct Ship {
    pub shipment: Shipment,
    pub confirm_within: Duration,
}

/// What today's table charges for shipping the order's goods.
#[derive(Clone, Copy, Debug)]
pub struct ShippingFees {
    pub to_new_address: Money,
    /// Absent if the shop no longer delivers there.
    pub to_old_address: Option<Money>,
}

#[derive(Clone, Debug)]
pub enum RefundScope {
    /// Money only.
    Amount(Money),
    Lines {
        units: Vec<Units>,
        restock: bool,
    },
}

/// What a provider says of one attempt at a refund, in a reply, a notice or a query.
#[derive(Clone, Debug)]
pub struct RefundReport {
    pub refund_id: RefundId,
    pub attempt: i64,
    pub outcome: RefundOutcome,
    pub provider_id: Option<String>,
    /// When to ask again, if the attempt is still pending.
    pub ask_again_after: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RefundOutcome {
    /// Accepted and not finished, with a remark if the provider needs a person to act.
    Pending(Option<String>),
    Succeeded,
    /// The request was turned down, so no refund exists under this key. Another copy of it may yet go through.
    Refused(String),
    /// Final for this key: no money moved, or it came back.
    Failed(String),
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        Self { action, expected_version: None }
    }
}

impl Action {
    /// Which of staff's roles may do it is for the gateway to say.
    pub(crate) fn is_open_to(&self, principal: &Principal) -> bool {
        let is_buyer = principal.buyer().is_some();
        match self {
            Self::Cancel | Self::ChangeAddress { .. } | Self::PayNothing => is_buyer || principal.is_staff(),
            Self::ConfirmReceipt | Self::RequestReturn { .. } | Self::WithdrawReturn(_) | Self::ShipReturn { .. } => {
                is_buyer
            }
            Self::Ship(_)
            | Self::ShipFromFile(_)
            | Self::ChangeShipment(_)
            | Self::Refund { .. }
            | Self::RefundClose
            | Self::RetryRefund { .. }
            | Self::SettleRefundOffline { .. }
            | Self::AcknowledgeRefund(_)
            | Self::ApproveReturn(_)
            | Self::RejectReturn(_)
            | Self::ReceiveReturn { .. } => principal.is_staff(),
            Self::ReceiveMoney(_) | Self::ReportRefund(_) => matches!(principal, Principal::Channel(_)),
            Self::TimeoutClose | Self::AutoConfirmReceipt => *principal == Principal::System,
        }
    }

    /// The event of the order table that it asks for by name, if any.
    pub fn order_event(&self) -> Option<OrderEvent> {
        match self {
            Self::PayNothing => Some(OrderEvent::Pay),
            Self::Cancel => Some(OrderEvent::Cancel),
            Self::TimeoutClose => Some(OrderEvent::TimeoutClose),
            Self::Ship(_) | Self::ShipFromFile(_) => Some(OrderEvent::Ship),
            Self::ConfirmReceipt => Some(OrderEvent::ConfirmReceipt),
            Self::AutoConfirmReceipt => Some(OrderEvent::AutoConfirmReceipt),
            Self::RefundClose => Some(OrderEvent::RefundClose),
            _ => None,
        }
    }

    /// The id of the refund or return that it makes, which an idempotency key remembers.
    pub fn new_id(&self) -> Option<&str> {
        match self {
            Self::Refund { id, .. } => Some(id.as_str()),
            Self::RequestReturn { id, .. } => Some(id.as_str()),
            _ => None,
        }
    }
}

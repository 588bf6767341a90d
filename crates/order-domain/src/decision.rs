//! What a command comes to, as data.

use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::{Event as _, IllegalTransition, Status};
use order_types::{OrderSn, ShipmentId, Timestamp};

use crate::events::{Event, EventData, EventType};
use crate::{Action, Order, StockTarget};

#[derive(Clone, Debug)]
pub struct Decision {
    /// The order afterwards. Whatever differs in it is to be stored.
    pub order: Order,
    /// Oldest first. A refund that closes its order makes up to three, and work on a return or a refund may make none.
    pub versions: Vec<NewVersion>,
    pub events: Vec<Event>,
    /// For staff's work that leaves its actor in no history.
    pub staff_action: Option<StaffAction>,
    pub follow_up: Option<FollowUp>,
}

/// What the system must do to another order, in the same transaction.
#[derive(Clone, Debug)]
pub struct FollowUp {
    pub sn: OrderSn,
    pub action: Action,
}

/// One entry of the order's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewVersion {
    pub version: i64,
    pub cause: VersionCause,
    pub from: OrderStatus,
    pub to: OrderStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionCause {
    Event(OrderEvent),
    /// It keeps the status.
    Edit(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StaffAction {
    pub name: &'static str,
    pub subject: String,
}

impl VersionCause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Event(event) => event.name(),
            Self::Edit(name) => name,
        }
    }
}

impl Decision {
    pub(crate) fn leave_as_is(order: &Order) -> Self {
        Self { order: order.clone(), versions: Vec::new(), events: Vec::new(), staff_action: None, follow_up: None }
    }

    /// False for a repeat.
    pub fn is_change(&self) -> bool {
        !self.events.is_empty() || self.staff_action.is_some()
    }

    /// What inventory should now hold, if the command has a bearing on that.
    pub fn stock_target(&self) -> Option<&StockTarget> {
        self.events.iter().rev().find_map(Event::stock_target)
    }

    /// Follows the order table. The caller has ruled out a repeat, and has set the event's own fields.
    pub(crate) fn fire(&mut self, event: OrderEvent, now: Timestamp) -> Result<(), IllegalTransition> {
        let to = self.order.status.on(event)?.to;
        let kind = match event {
            OrderEvent::Pay => EventType::OrderPaid,
            OrderEvent::Ship => EventType::OrderShipped,
            OrderEvent::ConfirmReceipt | OrderEvent::AutoConfirmReceipt => EventType::OrderCompleted,
            OrderEvent::Cancel | OrderEvent::TimeoutClose | OrderEvent::RefundClose | OrderEvent::ReturnClose => {
                EventType::OrderClosed
            }
        };
        self.add_version(VersionCause::Event(event), to, kind, now);
        Ok(())
    }

    /// Makes a version in the same status.
    pub(crate) fn edit(&mut self, name: &'static str, kind: EventType, now: Timestamp) {
        self.add_version(VersionCause::Edit(name), self.order.status, kind, now);
    }

    fn add_version(&mut self, cause: VersionCause, to: OrderStatus, kind: EventType, now: Timestamp) {
        let order = &mut self.order;
        order.version += 1;
        self.versions.push(NewVersion { version: order.version, cause, from: order.status, to });
        order.status = to;
        order.updated_at = order.updated_at.max(now);
        self.events.push(Event::of_order(kind, order));
    }

    /// Says which parcel the latest version is about.
    pub(crate) fn name_parcel(&mut self, id: &ShipmentId) {
        if let Some(Event { data: EventData::Order(data), .. }) = self.events.last_mut() {
            data.shipment_id = Some(id.clone());
        }
    }

    pub(crate) fn note_staff_action(&mut self, name: &'static str, subject: &str) {
        self.staff_action = Some(StaffAction { name, subject: subject.to_owned() });
    }
}

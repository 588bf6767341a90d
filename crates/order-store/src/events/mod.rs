//! What a winner leaves behind: history, an event in the outbox, and a reminder to tell inventory.
//!
//! The rows gather in the transaction and are written, a statement a table, just before it commits.

pub mod data;

use order_fsm::Status;
use order_types::{MemberId, OrderSn, Timestamp};
use serde::Serialize;

use crate::cas::{Versioned, Won};
use crate::orders::Order;
use crate::{Cause, Conn, Result, Tx, insert};

macro_rules! event_types {
    ($($Variant:ident $name:literal,)+) => {
        /// An event's CloudEvents type, which is also its routing key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, utoipa::ToSchema)]
        pub enum EventType { $(#[serde(rename = $name)] $Variant,)+ }

        impl EventType {
            pub const ALL: &[Self] = &[$(Self::$Variant,)+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$Variant => $name,)+ }
            }
        }
    };
}

event_types! {
    OrderPlaced "order.placed",
    OrderPaid "order.paid",
    OrderShipped "order.shipped",
    OrderCompleted "order.completed",
    OrderClosed "order.closed",
    OrderAddressChanged "order.address_changed",
    OrderShipmentChanged "order.shipment_changed",
    OrderLinesRefunded "order.lines_refunded",
    OrderAmountRefunded "order.amount_refunded",
    PlacementAbandoned "placement.abandoned",
    PaymentSucceeded "payment.succeeded",
    PaymentFailed "payment.failed",
    PaymentClosed "payment.closed",
    RefundCreated "refund.created",
    RefundSucceeded "refund.succeeded",
    RefundFailed "refund.failed",
    RefundRetried "refund.retried",
    RefundOverpaymentChanged "refund.overpayment_changed",
    ReturnRequested "return.requested",
    ReturnApproved "return.approved",
    ReturnRejected "return.rejected",
    ReturnWithdrawn "return.withdrawn",
    ReturnShipmentChanged "return.shipment_changed",
    ReturnReceived "return.received",
}

impl EventType {
    /// The events after which inventory has something to do.
    pub const FOR_INVENTORY: &[Self] = &[
        Self::OrderPaid,
        Self::OrderShipped,
        Self::OrderCompleted,
        Self::OrderClosed,
        Self::OrderLinesRefunded,
        Self::OrderAmountRefunded,
        Self::PlacementAbandoned,
    ];
}

/// A row that events are told about.
pub trait Announced: Versioned {
    type Data: Serialize;

    fn order_sn(&self) -> &OrderSn;

    /// What an event says of the row. No personal data.
    fn data(&self) -> Self::Data;
}

/// The attributes that every event has, as CloudEvents 1.0 names them.
#[derive(Serialize, utoipa::ToSchema)]
pub struct EventEnvelope {
    specversion: &'static str,
    /// The same in every copy of the event.
    id: String,
    source: &'static str,
    subject: OrderSn,
    time: Timestamp,
    datacontenttype: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    traceparent: Option<String>,
}

#[derive(Serialize)]
struct CloudEvent<Data> {
    #[serde(flatten)]
    envelope: EventEnvelope,
    #[serde(rename = "type")]
    kind: EventType,
    data: Data,
}

/// An event that waits for the relay.
#[derive(sqlx::FromRow)]
pub struct OutboxRow {
    pub id: i64,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub event_type: String,
    pub body: String,
    pub created_at: Timestamp,
}

struct Event {
    order_sn: OrderSn,
    member_id: MemberId,
    kind: EventType,
    body: String,
}

struct History {
    order_sn: OrderSn,
    member_id: MemberId,
    version: i64,
    event: &'static str,
    from: Option<order_fsm::order::OrderStatus>,
    to: order_fsm::order::OrderStatus,
    cause: Cause,
}

#[derive(Default)]
pub(crate) struct Records {
    events: Vec<Event>,
    history: Vec<History>,
    /// A win counts only once it is committed.
    pub(crate) wins: Vec<metrics::Counter>,
}

impl Tx {
    /// Publishes a change if, and only if, this transaction commits.
    pub fn announce<R: Announced>(&mut self, won: &Won<R>, kind: EventType, cause: &Cause) {
        let row = won.row();
        let envelope = EventEnvelope {
            specversion: "1.0",
            id: uuid::Uuid::now_v7().to_string(),
            source: "orderly",
            subject: row.order_sn().clone(),
            time: self.now(),
            datacontenttype: "application/json",
            traceparent: cause.traceparent.clone(),
        };
        let event = CloudEvent { envelope, kind, data: row.data() };
        let body = serde_json::to_string(&event).expect("an event is plain data");
        let (order_sn, member_id) = (row.order_sn().clone(), row.member_id().clone());
        self.records.events.push(Event { order_sn, member_id, kind, body });
    }

    /// Announces an order's new version and adds it to the order's history.
    pub(crate) fn record(&mut self, won: &Won<Order>, kind: EventType, cause: &Cause) {
        self.announce(won, kind, cause);
        let order = won.row();
        self.records.history.push(History {
            order_sn: order.sn.clone(),
            member_id: order.member_id.clone(),
            version: order.version,
            event: won.name(),
            from: won.from(),
            to: order.status,
            cause: cause.clone(),
        });
    }
}

impl Records {
    pub(crate) async fn write(&self, conn: &mut Conn, now: Timestamp) -> Result<()> {
        let history = "INSERT INTO order_history \
                       (order_sn, version, member_id, event, from_status, to_status, actor, at) VALUES ?";
        insert(conn, history, &self.history, |row, entry| {
            let row = row.bind(&entry.order_sn).bind(entry.version).bind(&entry.member_id).bind(entry.event);
            row.bind(entry.from.map(Status::code)).bind(entry.to.code()).bind(&entry.cause.actor).bind(now)
        })
        .await?;

        let outbox = "INSERT INTO outbox (order_sn, member_id, event_type, body, created_at) VALUES ?";
        insert(conn, outbox, &self.events, |row, event| {
            row.bind(&event.order_sn).bind(&event.member_id).bind(event.kind.name()).bind(&event.body).bind(now)
        })
        .await?;

        let owed: Vec<_> = self.events.iter().filter(|event| EventType::FOR_INVENTORY.contains(&event.kind)).collect();
        let unsettled = "INSERT INTO unsettled (order_sn, member_id, created_at, queued_at) VALUES ?";
        insert(conn, unsettled, &owed, |row, event| {
            row.bind(&event.order_sn).bind(&event.member_id).bind(now).bind(now)
        })
        .await
    }

    pub(crate) fn report(&self) {
        self.wins.iter().for_each(|counter| counter.increment(1));
        for History { order_sn, event, from, to, cause, .. } in &self.history {
            let (from, to, trace_id) = (from.map(Status::name), to.name(), cause.trace_id());
            tracing::info!(order_sn = order_sn.as_str(), event, from, to, trace_id, "order changed");
        }
    }
}

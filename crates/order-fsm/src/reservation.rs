//! What inventory holds for one order.

use crate::order::{OrderEvent, OrderStatus};

table! {
    subject "reservation";
    ReservationStatus {
        0 Reserved "reserved",
        1 Sold "sold",
        /// Sold, and no longer on the shelf.
        2 Shipped "shipped",
        /// Shipped, and the reward points granted.
        3 Completed "completed",
        4 Released "released",
        /// Closed after shipping. Units that did not come back to the shelf stay sold.
        5 Returned "returned",
    }
    ReservationEvent {
        Sell "sell":         Reserved                  => Sold,
        Ship "ship":         Reserved | Sold           => Shipped,
        Complete "complete": Reserved | Sold | Shipped => Completed,
        Release "release":   Reserved | Sold           => Released,
        Return "return":     Reserved | Sold | Shipped => Returned,
    }
}

impl ReservationStatus {
    /// The statuses of closed orders, which count against no limit.
    pub const CLOSED: [Self; 2] = [Self::Released, Self::Returned];
}

impl ReservationEvent {
    /// What an order's status asks of its reservation. News of an order arrives in any order,
    /// so an event that the table refuses is old news, not a fault.
    pub fn implied_by(order: OrderStatus, closed_by: Option<OrderEvent>) -> Option<Self> {
        match order {
            OrderStatus::PendingPayment => None,
            OrderStatus::PendingShipment => Some(Self::Sell),
            OrderStatus::Shipped => Some(Self::Ship),
            OrderStatus::Completed => Some(Self::Complete),
            OrderStatus::Closed if closed_by == Some(OrderEvent::ReturnClose) => Some(Self::Return),
            OrderStatus::Closed => Some(Self::Release),
        }
    }
}

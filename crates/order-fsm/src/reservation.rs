//! What inventory holds for one order.

use crate::order::OrderStatus;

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
    }
    ReservationEvent {
        Sell "sell":         Reserved                  => Sold,
        Ship "ship":         Reserved | Sold           => Shipped,
        Complete "complete": Reserved | Sold | Shipped => Completed,
        Release "release":   Reserved | Sold           => Released,
    }
}

impl ReservationEvent {
    /// What an order's status asks of its reservation. News of an order arrives in any order,
    /// so an event that the table refuses is old news, not a fault.
    pub fn implied_by(order: OrderStatus) -> Option<Self> {
        match order {
            OrderStatus::PendingPayment => None,
            OrderStatus::PendingShipment => Some(Self::Sell),
            OrderStatus::Shipped => Some(Self::Ship),
            OrderStatus::Completed => Some(Self::Complete),
            OrderStatus::Closed => Some(Self::Release),
        }
    }
}

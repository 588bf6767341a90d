//! What inventory holds for one order.

use crate::order::OrderStatus;

table! {
    subject "reservation";
    ReservationStatus {
        0 Reserved "reserved",
        1 Sold "sold",
        /// Sold, and the reward points granted.
        2 Completed "completed",
        3 Released "released",
    }
    ReservationEvent {
        Sell "sell":         Reserved        => Sold,
        Complete "complete": Reserved | Sold => Completed,
        Release "release":   Reserved | Sold => Released,
    }
}

impl ReservationEvent {
    /// What an order's status asks of its reservation. News of an order arrives in any order,
    /// so an event that the table refuses is old news, not a fault.
    pub fn implied_by(order: OrderStatus) -> Option<Self> {
        match order {
            OrderStatus::PendingPayment => None,
            OrderStatus::PendingShipment | OrderStatus::Shipped => Some(Self::Sell),
            OrderStatus::Completed => Some(Self::Complete),
            OrderStatus::Closed => Some(Self::Release),
        }
    }
}

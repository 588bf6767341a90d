//! What inventory holds for one order number.

table! {
    subject "reservation";
    ReservationStatus {
        0 Open "open",
        /// Its order is closed, and counts against no limit. Units that did not come back to the shelf stay sold.
        1 Closed "closed",
        /// No order will ever have this number.
        2 Abandoned "abandoned",
    }
    ReservationEvent {
        Close "close":     Open => Closed,
        Abandon "abandon": Open => Abandoned,
    }
}

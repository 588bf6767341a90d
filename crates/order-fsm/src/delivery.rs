//! One event on its way to one webhook.

table! {
    subject "delivery";
    DeliveryStatus {
        0 Pending "pending",
        1 Delivered "delivered",
        /// The retries ran out.
        2 Failed "failed",
    }
    DeliveryEvent {
        Deliver "deliver":     Pending            => Delivered,
        GiveUp "give_up":      Pending            => Failed,
        Redeliver "redeliver": Delivered | Failed => Pending,
    }
}

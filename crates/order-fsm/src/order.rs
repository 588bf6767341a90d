//! The life of an order.

table! {
    subject "order";
    OrderStatus {
        0 PendingPayment "pending_payment",
        1 PendingShipment "pending_shipment",
        2 Shipped "shipped",
        3 Completed "completed",
        4 Closed "closed",
    }
    OrderEvent {
        Pay "pay":                                 PendingPayment  => PendingShipment,
        Cancel "cancel":                           PendingPayment  => Closed,
        TimeoutClose "timeout_close":              PendingPayment  => Closed,
        Ship "ship":                               PendingShipment => Shipped,
        ConfirmReceipt "confirm_receipt":          Shipped         => Completed,
        AutoConfirmReceipt "auto_confirm_receipt": Shipped         => Completed,
        RefundClose "refund_close":                PendingShipment => Closed,
        /// Follows the refund that leaves nothing of a shipped order. No caller fires it.
        ReturnClose "return_close":                Shipped         => Closed,
    }
}

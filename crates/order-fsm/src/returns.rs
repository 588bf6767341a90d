//! Goods on their way back from the buyer.

table! {
    subject "return";
    ReturnStatus {
        0 Requested "requested",
        1 Approved "approved",
        2 Rejected "rejected",
        3 Withdrawn "withdrawn",
        4 Received "received",
    }
    ReturnEvent {
        Approve "approve":   Requested            => Approved,
        /// An approved return is rejected when the parcel never comes or fails inspection.
        Reject "reject":     Requested | Approved => Rejected,
        Withdraw "withdraw": Requested | Approved => Withdrawn,
        Receive "receive":   Approved             => Received,
    }
}

impl ReturnStatus {
    /// Whether the return still counts against its lines' quantities.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Requested | Self::Approved)
    }
}

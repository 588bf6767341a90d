//! A request to take paid units out of an order before they leave.

table! {
    subject "cancellation";
    CancellationStatus {
        0 Requested "requested",
        1 Approved "approved",
        2 Rejected "rejected",
        3 Withdrawn "withdrawn",
    }
    CancellationEvent {
        Approve "approve":   Requested => Approved,
        Reject "reject":     Requested => Rejected,
        Withdraw "withdraw": Requested => Withdrawn,
    }
}

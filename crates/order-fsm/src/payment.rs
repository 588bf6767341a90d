//! One attempt to collect an order's money through one channel.

table! {
    subject "payment";
    PaymentStatus {
        0 Pending "pending",
        1 Succeeded "succeeded",
        2 Failed "failed",
        3 Closed "closed",
    }
    PaymentEvent {
        /// Money can arrive after a decline or a close, and is recorded all the same.
        Succeed "succeed": Pending | Failed | Closed => Succeeded,
        Fail "fail":       Pending                   => Failed,
        Close "close":     Pending                   => Closed,
    }
}

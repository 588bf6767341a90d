//! Money on its way back to the payer.

table! {
    subject "refund";
    RefundStatus {
        0 Pending "pending",
        1 Succeeded "succeeded",
        /// The channel refused. The money is still owed, and an operator decides how to pay it.
        2 Failed "failed",
    }
    RefundEvent {
        /// A provider can refuse the repeat of a request whose first copy then succeeds.
        Succeed "succeed":              Pending | Failed    => Succeeded,
        /// A bank can send a refund back days after the channel reported success.
        Fail "fail":                    Pending | Succeeded => Failed,
        Retry "retry":                  Failed              => Pending,
        SettleOffline "settle_offline": Failed              => Succeeded,
    }
}

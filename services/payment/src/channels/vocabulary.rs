//! What every provider's answers are translated into.

pub use order_domain::RefundOutcome;
use order_domain::{Receipt, Refund};
use order_types::{Checkout, Currency, Money, PaymentId, Refusal, Timestamp};

/// A timeout, a 5xx or a reply that cannot be verified. The call may have had its effect: ask again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unknown(pub String);

pub enum Opening {
    Open { provider_id: Option<String>, checkout: Checkout, secret: Option<PayerSecret> },
    Refused(String),
}

/// The name and value of a checkout's field.
pub type PayerSecret = (&'static str, String);

/// Money that the provider has received.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReceivedFunds {
    /// Absent if the provider's record names nothing that could be a payment of ours.
    pub payment_id: Option<PaymentId>,
    pub transaction_id: String,
    pub amount: Money,
    pub currency: Currency,
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProviderStatus {
    Paid(ReceivedFunds),
    /// Unpaid, and money may still come.
    Open,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PaymentNews {
    Paid(ReceivedFunds),
    /// One try failed. The payer may try again on the same payment.
    Declined(PaymentId),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Notice {
    Payment(PaymentNews),
    Refund {
        key: String,
        provider_status: ProviderRefund,
    },
    /// Genuine, and of no concern to us.
    Irrelevant,
}

pub struct RefundCall {
    pub refund: Refund,
    pub receipt: Receipt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProviderRefund {
    pub outcome: RefundOutcome,
    pub provider_id: Option<String>,
}

/// A row of a provider's statement.
#[derive(Debug, PartialEq, Eq)]
pub enum Entry {
    Payment(ReceivedFunds),
    Refund(RefundEntry),
}

#[derive(Debug, PartialEq, Eq)]
pub struct RefundEntry {
    pub key: Option<String>,
    pub provider_id: Option<String>,
    /// The payment that it came out of.
    pub transaction_id: String,
    pub amount: Money,
    pub currency: Currency,
    /// Absent if the statement does not say how it ended.
    pub outcome: Option<RefundOutcome>,
}

impl Unknown {
    pub fn because(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

impl From<reqwest::Error> for Unknown {
    /// The URL can hold a signature.
    fn from(error: reqwest::Error) -> Self {
        Self(format!("{:#}", anyhow::Error::from(error.without_url())))
    }
}

impl From<serde_json::Error> for Unknown {
    fn from(error: serde_json::Error) -> Self {
        Self(format!("the reply has an unexpected shape: {error}"))
    }
}

impl From<Refusal> for Unknown {
    fn from(refusal: Refusal) -> Self {
        Self(format!("the reply cannot be trusted or read: {refusal}"))
    }
}

impl ReceivedFunds {
    pub fn check(&self) -> Result<(), Refusal> {
        match self.transaction_id.chars().count() {
            1..=255 => Ok(()),
            _ => Err(Refusal::invalid("transaction_id: expected 1 to 255 characters")),
        }
    }
}

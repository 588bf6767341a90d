//! Stripe's objects, and what they mean to us.

use std::collections::HashMap;

use order_types::{Currency, Money, PaymentId, Refusal, Timestamp};
use serde::Deserialize;

use super::amounts::from_stripe;
use crate::channels::{Entry, ProviderRefund, ProviderStatus, ReceivedFunds, RefundEntry, RefundOutcome, Unknown};

/// The names under which our ids travel in `metadata`.
pub const PAYMENT_KEY: &str = "orderly_payment_id";
pub const REFUND_KEY: &str = "orderly_refund_key";

type Metadata = Option<HashMap<String, String>>;

fn payment_id(metadata: &Metadata) -> Option<PaymentId> {
    metadata.as_ref()?.get(PAYMENT_KEY)?.parse().ok()
}

pub fn time(seconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_millis(seconds?.checked_mul(1000)?).ok()
}

#[derive(Deserialize)]
pub struct Intent {
    pub id: String,
    status: String,
    amount: Money,
    amount_received: Option<Money>,
    currency: Currency,
    pub client_secret: Option<String>,
    metadata: Metadata,
}

impl Intent {
    pub fn payment_id(&self) -> Option<PaymentId> {
        payment_id(&self.metadata)
    }

    /// A declined intent is still open: the payer may try again.
    pub fn provider_status(self, at: Option<Timestamp>) -> Result<ProviderStatus, Refusal> {
        Ok(match self.status.as_str() {
            "succeeded" => ProviderStatus::Paid(ReceivedFunds {
                payment_id: self.payment_id(),
                amount: from_stripe(self.amount_received.unwrap_or(self.amount), &self.currency)?,
                transaction_id: self.id,
                currency: self.currency,
                at,
            }),
            "canceled" => ProviderStatus::Closed,
            _ => ProviderStatus::Open,
        })
    }
}

#[derive(Deserialize)]
pub struct Refund {
    pub id: String,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Metadata,
}

impl Refund {
    pub fn key(&self) -> Option<String> {
        self.metadata.as_ref()?.get(REFUND_KEY).cloned()
    }

    pub fn provider_status(&self) -> ProviderRefund {
        let outcome = match self.status.as_deref() {
            Some("succeeded") => RefundOutcome::Succeeded,
            Some(end @ ("failed" | "canceled")) => {
                RefundOutcome::Failed(self.failure_reason.as_deref().unwrap_or(end).into())
            }
            Some("requires_action") => {
                RefundOutcome::Pending(Some("Stripe is waiting for the payer's bank details".into()))
            }
            _ => RefundOutcome::Pending(None),
        };
        ProviderRefund { outcome, provider_id: Some(self.id.clone()) }
    }
}

#[derive(Deserialize)]
pub struct BalanceTransaction {
    pub id: String,
    #[serde(rename = "type")]
    kind: String,
    amount: i64,
    created: Option<i64>,
    #[serde(default)]
    source: serde_json::Value,
}

/// A charge or a refund. Its amount is the payer's, while its row's is after conversion.
#[derive(Deserialize)]
struct Source {
    #[serde(flatten)]
    common: Refund,
    amount: Money,
    amount_captured: Option<Money>,
    currency: Currency,
    payment_intent: Option<String>,
}

impl BalanceTransaction {
    pub fn entry(self) -> Result<Option<Entry>, Unknown> {
        // A positive `payment_refund` is a failed refund coming back, which its own row's source already shows.
        let is_refund = match self.kind.as_str() {
            "charge" | "payment" => false,
            "refund" | "payment_refund" if self.amount < 0 => true,
            _ => return Ok(None),
        };
        let Source { common, amount, amount_captured, currency, payment_intent } = serde_json::from_value(self.source)?;
        let amount = from_stripe(amount_captured.unwrap_or(amount), &currency)?;
        let transaction_id = payment_intent.unwrap_or(common.id.clone());
        if is_refund {
            let ProviderRefund { outcome, provider_id } = common.provider_status();
            let (key, outcome) = (common.key(), Some(outcome));
            return Ok(Some(Entry::Refund(RefundEntry {
                key,
                provider_id,
                transaction_id,
                amount,
                currency,
                outcome,
            })));
        }
        // Bank debits are listed while still pending, and may never succeed.
        let funds = ReceivedFunds {
            payment_id: payment_id(&common.metadata),
            transaction_id,
            amount,
            currency,
            at: time(self.created),
        };
        Ok((common.status.as_deref() == Some("succeeded")).then_some(Entry::Payment(funds)))
    }
}

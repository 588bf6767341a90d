//! WeChat Pay's objects, and what they mean to us.

use order_types::{Currency, Money, Refusal, Timestamp};
use serde::Deserialize;

use crate::channels::shared::{malformed, yuan};
use crate::channels::{ProviderRefund, ProviderStatus, ReceivedFunds, RefundOutcome};

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Prepaid {
    Native { code_url: String },
    Jsapi { prepay_id: String },
}

#[derive(Deserialize)]
pub struct Transaction {
    pub out_trade_no: String,
    trade_state: String,
    transaction_id: Option<String>,
    success_time: Option<Timestamp>,
    #[serde(default)]
    amount: Amount,
}

/// `total` is what the shop gets. `payer_total` is less WeChat's own coupons.
#[derive(Default, Deserialize)]
struct Amount {
    total: Option<Money>,
    currency: Option<Currency>,
}

impl Transaction {
    pub fn provider_status(self) -> Result<ProviderStatus, Refusal> {
        Ok(match self.trade_state.as_str() {
            // REFUND means paid, with a refund begun.
            "SUCCESS" | "REFUND" => ProviderStatus::Paid(ReceivedFunds {
                payment_id: self.out_trade_no.parse().ok(),
                transaction_id: self.transaction_id.ok_or_else(|| malformed("no transaction_id"))?,
                amount: self.amount.total.ok_or_else(|| malformed("no amount.total"))?,
                currency: self.amount.currency.unwrap_or_else(yuan),
                at: self.success_time,
            }),
            "CLOSED" => ProviderStatus::Closed,
            _ => ProviderStatus::Open,
        })
    }
}

#[derive(Deserialize)]
pub struct Refund {
    pub out_refund_no: String,
    refund_id: String,
    #[serde(alias = "refund_status")]
    status: String,
}

impl Refund {
    pub fn provider_status(&self) -> ProviderRefund {
        let outcome = match self.status.as_str() {
            "SUCCESS" => RefundOutcome::Succeeded,
            "CLOSED" => RefundOutcome::Failed("WeChat Pay closed the refund".into()),
            // It can still succeed under this number, so it must not be retried under another.
            "ABNORMAL" => RefundOutcome::Pending(Some(
                "the payer's account could not take it: handle it in the merchant console".into(),
            )),
            _ => RefundOutcome::Pending(None),
        };
        ProviderRefund { outcome, provider_id: Some(self.refund_id.clone()) }
    }
}

#[derive(Deserialize)]
pub struct Envelope {
    pub event_type: String,
    pub resource: Sealed,
}

#[derive(Deserialize)]
pub struct Sealed {
    pub ciphertext: String,
    pub nonce: String,
    pub associated_data: Option<String>,
}

#[derive(Deserialize)]
pub struct Bill {
    pub download_url: String,
    pub hash_value: String,
}

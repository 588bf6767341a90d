//! The ways to take money. A channel translates one provider's protocol, and touches no database.

mod alipay;
mod rsa;
mod sandbox;
mod shared;
mod stripe;
#[cfg(test)]
mod vectors;
mod vocabulary;
mod wechat;

use std::sync::Arc;

use async_trait::async_trait;
use axum::http::HeaderMap;
use chrono::{FixedOffset, Offset, Utc};
use order_domain::Payment;
use order_types::{Checkout, Currency, Day, Money, Refusal};
use orderly_proto::payment::CallbackReply;

pub use vocabulary::*;

#[async_trait]
pub trait Channel: Send + Sync {
    fn name(&self) -> &'static str;

    /// The values that a payment's `scene` may take, the default first.
    fn scenes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Refuses a currency that the provider does not take.
    fn check_currency(&self, _currency: &Currency) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses an amount that the provider does not take, of a currency that it does.
    fn check_amount(&self, _amount: Money, _currency: &Currency) -> Result<(), Refusal> {
        Ok(())
    }

    /// Checks a payment before it is stored. Gives its checkout if that takes no call to the provider.
    fn prepare(&self, payment: &Payment) -> Result<Option<Checkout>, Refusal>;

    /// Creates the payment at the provider, if `prepare` gave no checkout. Safe to repeat.
    async fn open(&self, payment: &Payment) -> Result<Opening, Unknown>;

    /// A field of the checkout that is for the payer's eyes only, and so is fetched instead of stored.
    async fn secret(&self, _payment: &Payment) -> Result<Option<PayerSecret>, Unknown> {
        Ok(None)
    }

    /// Verifies a callback, from its raw bytes, and says what it means.
    fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice, Refusal>;

    fn acknowledgement(&self) -> CallbackReply {
        CallbackReply { content_type: "application/json".into(), body: "{}".into() }
    }

    async fn query(&self, payment: &Payment) -> Result<ProviderStatus, Unknown>;

    /// Stops the provider from taking money for a payment, unless it already has.
    async fn close(&self, payment: &Payment) -> Result<ProviderStatus, Unknown>;

    /// Asks for a refund. Safe to repeat under one key.
    async fn refund(&self, order: &RefundCall) -> Result<ProviderRefund, Unknown>;

    /// Whether a refund that was refused is retried under the same key, so that it cannot be paid twice.
    fn keeps_key_after_refusal(&self) -> bool {
        true
    }

    /// `None` if the provider knows of no refund under the key.
    async fn query_refund(&self, order: &RefundCall) -> Result<Option<ProviderRefund>, Unknown>;

    /// The zone of the provider's days.
    fn zone(&self) -> FixedOffset {
        Utc.fix()
    }

    /// The payments and refunds of one day. `None` if the provider keeps no statements.
    async fn statement(&self, day: Day) -> Result<Option<Vec<Entry>>, Unknown>;
}

/// A channel is on when its settings are present.
#[derive(clap::Args)]
pub struct ChannelSettings {
    #[command(flatten)]
    merchant: shared::Merchant,
    #[command(flatten)]
    stripe: stripe::StripeSettings,
    #[command(flatten)]
    alipay: alipay::AlipaySettings,
    #[command(flatten)]
    wechat: wechat::WechatSettings,
    #[command(flatten)]
    sandbox: sandbox::SandboxSettings,
}

impl ChannelSettings {
    pub fn open(self) -> anyhow::Result<Channels> {
        let Self { merchant, stripe, alipay, wechat, sandbox } = self;
        let channels = [stripe.open()?, alipay.open(&merchant)?, wechat.open(&merchant)?, sandbox.open()?];
        Ok(Channels(channels.into_iter().flatten().collect()))
    }
}

pub struct Channels(Vec<Arc<dyn Channel>>);

impl Channels {
    pub fn all(&self) -> impl Iterator<Item = &Arc<dyn Channel>> {
        self.0.iter()
    }

    pub fn named(&self, name: &str) -> Result<Arc<dyn Channel>, Refusal> {
        self.all().find(|channel| channel.name() == name).cloned().ok_or_else(|| {
            let names: Vec<_> = self.all().map(|channel| channel.name()).collect();
            Refusal::invalid(format!("channel: `{name}` is not on; the shop has [{}]", names.join(", ")))
        })
    }
}

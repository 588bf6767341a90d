//! Alipay: page pay and QR codes, through the open platform's gateway with RSA2 keys.

mod gateway;
mod signature;
mod statement;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use async_trait::async_trait;
use axum::http::HeaderMap;
use order_domain::Payment;
use order_types::{Checkout, CheckoutKind, Currency, Money, Refusal, Timestamp};
use orderly_runtime::Secret;
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use self::gateway::Gateway;
use super::rsa::{PrivateKey, PublicKey};
use super::shared::{self, BEIJING, BEIJING_FORMAT, Identity, Merchant, forged, malformed, required};
use super::*;

const DAYS_MAX: u64 = 15;

#[derive(clap::Args)]
pub struct AlipaySettings {
    /// Switches Alipay on: the application's id
    #[arg(long, env = "ORDERLY_ALIPAY_APP_ID")]
    alipay_app_id: Option<String>,
    /// The merchant's id (PID), which starts with 2088
    #[arg(long, env = "ORDERLY_ALIPAY_SELLER_ID")]
    alipay_seller_id: Option<String>,
    /// The application's private key, as PEM or bare base64
    #[arg(long, env = "ORDERLY_ALIPAY_PRIVATE_KEY", hide_env_values = true, allow_hyphen_values = true)]
    alipay_private_key: Option<Secret>,
    /// Alipay's public key, not the application's; list two with a comma while rotating
    #[arg(
        long,
        env = "ORDERLY_ALIPAY_PUBLIC_KEY",
        hide_env_values = true,
        allow_hyphen_values = true,
        value_delimiter = ','
    )]
    alipay_public_key: Vec<String>,
    /// The product that the contract names for QR codes
    #[arg(long, env = "ORDERLY_ALIPAY_QR_PRODUCT", default_value = "FACE_TO_FACE_PAYMENT")]
    alipay_qr_product: String,
    /// Alipay's gateway
    #[arg(long, env = "ORDERLY_ALIPAY_API_URL", default_value = "https://openapi.alipay.com/gateway.do")]
    alipay_api_url: url::Url,
}

impl AlipaySettings {
    pub fn open(self, merchant: &Merchant) -> anyhow::Result<Option<Arc<dyn Channel>>> {
        if self.alipay_app_id.is_none() && self.alipay_private_key.is_none() && self.alipay_public_key.is_empty() {
            return Ok(None);
        }
        let key = required(self.alipay_private_key, "ORDERLY_ALIPAY_PRIVATE_KEY")?;
        required(self.alipay_public_key.first(), "ORDERLY_ALIPAY_PUBLIC_KEY")?;
        let trusted: anyhow::Result<_> = self.alipay_public_key.iter().map(|key| PublicKey::parse(key)).collect();
        let gateway = Gateway {
            client: shared::client()?,
            url: self.alipay_api_url,
            app_id: required(self.alipay_app_id, "ORDERLY_ALIPAY_APP_ID")?,
            key: PrivateKey::parse(key.expose_secret()).context("ORDERLY_ALIPAY_PRIVATE_KEY")?,
            trusted: trusted.context("ORDERLY_ALIPAY_PUBLIC_KEY")?,
        };
        let seller_id = required(self.alipay_seller_id, "ORDERLY_ALIPAY_SELLER_ID")?;
        Ok(Some(Arc::new(Alipay {
            gateway,
            seller_id,
            qr_product: self.alipay_qr_product,
            identity: merchant.identity("alipay")?,
        })))
    }
}

struct Alipay {
    gateway: Gateway,
    seller_id: String,
    qr_product: String,
    identity: Identity,
}

/// The text fields of a reply or a notice.
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// The money of a paid trade. `TRADE_CLOSED` is unpaid or fully refunded: either way there is nothing to keep.
    fn funds(&self, time_field: &str) -> Result<Option<ReceivedFunds>, Refusal> {
        if !matches!(self.get("trade_status"), "TRADE_SUCCESS" | "TRADE_FINISHED") {
            return Ok(None);
        }
        Ok(Some(ReceivedFunds {
            payment_id: self.get("out_trade_no").parse().ok(),
            transaction_id: self.get("trade_no").into(),
            amount: Money::from_decimal(self.get("total_amount"), 2).map_err(malformed)?,
            currency: shared::yuan(),
            at: shared::beijing_time(self.get(time_field)),
        }))
    }
}

impl Alipay {
    fn trade(&self, payment: &Payment, product: &str) -> Value {
        json!({
            "out_trade_no": payment.id,
            "total_amount": payment.amount.to_decimal(2),
            "subject": self.identity.subject(payment),
            "product_code": product,
            "time_expire": shared::expiry(payment, DAYS_MAX).format(BEIJING_FORMAT).to_string(),
        })
    }
}

fn refund_ids(RefundCall { refund, receipt }: &RefundCall) -> Value {
    json!({ "trade_no": receipt.transaction_id, "out_request_no": refund.channel_key() })
}

fn provider_status(outcome: RefundOutcome) -> ProviderRefund {
    ProviderRefund { outcome, provider_id: None }
}

#[async_trait]
impl Channel for Alipay {
    fn name(&self) -> &'static str {
        "alipay"
    }

    fn scenes(&self) -> &'static [&'static str] {
        &["page", "qr"]
    }

    fn check_currency(&self, currency: &Currency) -> Result<(), Refusal> {
        shared::only_yuan(self.name(), currency)
    }

    fn check_amount(&self, amount: Money, _: &Currency) -> Result<(), Refusal> {
        if amount.minor_units() > 100_000_000 * 100 {
            return Err(Refusal::invalid("channel: Alipay takes at most 100,000,000 CNY"));
        }
        Ok(())
    }

    fn prepare(&self, payment: &Payment) -> Result<Option<Checkout>, Refusal> {
        if payment.options.scene.as_ref().is_some_and(|scene| scene.as_str() == "qr") {
            return Ok(None);
        }
        let mut extra = vec![("notify_url", self.identity.notify_url.as_str())];
        extra.extend(payment.options.return_url.as_ref().map(|url| ("return_url", url.as_str())));
        let url =
            self.gateway.page_url("alipay.trade.page.pay", &self.trade(payment, "FAST_INSTANT_TRADE_PAY"), &extra);
        Ok(Some(Checkout::new(CheckoutKind::Redirect, [("url", url.as_str())])))
    }

    async fn open(&self, payment: &Payment) -> Result<Opening, Unknown> {
        let (trade, extra) =
            (self.trade(payment, &self.qr_product), [("notify_url", self.identity.notify_url.as_str())]);
        match self.gateway.call("alipay.trade.precreate", &trade, &extra).await? {
            Ok(reply) => {
                let checkout = Checkout::new(CheckoutKind::Qr, [("code_url", reply.get("qr_code"))]);
                Ok(Opening::Open { provider_id: None, checkout, secret: None })
            }
            // These speak of an earlier call, whose trade the poller will look into.
            Err(refused) if refused.is(&["CONTEXT_INCONSISTENT", "TRADE_HAS_SUCCESS", "TRADE_HAS_CLOSE"]) => {
                Err(Unknown::because(refused))
            }
            Err(refused) => Ok(Opening::Refused(refused.to_string())),
        }
    }

    fn read_notice(&self, _: &HeaderMap, body: &[u8]) -> Result<Notice, Refusal> {
        let fields = signature::verify_notice(&self.gateway.trusted, body)?;
        // Alipay's signature shows only that it sent this to some merchant.
        if (fields.get("app_id"), fields.get("seller_id")) != (&self.gateway.app_id, &self.seller_id) {
            return Err(forged("the notice is for another application or merchant"));
        }
        // A refund's notice can say TRADE_SUCCESS too.
        if !fields.get("out_biz_no").is_empty() && !fields.get("gmt_refund").is_empty() {
            return Ok(Notice::Refund {
                key: fields.get("out_biz_no").into(),
                provider_status: provider_status(RefundOutcome::Succeeded),
            });
        }
        Ok(fields.funds("gmt_payment")?.map_or(Notice::Irrelevant, |funds| Notice::Payment(PaymentNews::Paid(funds))))
    }

    fn acknowledgement(&self) -> CallbackReply {
        CallbackReply { content_type: "text/plain".into(), body: "success".into() }
    }

    async fn query(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        match self.gateway.call("alipay.trade.query", &json!({ "out_trade_no": payment.id }), &[]).await? {
            Ok(trade) if trade.get("out_trade_no") != payment.id.as_str() => {
                Err(Unknown("the reply is about another trade".into()))
            }
            Ok(trade) if trade.get("trade_status") == "TRADE_CLOSED" => Ok(ProviderStatus::Closed),
            Ok(trade) => Ok(trade.funds("send_pay_date")?.map_or(ProviderStatus::Open, ProviderStatus::Paid)),
            // A trade exists only once the payer has opened it, and until it expires they still can.
            Err(refused) if refused.is(&["TRADE_NOT_EXIST"]) => {
                let has_expired =
                    (Timestamp::now() - Duration::from_secs(60)).utc() > shared::expiry(payment, DAYS_MAX);
                Ok(if has_expired { ProviderStatus::Closed } else { ProviderStatus::Open })
            }
            Err(refused) => Err(Unknown::because(refused)),
        }
    }

    async fn close(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        match self.gateway.call("alipay.trade.close", &json!({ "out_trade_no": payment.id }), &[]).await? {
            Ok(_) => Ok(ProviderStatus::Closed),
            Err(_) => self.query(payment).await,
        }
    }

    async fn refund(&self, order: &RefundCall) -> Result<ProviderRefund, Unknown> {
        let mut request = refund_ids(order);
        request["refund_amount"] = order.refund.amount.to_decimal(2).into();
        match self.gateway.call("alipay.trade.refund", &request, &[]).await? {
            Ok(reply) if reply.get("fund_change") == "Y" => Ok(provider_status(RefundOutcome::Succeeded)),
            Ok(_) => Ok(provider_status(RefundOutcome::Pending(None))),
            Err(refused) if refused.is(&["DISCORDANT_REPEAT_REQUEST"]) => Err(Unknown::because(refused)),
            // A refusal may be of a repeat, such as for a trade that this very refund has closed.
            Err(refused) => Ok(self.query_refund(order).await?.unwrap_or_else(|| {
                provider_status(match order.refund.tries {
                    // An earlier copy may still be running, unseen by the query. Ten tries take over eight minutes.
                    2..10 => RefundOutcome::Pending(Some(refused.to_string())),
                    _ => RefundOutcome::Refused(refused.to_string()),
                })
            })),
        }
    }

    // Alipay does not tell unfinished from unknown, and sending again under the same number is safe.
    async fn query_refund(&self, order: &RefundCall) -> Result<Option<ProviderRefund>, Unknown> {
        match self.gateway.call("alipay.trade.fastpay.refund.query", &refund_ids(order), &[]).await? {
            Ok(reply) => {
                Ok((reply.get("refund_status") == "REFUND_SUCCESS").then(|| provider_status(RefundOutcome::Succeeded)))
            }
            Err(refused) if refused.is(&["TRADE_NOT_EXIST"]) => Ok(None),
            Err(refused) => Err(Unknown::because(refused)),
        }
    }

    fn zone(&self) -> FixedOffset {
        BEIJING
    }

    async fn statement(&self, day: Day) -> Result<Option<Vec<Entry>>, Unknown> {
        let request = json!({ "bill_type": "trade", "bill_date": day, "secure": "true" });
        let link = match self.gateway.call("alipay.data.dataservice.bill.downloadurl.query", &request, &[]).await? {
            Ok(reply) => reply,
            Err(refused) if refused.is(&["NO_BILL_DATA"]) => return Ok(Some(Vec::new())),
            Err(refused) => return Err(Unknown::because(refused)),
        };
        // The file is not signed, so only TLS says that it is Alipay's.
        let url = url::Url::parse(link.get("bill_download_url")).ok().filter(|url| url.scheme() == "https");
        let url = url.ok_or_else(|| Unknown("the statement's link is not HTTPS".into()))?;
        let download = self.gateway.client.get(url).timeout(shared::DOWNLOAD_PATIENCE);
        statement::read(&download.send().await?.error_for_status()?.bytes().await?).map(Some)
    }
}

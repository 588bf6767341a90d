//! WeChat Pay v3, as a direct merchant: Native (a QR code) and JSAPI (inside WeChat).

mod api;
mod objects;
mod settings;
mod signature;
mod statement;

use async_trait::async_trait;
use axum::http::HeaderMap;
use order_domain::Payment;
use order_types::{Checkout, CheckoutKind, Currency, Refusal, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

pub use settings::WechatSettings;

use self::api::Api;
use self::objects::{Bill, Envelope, Prepaid, Refund, Transaction};
use super::shared::{self, BEIJING, Identity, forged, malformed};
use super::*;

struct Wechat {
    api: Api,
    app_id: String,
    identity: Identity,
}

/// The payer, if the payment is made inside WeChat.
fn openid(payment: &Payment) -> Result<Option<&str>, Refusal> {
    let openid = payment.options.openid.as_deref().filter(|id| !id.is_empty());
    match payment.options.scene.as_deref() {
        Some("jsapi") => openid.map(Some).ok_or_else(|| Refusal::invalid("openid: the jsapi scene needs the payer's")),
        _ => Ok(None),
    }
}

impl Wechat {
    /// What `WeixinJSBridge` wants, under its own names.
    fn hand_off(&self, prepay_id: &str) -> Checkout {
        let (seconds, nonce, package) = (signature::seconds(), signature::nonce(), format!("prepay_id={prepay_id}"));
        let pay_sign = self.api.keys.sign_lines(&[&self.app_id, &seconds, &nonce, &package]);
        let [app, time, nonce] = [("appId", self.app_id.as_str()), ("timeStamp", &seconds), ("nonceStr", &nonce)];
        Checkout::new(
            CheckoutKind::Sdk,
            [app, time, nonce, ("package", &package), ("signType", "RSA"), ("paySign", &pay_sign)],
        )
    }

    /// `None` if WeChat Pay has no such order.
    async fn look_up(&self, payment: &Payment) -> Result<Option<ProviderStatus>, Unknown> {
        let path = format!("/v3/pay/transactions/out-trade-no/{}?mchid={}", payment.id, self.api.keys.merchant_id);
        match self.api.get::<Transaction>(&path).await? {
            Ok(found) if found.out_trade_no != payment.id.as_str() => {
                Err(Unknown("the reply is about another order".into()))
            }
            Ok(found) => Ok(Some(found.provider_status()?)),
            Err(refused) if refused.code == "ORDER_NOT_EXIST" => Ok(None),
            Err(refused) => Err(Unknown::because(refused)),
        }
    }
}

#[async_trait]
impl Channel for Wechat {
    fn name(&self) -> &'static str {
        "wechat"
    }

    fn scenes(&self) -> &'static [&'static str] {
        &["native", "jsapi"]
    }

    fn check_currency(&self, currency: &Currency) -> Result<(), Refusal> {
        shared::only_yuan(self.name(), currency)
    }

    fn prepare(&self, payment: &Payment) -> Result<Option<Checkout>, Refusal> {
        openid(payment).map(|_| None)
    }

    async fn open(&self, payment: &Payment) -> Result<Opening, Unknown> {
        let mut order = json!({
            "appid": self.app_id,
            "mchid": self.api.keys.merchant_id,
            "description": self.identity.subject(payment),
            "out_trade_no": payment.id,
            "time_expire": shared::expiry(payment, 7).to_rfc3339_opts(chrono::SecondsFormat::Secs, false),
            "notify_url": self.identity.notify_url,
            "amount": { "total": payment.amount, "currency": "CNY" },
        });
        let mut path = "/v3/pay/transactions/native";
        if let Some(openid) = openid(payment)? {
            (path, order["payer"]) = ("/v3/pay/transactions/jsapi", json!({ "openid": openid }));
        }
        let checkout = match self.api.post(path, &order).await? {
            Ok(Prepaid::Native { code_url }) => Checkout::new(CheckoutKind::Qr, [("code_url", &code_url)]),
            Ok(Prepaid::Jsapi { prepay_id }) => self.hand_off(&prepay_id),
            // These speak of an earlier call, whose order the poller will look into.
            Err(refused) if ["OUT_TRADE_NO_USED", "ORDERPAID", "ORDER_PAID"].contains(&refused.code.as_str()) => {
                return Err(Unknown::because(refused));
            }
            Err(refused) => return Ok(Opening::Refused(refused.to_string())),
        };
        Ok(Opening::Open { provider_id: None, checkout, secret: None })
    }

    fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice, Refusal> {
        let keys = &self.api.keys;
        keys.verify(headers, body, Timestamp::now())?;
        let Envelope { event_type, resource } = serde_json::from_slice(body).map_err(malformed)?;
        let plain: serde_json::Value = serde_json::from_slice(&keys.decrypt(&resource)?).map_err(malformed)?;
        // A refund's notice names no application.
        if plain["mchid"] != keys.merchant_id.as_str()
            || plain.get("appid").is_some_and(|id| id != self.app_id.as_str())
        {
            return Err(forged("the notice is for another merchant or application"));
        }
        if event_type.starts_with("REFUND.") {
            let refund = Refund::deserialize(plain).map_err(malformed)?;
            return Ok(Notice::Refund { provider_status: refund.provider_status(), key: refund.out_refund_no });
        }
        if event_type == "TRANSACTION.SUCCESS"
            && let ProviderStatus::Paid(funds) =
                Transaction::deserialize(plain).map_err(malformed)?.provider_status()?
        {
            return Ok(Notice::Payment(PaymentNews::Paid(funds)));
        }
        Ok(Notice::Irrelevant)
    }

    fn acknowledgement(&self) -> CallbackReply {
        CallbackReply { content_type: "application/json".into(), body: json!({ "code": "SUCCESS" }).to_string() }
    }

    // An order that does not exist may be on its way.
    async fn query(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        Ok(self.look_up(payment).await?.unwrap_or(ProviderStatus::Open))
    }

    async fn close(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        let path = format!("/v3/pay/transactions/out-trade-no/{}/close", payment.id);
        match self.api.post::<IgnoredAny>(&path, &json!({ "mchid": self.api.keys.merchant_id })).await? {
            Ok(_) => Ok(ProviderStatus::Closed),
            Err(_) => Ok(self.look_up(payment).await?.unwrap_or(ProviderStatus::Closed)),
        }
    }

    async fn refund(&self, order @ RefundCall { refund, receipt }: &RefundCall) -> Result<ProviderRefund, Unknown> {
        let request = json!({
            "transaction_id": receipt.transaction_id,
            "out_refund_no": refund.channel_key(),
            "notify_url": self.identity.notify_url,
            "amount": { "refund": refund.amount, "total": receipt.amount, "currency": receipt.currency },
        });
        match self.api.post::<Refund>("/v3/refund/domestic/refunds", &request).await? {
            Ok(made) => Ok(made.provider_status()),
            // A refusal may be of a repeat whose first copy was accepted.
            Err(refused) => {
                let refusal =
                    ProviderRefund { outcome: RefundOutcome::Refused(refused.to_string()), provider_id: None };
                Ok(self.query_refund(order).await?.unwrap_or(refusal))
            }
        }
    }

    async fn query_refund(&self, order: &RefundCall) -> Result<Option<ProviderRefund>, Unknown> {
        match self.api.get::<Refund>(&format!("/v3/refund/domestic/refunds/{}", order.refund.channel_key())).await? {
            Ok(found) => Ok(Some(found.provider_status())),
            Err(refused) if refused.code == "RESOURCE_NOT_EXISTS" => Ok(None),
            Err(refused) => Err(Unknown::because(refused)),
        }
    }

    fn zone(&self) -> FixedOffset {
        BEIJING
    }

    async fn statement(&self, day: Day) -> Result<Option<Vec<Entry>>, Unknown> {
        match self.api.get::<Bill>(&format!("/v3/bill/tradebill?bill_date={}&bill_type=ALL", day.0)).await? {
            Ok(bill) => statement::read(&self.api.download(&bill).await?).map(Some),
            Err(refused) if refused.code == "NO_STATEMENT_EXIST" => Ok(Some(Vec::new())),
            Err(refused) => Err(Unknown::because(refused)),
        }
    }
}

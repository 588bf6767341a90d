//! Stateful stand-ins for the providers. They check our signatures and keep the providers' rules on ids,
//! amounts and repeats, with code that shares nothing with the channels.

mod alipay;
mod ledger;
mod sandbox;
mod stripe;
mod wechat;

use std::sync::Arc;

use aws_lc_rs::signature::{RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair, UnparsedPublicKey};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use data_encoding::BASE64;
pub use ledger::{Ledger, Refund, RefundState, Trade, TradeState};
use orderly_stack::Secrets;

use crate::support::*;

pub const PUBLIC_URL: &str = "https://api.shop.example";
/// The day under which the statements list everything.
const STATEMENT_DAY: &str = "2030-01-15";

type Settings = Vec<(&'static str, String)>;

pub struct Notice {
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Genuine,
    Forged,
    Stale,
    OtherMerchant,
    OtherApplication,
}

#[async_trait::async_trait]
pub trait Provider: Sync {
    fn name(&self) -> &'static str;

    /// The payer follows the checkout.
    async fn visit(&self, _payment: &Value) {}

    fn paid_notice(&self, trade: &Trade, style: Style) -> Notice;

    fn declined_notice(&self, _trade: &Trade) -> Option<Notice> {
        None
    }

    fn refund_notice(&self, trade: &Trade, refund: &Refund) -> Notice;
}

pub async fn start(channel: &str, ledger: Arc<Ledger>, secrets: &Secrets) -> (Box<dyn Provider>, Settings) {
    let host = async |routes: axum::Router<Arc<Ledger>>| {
        serve(routes.layer(axum::middleware::from_fn_with_state(ledger.clone(), network)).with_state(ledger.clone()))
            .await
    };
    match channel {
        "stripe" => (Box::new(stripe::Stripe), stripe::settings(host(stripe::routes()).await)),
        "alipay" => {
            let url = host(alipay::routes()).await;
            let tls_port = tls_front(url::Url::parse(&url).unwrap().port().unwrap()).await;
            ledger.lock().tls_port = tls_port;
            (Box::new(alipay::Alipay), alipay::settings(url))
        }
        "wechat" => (Box::new(wechat::Wechat), wechat::settings(host(wechat::routes()).await)),
        _ => (Box::new(sandbox::Sandbox { secrets: secrets.clone(), ledger }), Vec::new()),
    }
}

/// An outage stops a request before its effect. A held or lost reply comes after it.
async fn network(State(ledger): State<Arc<Ledger>>, request: Request, next: Next) -> Response {
    if ledger.lock().is_down {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let response = next.run(request).await;
    drop(ledger.replies.read().await);
    if std::mem::take(&mut ledger.lock().loses_next_reply) { StatusCode::BAD_GATEWAY.into_response() } else { response }
}

/// A throwaway key of the `merchant` or the `provider`.
pub fn key(owner: &str, form: &str) -> String {
    let vectors: Value = serde_json::from_str(include_str!("../../../vectors/vectors.json")).unwrap();
    text(&vectors["keys"][owner], form).into()
}

/// Signs as the provider, or with a wrong key.
fn sign(message: &str, is_genuine: bool) -> String {
    let der = BASE64
        .decode(key(if is_genuine { "provider" } else { "merchant" }, "private_pkcs1_base64").as_bytes())
        .unwrap();
    let (pair, mut signature) = (RsaKeyPair::from_der(&der).unwrap(), [0; 256]);
    pair.sign(&RSA_PKCS1_SHA256, &aws_lc_rs::rand::SystemRandom::new(), message.as_bytes(), &mut signature).unwrap();
    BASE64.encode(&signature)
}

pub fn signed_by_merchant(message: &str, signature: &str) -> bool {
    let public = UnparsedPublicKey::new(
        &RSA_PKCS1_2048_8192_SHA256,
        BASE64.decode(key("merchant", "public_base64").as_bytes()).unwrap(),
    );
    BASE64.decode(signature.as_bytes()).is_ok_and(|signature| public.verify(message.as_bytes(), &signature).is_ok())
}

fn seconds(style: Style) -> i64 {
    chrono::Utc::now().timestamp() - if style == Style::Stale { 3600 } else { 0 }
}

fn yuan(fen: i64) -> String {
    format!("{}.{:02}", fen / 100, fen % 100)
}

fn is_id(id: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn form(encoded: &str) -> std::collections::BTreeMap<String, String> {
    url::form_urlencoded::parse(encoded.as_bytes()).into_owned().collect()
}

//! Stripe, through PaymentIntents. An intent succeeds at most once, so its id serves as the transaction id.

mod amounts;
mod api;
mod objects;
mod webhook;

use std::sync::Arc;

use anyhow::ensure;
use async_trait::async_trait;
use axum::http::HeaderMap;
use order_domain::Payment;
use order_types::{Checkout, CheckoutKind, Currency, Money, Refusal, Timestamp};
use orderly_runtime::Secret;
use secrecy::ExposeSecret;

use self::amounts::to_stripe;
use self::api::Api;
use self::objects::{BalanceTransaction, Intent, PAYMENT_KEY, REFUND_KEY, Refund};
use super::shared::required;
use super::*;

#[derive(clap::Args)]
pub struct StripeSettings {
    /// Switches Stripe on: a secret key (sk_…) or a restricted key (rk_…)
    #[arg(long, env = "ORDERLY_STRIPE_SECRET_KEY", hide_env_values = true)]
    stripe_secret_key: Option<Secret>,
    /// The webhook endpoint's signing secret (whsec_…); list two with a comma while rotating
    #[arg(long, env = "ORDERLY_STRIPE_WEBHOOK_SECRET", hide_env_values = true, value_delimiter = ',')]
    stripe_webhook_secret: Vec<Secret>,
    /// Handed to the payer's form (pk_…)
    #[arg(long, env = "ORDERLY_STRIPE_PUBLISHABLE_KEY", hide_env_values = true)]
    stripe_publishable_key: Option<String>,
    /// The payment method types to offer, with commas between. Cards, with Apple Pay and Google Pay, answer at once
    #[arg(long, env = "ORDERLY_STRIPE_PAYMENT_METHODS", default_value = "card", value_delimiter = ',')]
    stripe_payment_methods: Vec<String>,
    /// Stripe's API
    #[arg(long, env = "ORDERLY_STRIPE_API_URL", default_value = "https://api.stripe.com")]
    stripe_api_url: url::Url,
}

impl StripeSettings {
    pub fn open(self) -> anyhow::Result<Option<Arc<dyn Channel>>> {
        let Self {
            stripe_secret_key: key,
            stripe_webhook_secret: secrets,
            stripe_publishable_key: publishable_key,
            ..
        } = self;
        if key.is_none() && secrets.is_empty() {
            return Ok(None);
        }
        let key = required(key, "ORDERLY_STRIPE_SECRET_KEY")?;
        required(secrets.first(), "ORDERLY_STRIPE_WEBHOOK_SECRET")?;
        let has = |text: &str, prefix| {
            text.strip_prefix(prefix)
                .is_some_and(|rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_graphic()))
        };
        ensure!(
            ["sk_", "rk_"].iter().any(|prefix| has(key.expose_secret(), *prefix)),
            "ORDERLY_STRIPE_SECRET_KEY must be sk_… or rk_…, with no spaces"
        );
        ensure!(
            secrets.iter().all(|secret| has(secret.expose_secret(), "whsec_")),
            "ORDERLY_STRIPE_WEBHOOK_SECRET must be whsec_…, with no spaces"
        );
        // This one is shown to every payer, so a secret key pasted here would leak.
        ensure!(publishable_key.iter().all(|key| has(key, "pk_")), "ORDERLY_STRIPE_PUBLISHABLE_KEY must be pk_…");
        let is_live = key.expose_secret()[3..].starts_with("live_");
        let methods: Vec<String> = self.stripe_payment_methods.iter().map(|name| name.trim().to_owned()).collect();
        let is_type = |name: &String| has(name, "") && !name.contains(|letter: char| letter.is_ascii_uppercase());
        ensure!(methods.iter().all(is_type), "ORDERLY_STRIPE_PAYMENT_METHODS must list types such as card,ideal");
        let api = Api::new(&self.stripe_api_url, key)?;
        Ok(Some(Arc::new(Stripe { api, secrets, publishable_key, methods, is_live })))
    }
}

struct Stripe {
    api: Api,
    secrets: Vec<Secret>,
    publishable_key: Option<String>,
    methods: Vec<String>,
    is_live: bool,
}

impl Stripe {
    async fn intent(&self, id: &str) -> Result<Intent, Unknown> {
        self.api.get(&format!("payment_intents/{id}"), &[]).await
    }
}

#[async_trait]
impl Channel for Stripe {
    fn name(&self) -> &'static str {
        "stripe"
    }

    fn check_currency(&self, currency: &Currency) -> Result<(), Refusal> {
        amounts::check_currency(currency)
    }

    fn check_amount(&self, amount: Money, currency: &Currency) -> Result<(), Refusal> {
        amounts::check_amount(amount, currency)
    }

    fn prepare(&self, _: &Payment) -> Result<Option<Checkout>, Refusal> {
        Ok(None)
    }

    async fn open(&self, payment: &Payment) -> Result<Opening, Unknown> {
        let mut form = vec![
            ("amount".into(), to_stripe(payment.amount, &payment.currency)?.to_string()),
            ("currency".into(), payment.currency.as_str().to_lowercase()),
            (format!("metadata[{PAYMENT_KEY}]"), payment.id.to_string()),
            ("metadata[orderly_order_sn]".into(), payment.order_sn.to_string()),
        ];
        // Without this, Stripe offers whatever its Dashboard has on, and a bank debit takes days longer than an order waits.
        for (index, method) in self.methods.iter().enumerate() {
            form.push((format!("allowed_payment_method_types[{index}]"), method.clone()));
        }
        let intent: Intent = match self.api.post("payment_intents", Some(payment.id.as_str()), &form).await? {
            Ok(intent) => intent,
            // A bad key is the shop's fault, and its message quotes part of the key.
            Err(refused) if refused.is_about_key() => return Err(Unknown::because(refused)),
            Err(refused) => return Ok(Opening::Refused(refused.to_string())),
        };
        let mut checkout = Checkout::new(CheckoutKind::Sdk, []);
        checkout.fields.extend(self.publishable_key.clone().map(|key| ("publishable_key".into(), key)));
        let secret = intent.client_secret.map(|secret| ("client_secret", secret));
        Ok(Opening::Open { provider_id: Some(intent.id), checkout, secret })
    }

    async fn secret(&self, payment: &Payment) -> Result<Option<PayerSecret>, Unknown> {
        let Some(id) = &payment.provider_id else { return Ok(None) };
        Ok(self.intent(id).await?.client_secret.map(|secret| ("client_secret", secret)))
    }

    fn read_notice(&self, headers: &HeaderMap, body: &[u8]) -> Result<Notice, Refusal> {
        let header = headers.get("stripe-signature").and_then(|value| value.to_str().ok()).unwrap_or_default();
        webhook::verify(&self.secrets, header, body, Timestamp::now())?;
        webhook::read(body, self.is_live)
    }

    // Without the intent's id we never had its secret either, so nobody can pay it.
    async fn query(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        let Some(id) = &payment.provider_id else { return Ok(ProviderStatus::Open) };
        Ok(self.intent(id).await?.provider_status(None)?)
    }

    async fn close(&self, payment: &Payment) -> Result<ProviderStatus, Unknown> {
        let Some(id) = &payment.provider_id else { return Ok(ProviderStatus::Closed) };
        // No key: Stripe would replay a refusal for a day, even once the intent can be cancelled.
        match self.api.post::<Intent>(&format!("payment_intents/{id}/cancel"), None, &[]).await? {
            Ok(intent) => Ok(intent.provider_status(None)?),
            Err(_) => self.query(payment).await,
        }
    }

    async fn refund(&self, RefundCall { refund, receipt }: &RefundCall) -> Result<ProviderRefund, Unknown> {
        let form = [
            ("payment_intent".into(), receipt.transaction_id.clone()),
            ("amount".into(), to_stripe(refund.amount, &refund.currency)?.to_string()),
            (format!("metadata[{REFUND_KEY}]"), refund.channel_key()),
        ];
        Ok(match self.api.post::<Refund>("refunds", Some(&refund.channel_key()), &form).await? {
            Ok(made) => made.provider_status(),
            // It goes through by itself once the key is put right.
            Err(refused) if refused.is_about_key() => return Err(Unknown::because(refused)),
            Err(refused) => ProviderRefund { outcome: RefundOutcome::Refused(refused.to_string()), provider_id: None },
        })
    }

    // Stripe would repeat its refusal for a day.
    fn keeps_key_after_refusal(&self) -> bool {
        false
    }

    async fn query_refund(
        &self,
        RefundCall { refund, receipt }: &RefundCall,
    ) -> Result<Option<ProviderRefund>, Unknown> {
        if let Some(id) = &refund.provider_id {
            return Ok(Some(self.api.get::<Refund>(&format!("refunds/{id}"), &[]).await?.provider_status()));
        }
        let all =
            self.api.list("refunds", &[("payment_intent", &receipt.transaction_id)], |it: &Refund| &it.id).await?;
        Ok(all.iter().find(|made| made.key() == Some(refund.channel_key())).map(Refund::provider_status))
    }

    async fn statement(&self, day: Day) -> Result<Option<Vec<Entry>>, Unknown> {
        let [from, until] = [day, day.plus(1)].map(|day| (day.start_in(&self.zone()).millis() / 1000).to_string());
        let query = [("created[gte]", from.as_str()), ("created[lt]", &until), ("expand[]", "data.source")];
        let rows = self.api.list("balance_transactions", &query, |row: &BalanceTransaction| &row.id).await?;
        Ok(Some(rows.into_iter().filter_map(|row| row.entry().transpose()).collect::<Result<_, _>>()?))
    }
}

//! Sends deliveries, signed as Standard Webhooks prescribes. Each endpoint has its own task, so a dead one delays no other.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use aws_lc_rs::hmac;
use data_encoding::BASE64;
use futures::FutureExt;
use order_store::{Result, sql};
use order_types::{Refusal, Timestamp, WebhookId};
use orderly_runtime::{Pace, Runtime};

use super::deliveries::{self, Delivery};
use super::endpoints::{self, Webhook};
use super::guard;
use crate::app::App;

pub struct Courier {
    client: reqwest::Client,
    allows_private: bool,
    busy: Mutex<HashSet<WebhookId>>,
}

impl Courier {
    pub fn new(allows_private: bool) -> reqwest::Result<Self> {
        // A redirect or a proxy would get around the check on addresses.
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).no_proxy();
        let client = client.timeout(Duration::from_secs(15)).user_agent(concat!("orderly/", env!("CARGO_PKG_VERSION")));
        let client = if allows_private { client } else { client.dns_resolver(guard::PublicOnly) };
        Ok(Self { client: client.build()?, allows_private, busy: Mutex::default() })
    }

    pub fn check(&self, url: &str) -> Result<url::Url, Refusal> {
        guard::check(url, self.allows_private)
    }

    fn busy(&self) -> MutexGuard<'_, HashSet<WebhookId>> {
        self.busy.lock().expect("no panic under this lock")
    }

    /// Either way, says what happened.
    async fn send(&self, endpoint: &Webhook, Delivery { event_id, body, .. }: &Delivery) -> Result<String, String> {
        let (now, url) = (Timestamp::now(), self.check(endpoint.url.as_str()).map_err(|refusal| refusal.detail)?);
        let seconds = now.millis() / 1000;
        let signatures = endpoint.secrets(now).filter_map(|secret| {
            let key =
                hmac::Key::new(hmac::HMAC_SHA256, &BASE64.decode(secret.strip_prefix("whsec_")?.as_bytes()).ok()?);
            Some(format!(
                "v1,{}",
                BASE64.encode(hmac::sign(&key, format!("{event_id}.{seconds}.{body}").as_bytes()).as_ref())
            ))
        });
        let request = self.client.post(url).header("content-type", "application/json").header("webhook-id", event_id);
        let request = request
            .header("webhook-timestamp", seconds)
            .header("webhook-signature", signatures.collect::<Vec<_>>().join(" "));
        match request.body(body.clone()).send().await {
            Ok(response) if response.status().is_success() => Ok(response.status().to_string()),
            Ok(response) => Err(response.status().to_string()),
            Err(error) => Err(format!("{:#}", anyhow::Error::from(error.without_url()))),
        }
    }
}

/// Starts a task for each endpoint that has deliveries due and none running.
pub async fn dispatch(app: App, runtime: Runtime) -> Result<Pace> {
    let due = "SELECT id FROM webhooks w WHERE UTC_TIMESTAMP(3) >= \
               (SELECT due_at FROM webhook_deliveries WHERE webhook_id = w.id AND due_at IS NOT NULL ORDER BY due_at LIMIT 1)";
    for id in sql(due).scalars::<WebhookId>(&mut app.db.conn().await?).await? {
        if app.courier.busy().insert(id.clone()) {
            let (app, stop) = (app.clone(), runtime.clone());
            runtime.spawn("webhook", async move {
                if let Err(error) = drain(&app, &id, &stop).await {
                    tracing::warn!(webhook_id = id.as_str(), %error, "deliveries were interrupted");
                }
                app.courier.busy().remove(&id);
            });
        }
    }
    Ok(Pace::Rest)
}

async fn drain(app: &App, id: &WebhookId, runtime: &Runtime) -> Result<()> {
    while !runtime.is_stopping() {
        let endpoint = endpoints::load(&mut app.db.conn().await?, id).await?;
        let due = app.db.transact(|tx| deliveries::claim(tx, id).boxed()).await?;
        if due.is_empty() {
            break;
        }
        let outcomes = futures::future::join_all(
            due.iter().map(|delivery| app.courier.send(&endpoint, delivery)).collect::<Vec<_>>(),
        )
        .await;
        let attempts: Vec<_> = due.into_iter().zip(outcomes).collect();
        app.db.transact(|tx| deliveries::record(tx, &attempts).boxed()).await?;
    }
    Ok(())
}

//! Calls to Stripe, and which of its errors are a definite no.

use orderly_runtime::Secret;
use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::channels::{Unknown, shared};

const VERSION: &str = "2026-12-16.endive";

pub struct Api {
    client: reqwest::Client,
    base: String,
    key: Secret,
}

#[derive(Debug, Deserialize)]
pub struct Refused {
    #[serde(skip)]
    status: u16,
    #[serde(rename = "type", default)]
    kind: String,
    code: Option<String>,
    message: Option<String>,
}

#[derive(Deserialize)]
struct Failure {
    error: Refused,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<T>,
    #[serde(default)]
    has_more: bool,
}

impl Refused {
    pub fn is_about_key(&self) -> bool {
        matches!(self.status, 401 | 403)
    }
}

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_about_key() {
            return write!(f, "Stripe does not accept ORDERLY_STRIPE_SECRET_KEY for this call ({})", self.status);
        }
        write!(f, "{}: {}", self.code.as_ref().unwrap_or(&self.kind), self.message.as_deref().unwrap_or_default())
    }
}

impl Api {
    pub fn new(base: &url::Url, key: Secret) -> reqwest::Result<Self> {
        Ok(Self { client: shared::client()?, base: format!("{}/v1/", base.as_str().trim_end_matches('/')), key })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T, Unknown> {
        self.send(self.client.get(format!("{}{path}", self.base)).query(query)).await?.map_err(Unknown::because)
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        key: Option<&str>,
        form: &[(String, String)],
    ) -> Result<Result<T, Refused>, Unknown> {
        let request = self.client.post(format!("{}{path}", self.base)).form(form);
        self.send(key.into_iter().fold(request, |request, key| request.header("idempotency-key", key))).await
    }

    /// Every page of a list.
    pub async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        id: fn(&T) -> &str,
    ) -> Result<Vec<T>, Unknown> {
        let mut items = Vec::new();
        loop {
            let last = items.last().map(id).map(str::to_owned);
            let paging = [("limit", "100")].into_iter().chain(last.as_deref().map(|id| ("starting_after", id)));
            let page: List<T> = self.get(path, &query.iter().copied().chain(paging).collect::<Vec<_>>()).await?;
            let is_last = !page.has_more || page.data.is_empty();
            items.extend(page.data);
            if is_last {
                return Ok(items);
            }
        }
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Result<T, Refused>, Unknown> {
        let response = request.bearer_auth(self.key.expose_secret()).header("stripe-version", VERSION).send().await?;
        let status = response.status();
        let should_retry = response.headers().get("stripe-should-retry").is_some_and(|value| value == "true");
        let body = response.bytes().await?;
        if status.is_success() {
            return Ok(Ok(serde_json::from_slice(&body)?));
        }
        match serde_json::from_slice(&body) {
            // A clash of keys says nothing about what the key's first request did.
            Ok(Failure { error })
                if (400..=404).contains(&status.as_u16()) && !should_retry && error.kind != "idempotency_error" =>
            {
                Ok(Err(Refused { status: status.as_u16(), ..error }))
            }
            _ => Err(Unknown(format!("Stripe answered {status}"))),
        }
    }
}

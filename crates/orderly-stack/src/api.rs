//! A small client of the REST API, which treats bodies as plain JSON just as an outside program would.

use std::time::Duration;

use anyhow::ensure;
use orderly_api::client::Client;
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::{Secrets, random_hex};

#[derive(Clone)]
pub struct Api {
    client: reqwest::Client,
    pub base: String,
    token: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// Zero if no answer came.
    pub status: u16,
    pub headers: HeaderMap,
    /// A string, if the answer was not JSON.
    pub body: Value,
}

impl Reply {
    pub fn expect(self, status: u16) -> anyhow::Result<Value> {
        ensure!(self.status == status, "expected {status}, got {}: {}", self.status, self.body);
        Ok(self.body)
    }

    /// A problem's code.
    pub fn code(&self) -> &str {
        self.body["code"].as_str().unwrap_or_default()
    }
}

/// A string field of an answer.
pub fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("no text `{field}` in {value}"))
}

pub fn address() -> Value {
    json!({ "name": "张三", "phone": "138 0000 0000", "line1": "人民路 1 号", "city": "上海", "country": "CN" })
}

pub fn cart(lines: &[(&str, i64)]) -> Value {
    let lines: Vec<_> = lines.iter().map(|(sku, quantity)| json!({ "sku": sku, "quantity": quantity })).collect();
    json!({ "lines": lines, "address": address() })
}

/// The sandbox's notice that a payment has been made in full.
pub fn paid_notice(payment: &Value) -> Value {
    json!({
        "payment_id": payment["id"],
        "transaction_id": format!("txn_{}", random_hex(12)),
        "amount": payment["amount"],
        "currency": payment["currency"],
        "outcome": "succeeded",
    })
}

impl Api {
    pub fn new(base: String) -> Self {
        // It speaks plain HTTP on loopback, and loading the system's certificates is slow.
        let client =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        Self { client: client.timeout(Duration::from_secs(600)).build().expect("a plain client"), base, token: None }
    }

    pub fn with_token(&self, token: String) -> Self {
        Self { token: Some(token), ..self.clone() }
    }

    /// A typed client with the same address, token and connections.
    pub fn typed(&self) -> Client {
        let client = Client::new(self.client.clone(), self.base.parse().expect("the base is a URL"));
        match &self.token {
            Some(token) => client.with_token(token),
            None => client,
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.base));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn send(request: RequestBuilder) -> Reply {
        let exchange = async {
            let response = request.send().await?;
            let status = response.status().as_u16();
            let headers = response.headers().clone();
            let body = response.bytes().await?;
            let body = serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into());
            reqwest::Result::Ok(Reply { status, headers, body })
        };
        exchange.await.unwrap_or_else(|error| Reply {
            status: 0,
            headers: HeaderMap::new(),
            body: format!("{error:?}").into(),
        })
    }

    pub async fn get(&self, path: &str) -> Reply {
        Self::send(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Self::send(self.request(Method::DELETE, path)).await
    }

    pub async fn put(&self, path: &str, body: &Value) -> Reply {
        Self::send(self.request(Method::PUT, path).json(body)).await
    }

    /// A POST with no body.
    pub async fn act(&self, path: &str) -> Reply {
        Self::send(self.request(Method::POST, path)).await
    }

    /// A POST with a new idempotency key.
    pub async fn post(&self, path: &str, body: &Value) -> Reply {
        self.post_keyed(path, &random_hex(16), body).await
    }

    pub async fn post_keyed(&self, path: &str, key: &str, body: &Value) -> Reply {
        Self::send(self.request(Method::POST, path).header("idempotency-key", key).json(body)).await
    }

    pub fn sandbox_request(&self, secrets: &Secrets, notice: &Value) -> RequestBuilder {
        let request = self.request(Method::POST, "/v1/callbacks/sandbox");
        let body = notice.to_string();
        secrets
            .sandbox_headers(&body)
            .into_iter()
            .fold(request, |request, (name, value)| request.header(name, value))
            .body(body)
    }

    pub async fn sandbox_callback(&self, secrets: &Secrets, notice: &Value) -> Reply {
        Self::send(self.sandbox_request(secrets, notice)).await
    }

    /// Follows a list to its end. `path` must have a query already.
    pub async fn all(&self, path: &str) -> anyhow::Result<Vec<Value>> {
        let mut items = Vec::new();
        let mut next = Some(path.to_owned());
        while let Some(page) = next {
            let mut page = self.get(&page).await.expect(200)?;
            items.extend(page["items"].as_array_mut().map(std::mem::take).unwrap_or_default());
            next = page["next_cursor"].as_str().map(|cursor| format!("{path}&cursor={cursor}"));
        }
        Ok(items)
    }
}

//! Calls to the REST gateway, as the signed-in person.

use std::time::Duration;

use order_types::{Code, Facts};
use orderly_runtime::telemetry::traceparent;
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::answers::List;
use crate::failure::{Failure, Result};
use crate::visit::Visit;

const REPEATS_MAX: usize = 25;
/// How many of the repeats may follow a failed connection.
const RECONNECTS_MAX: usize = 5;

pub struct Call(Result<RequestBuilder>);

#[derive(Deserialize)]
struct Problem {
    code: Code,
    detail: String,
    #[serde(flatten)]
    facts: Box<Facts>,
}

impl Visit {
    /// `path` lists the segments after `/v1`. Each is percent-encoded, so that no id can name another call.
    pub fn call(&self, method: Method, path: &[&str]) -> Call {
        if path.iter().any(|segment| matches!(*segment, "" | "." | "..") || segment.contains(char::is_control)) {
            return Call(Err(Code::NotFound.into()));
        }
        let mut url = self.app.settings.gateway_url.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().push("v1").extend(path);
        let mut request = self.app.client.request(method, url).timeout(Duration::from_secs(30));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        Call(Ok(request)).header("traceparent", traceparent().as_deref())
    }

    pub fn get(&self, path: &[&str]) -> Call {
        self.call(Method::GET, path)
    }

    pub fn post(&self, path: &[&str]) -> Call {
        self.call(Method::POST, path)
    }

    pub fn put(&self, path: &[&str]) -> Call {
        self.call(Method::PUT, path)
    }

    pub fn patch(&self, path: &[&str]) -> Call {
        self.call(Method::PATCH, path)
    }

    /// A POST under the key that was minted into the form.
    pub fn post_once(&self, path: &[&str]) -> Call {
        self.post(path).header("idempotency-key", self.form.filled("key"))
    }

    /// The page of a list that the visitor's `cursor` names.
    pub fn page_of(&self, path: &[&str]) -> Call {
        self.get(path).query("limit", Some(24)).query("cursor", self.query.filled("cursor"))
    }
}

impl Call {
    pub fn query(self, name: &str, value: Option<impl ToString>) -> Self {
        let Some(value) = value else { return self };
        Self(self.0.map(|request| request.query(&[(name, value.to_string())])))
    }

    pub fn header(self, name: &str, value: Option<&str>) -> Self {
        let Some(value) = value else { return self };
        Self(self.0.map(|request| request.header(name, value)))
    }

    pub fn json(self, body: impl Serialize) -> Self {
        Self(self.0.map(|request| request.json(&body)))
    }

    pub fn body(self, body: impl Into<reqwest::Body>) -> Self {
        Self(self.0.map(|request| request.body(body)))
    }

    /// For streams and for work on whole files and ledgers.
    pub fn patient(self) -> Self {
        Self(self.0.map(|request| request.timeout(Duration::from_secs(660))))
    }

    /// The second request of a double click waits here for the first, and so gets the same answer.
    /// A restart of the gateway is waited out too, if the request never left or is safe to repeat.
    pub async fn send(self) -> Result<Response> {
        let (client, request) = self.0?.build_split();
        let request = request.map_err(no_answer)?;
        let is_repeatable = *request.method() == Method::GET || request.headers().contains_key("idempotency-key");
        let may_resend = |error: &reqwest::Error| error.is_connect() || (is_repeatable && !error.is_timeout());
        let mut reconnects = 0;
        for _ in 0..REPEATS_MAX {
            let Some(copy) = request.try_clone() else { break };
            match client.execute(copy).await {
                Err(error) if reconnects < RECONNECTS_MAX && may_resend(&error) => reconnects += 1,
                sent => match answer(sent).await {
                    Err(failure) if failure.code == Code::RequestInProgress => {}
                    outcome => return outcome,
                },
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        answer(client.execute(request).await).await
    }

    pub async fn run(self) -> Result<()> {
        self.send().await.map(drop)
    }

    pub async fn read<T: DeserializeOwned>(self) -> Result<T> {
        self.send().await?.json().await.map_err(no_answer)
    }

    /// The newest hundred items of a list.
    pub async fn items<T: DeserializeOwned>(self) -> Result<Vec<T>> {
        Ok(self.query("limit", Some(100)).read::<List<T>>().await?.items)
    }
}

async fn answer(sent: reqwest::Result<Response>) -> Result<Response> {
    let response = sent.map_err(no_answer)?;
    if response.status().is_success() {
        return Ok(response);
    }
    let Problem { code, detail, facts } = response.json().await.map_err(no_answer)?;
    Err(Failure { code, detail, facts, words: None })
}

/// The URL is kept out of the log, as a search puts personal data in it.
fn no_answer(error: reqwest::Error) -> Failure {
    let error = anyhow::Error::new(error.without_url());
    tracing::warn!(error = format!("{error:#}"), "the gateway gave no usable answer");
    Code::Unavailable.into()
}

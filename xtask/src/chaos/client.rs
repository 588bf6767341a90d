//! A client that repeats each request, as the API asks, until it has a definite answer.

use std::time::{Duration, Instant};

use orderly_stack::api::{Api, Reply};
use orderly_stack::random_hex;
use rand::RngExt;
use rand::rngs::StdRng;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::Run;

/// Longer than any fault lasts.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Client<'a> {
    pub run: &'a Run,
    /// For timing only, so that retries do not disturb the seeded choices.
    pub jitter: StdRng,
}

pub struct Call<'a> {
    pub kind: &'static str,
    pub token: &'a str,
    pub method: Method,
    pub path: String,
    pub body: Value,
    /// The refusals that may be right for it.
    pub refusals: &'static [&'static str],
}

impl Call<'_> {
    fn request(&self, gateway: &Api, key: &str) -> RequestBuilder {
        gateway
            .request(self.method.clone(), &self.path)
            .bearer_auth(self.token)
            .header("idempotency-key", key)
            .json(&self.body)
    }
}

impl Client<'_> {
    /// The answer if the call succeeded, and `None` if it was refused.
    pub async fn call(&mut self, call: Call<'_>) -> Option<Value> {
        let key = random_hex(16);
        self.persist(call.kind, call.refusals, |gateway| call.request(gateway, &key)).await
    }

    /// Hangs up on a call and never comes back to it.
    pub async fn walk_away(&mut self, call: Call<'_>) {
        self.hang_up(call.request(&self.run.gateways[0], &random_hex(16))).await;
    }

    pub async fn callback(&mut self, notice: &Value) -> bool {
        let run = self.run;
        self.persist("callback", &[], |gateway| gateway.sandbox_request(&run.secrets, notice)).await.is_some()
    }

    async fn hang_up(&mut self, request: RequestBuilder) {
        let reply = Api::send(request.timeout(Duration::from_millis(self.jitter.random_range(1..60)))).await;
        self.run.faults.add("client hangs up mid-request", u64::from(reply.status == 0));
    }

    async fn persist(
        &mut self,
        kind: &'static str,
        refusals: &[&str],
        request: impl Fn(&Api) -> RequestBuilder,
    ) -> Option<Value> {
        let (run, began) = (self.run, Instant::now());
        if self.jitter.random_ratio(1, 30) {
            self.hang_up(request(&run.gateways[0])).await;
        }
        loop {
            let gateway = &run.gateways[self.jitter.random_range(0..run.gateways.len())];
            let reply: Reply = Api::send(request(gateway).timeout(Duration::from_secs(20))).await;
            if (200..300).contains(&reply.status) {
                run.operations.add(kind, 1);
                return Some(reply.body);
            }
            let may_retry = matches!(reply.status, 0 | 429 | 503) || reply.code() == "request_in_progress";
            if !may_retry || began.elapsed() > PATIENCE {
                run.check(refusals.contains(&reply.code()), || format!("{kind} got {} {}", reply.status, reply.body));
                return None;
            }
            tokio::time::sleep(Duration::from_millis(self.jitter.random_range(50..600))).await;
        }
    }
}

//! Buyers who keep checking out, and who repeat a request with its key as the API asks.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use order_types::OrderSn;
use orderly_api::client::{Call, Client, ClientError};
use orderly_stack::api::Api;
use orderly_stack::requests::{self, SandboxNotice, new_key, should_repeat};
use orderly_stack::{Secrets, random_hex};
use serde::de::DeserializeOwned;

/// Longer than a placement's lease, and far shorter than it takes to replace every container.
const TIMEOUT: Duration = Duration::from_secs(15);

pub struct Buyers {
    secrets: Secrets,
    pub gateways: [Client; 2],
    sites: [Api; 2],
    /// Orders whose payment was acknowledged.
    pub paid: RefCell<Vec<OrderSn>>,
    pub requests: Cell<u64>,
    pub repeats: Cell<u64>,
    pub slowest: Cell<Duration>,
    pub is_over: Cell<bool>,
}

struct Failure {
    should_repeat: bool,
    cause: String,
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        Self { should_repeat: should_repeat(&error), cause: format!("{error:?}") }
    }
}

fn two_replicas(first_port: u16) -> [Api; 2] {
    [first_port, first_port + 1].map(|port| Api::new(format!("http://127.0.0.1:{port}")))
}

impl Buyers {
    pub fn new(secrets: &Secrets, api_port: u16, web_port: u16) -> Self {
        Self {
            secrets: secrets.clone(),
            gateways: two_replicas(api_port).map(|gateway| gateway.typed()),
            sites: two_replicas(web_port),
            paid: RefCell::default(),
            requests: Cell::default(),
            repeats: Cell::default(),
            slowest: Cell::default(),
            is_over: Cell::default(),
        }
    }

    pub async fn shop(&self) -> anyhow::Result<()> {
        let cart = requests::order(&[("mug", 1)]);
        let sandbox = requests::sandbox_payment();
        while !self.is_over.get() {
            let page = self.repeat_until_done(|replica| self.front_page(replica)).await?;
            ensure!(page.contains("Mug"), "the storefront shows no goods");

            let token = self.secrets.token(&random_hex(8), &[]);
            let key = new_key();
            let order = self.call(&token, |member| member.place_order(&key, &cart)).await?;
            let key = new_key();
            let payment = self.call(&token, |member| member.start_payment(&order.sn, &key, &sandbox)).await?;

            let notice = SandboxNotice::paid(&payment);
            self.repeat_until_done(|replica| notice.send(&self.gateways[replica], &self.secrets)).await?;
            self.paid.borrow_mut().push(order.sn);
        }
        Ok(())
    }

    async fn front_page(&self, replica: usize) -> Result<String, Failure> {
        let reply = self.sites[replica].get("/").await;
        if reply.status == 200 {
            return Ok(reply.body.as_str().unwrap_or_default().to_owned());
        }
        let cause = format!("{} {}", reply.status, reply.body);
        Err(Failure { should_repeat: matches!(reply.status, 0 | 503), cause })
    }

    async fn call<T: DeserializeOwned>(&self, token: &str, request: impl Fn(&Client) -> Call<T>) -> anyhow::Result<T> {
        self.repeat_until_done(|replica| request(&self.gateways[replica].with_token(token)).send()).await
    }

    /// `attempt` is told which of the two replicas to ask.
    async fn repeat_until_done<T, E, F>(&self, attempt: impl Fn(usize) -> F) -> anyhow::Result<T>
    where
        E: Into<Failure>,
        F: Future<Output = Result<T, E>>,
    {
        let began = Instant::now();
        self.requests.update(|count| count + 1);
        loop {
            let outcome = tokio::time::timeout(TIMEOUT, attempt(rand::random_range(0..2))).await;
            let failure: Failure = match outcome.context("a request got no answer")? {
                Ok(answer) => {
                    self.slowest.update(|slowest| slowest.max(began.elapsed()));
                    return Ok(answer);
                }
                Err(error) => error.into(),
            };
            if !failure.should_repeat || began.elapsed() > TIMEOUT {
                bail!("a request failed after {:.1?}: {}", began.elapsed(), failure.cause);
            }
            self.repeats.update(|count| count + 1);
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
}

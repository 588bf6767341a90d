//! The clients: thousands of members, each request with its JWT and a new key.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use futures::{StreamExt, TryStreamExt, stream};
use orderly_stack::api::{Api, cart, paid_notice};
use orderly_stack::{Secrets, Service, Shop, random_hex};
use serde_json::json;

use super::http::Http;

pub const SKUS: usize = 1000;
pub const CONNECTIONS: usize = 128;
const MEMBERS: usize = 5000;

#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// An order for one of this many SKUs.
    Place(usize),
    /// An order with this body, which may be refused for stock.
    Attempt(&'a str),
    /// An order, its payment and the callback. Placement may be shed, and the other two may not.
    Checkout,
    Get(&'a str),
}

#[derive(Default)]
pub struct Tally {
    /// The time that each success took.
    pub done: Vec<Duration>,
    pub refused: Vec<Duration>,
    pub shed: Vec<Duration>,
    pub elapsed: Duration,
}

impl Tally {
    pub fn merge(parts: Vec<Self>, elapsed: Duration) -> Self {
        let mut all = Self { elapsed, ..Self::default() };
        for part in parts {
            all.done.extend(part.done);
            all.refused.extend(part.refused);
            all.shed.extend(part.shed);
        }
        [&mut all.done, &mut all.refused, &mut all.shed].into_iter().for_each(|times| times.sort());
        all
    }

    pub fn rate(&self) -> f64 {
        self.done.len() as f64 / self.elapsed.as_secs_f64()
    }
}

/// In milliseconds, of sorted times.
pub fn percentile(times: &[Duration], percent: usize) -> f64 {
    times.get(times.len() * percent / 100).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

#[derive(Clone, Copy)]
pub enum Until {
    Elapsed(Duration),
    Attempts(i64),
}

pub struct Load {
    ports: Vec<u16>,
    secrets: Secrets,
    /// Whole header lines.
    members: Vec<String>,
    staff: String,
    carts: Vec<String>,
}

impl Load {
    pub async fn prepare(shop: &Shop, admin: &Api) -> anyhow::Result<Self> {
        let (skus, terms): (Vec<_>, _) =
            ((0..SKUS).map(|index| format!("sku-{index}")).collect(), json!({ "name": "陶瓷马克杯", "price": 1999 }));
        stream::iter(&skus)
            .map(|sku| admin.stock(sku, &terms, 1_000_000_000))
            .buffer_unordered(8)
            .try_collect::<()>()
            .await?;
        let secrets = shop.plan.secrets.clone();
        let header = |member: &str, roles| format!("authorization: Bearer {}\r\n", secrets.token(member, roles));
        Ok(Self {
            ports: shop
                .replicas
                .iter()
                .filter(|replica| replica.service == Service::Order)
                .map(|replica| replica.port)
                .collect(),
            members: (0..MEMBERS).map(|index| header(&format!("member-{index}"), &[])).collect(),
            staff: header("bench", &["admin"]),
            carts: skus.iter().map(|sku| cart(&[(sku, 1)]).to_string()).collect(),
            secrets,
        })
    }

    /// Each connection sends its next request once the last is answered, or on a timetable of `rate` a second in all.
    pub async fn run(
        &self,
        work: Work<'_>,
        connections: usize,
        until: Until,
        rate: Option<f64>,
    ) -> anyhow::Result<Tally> {
        let opened = stream::iter(self.ports.iter().cycle().take(connections)).then(|&port| Http::connect(port));
        let opened: Vec<_> = opened.try_collect().await?;
        let (began, tickets) = (Instant::now(), AtomicI64::new(0));
        let client = async |mut http: Http| {
            let mut tally = Tally::default();
            loop {
                let ticket = tickets.fetch_add(1, Ordering::Relaxed);
                let due = rate
                    .map_or(began.elapsed(), |rate| Duration::from_secs_f64(ticket as f64 / rate).max(began.elapsed()));
                match until {
                    Until::Elapsed(length) if due >= length => return anyhow::Ok(tally),
                    Until::Attempts(count) if ticket >= count => return Ok(tally),
                    _ if rate.is_some() => tokio::time::sleep_until((began + due).into()).await,
                    _ => {}
                }
                let sent = Instant::now();
                match self.once(&mut http, work).await? {
                    409 => tally.refused.push(sent.elapsed()),
                    503 => tally.shed.push(sent.elapsed()),
                    _ => tally.done.push(sent.elapsed()),
                }
            }
        };
        let tallies = opened.into_iter().map(client).collect::<stream::FuturesUnordered<_>>().try_collect().await?;
        Ok(Tally::merge(tallies, began.elapsed()))
    }

    async fn once(&self, http: &mut Http, work: Work<'_>) -> anyhow::Result<u16> {
        let member = &self.members[rand::random_range(0..MEMBERS)];
        let keyed = || format!("{member}idempotency-key: {}\r\n", random_hex(16));
        let (status, body) = match work {
            Work::Get(path) => {
                http.send(&format!("GET {path}"), if path.contains("admin") { &self.staff } else { member }, "").await?
            }
            Work::Attempt(cart) => http.send("POST /v1/orders", &keyed(), cart).await?,
            Work::Place(skus) => {
                http.send("POST /v1/orders", &keyed(), &self.carts[rand::random_range(0..skus)]).await?
            }
            Work::Checkout => http.send("POST /v1/orders", &keyed(), &self.carts[rand::random_range(0..SKUS)]).await?,
        };
        match (work, status) {
            (Work::Checkout, 201) => {}
            (Work::Get(_), 200) | (Work::Attempt(_), 409) | (_, 201 | 503) => return Ok(status),
            _ => bail!("unexpected {status}: {}", String::from_utf8_lossy(body)),
        }
        let sn =
            str::from_utf8(body)?.split("\"sn\":\"").nth(1).and_then(|rest| rest.split('"').next()).context("no sn")?;
        let line = format!("POST /v1/orders/{sn}/payments");
        let (201, payment) = http.send(&line, &keyed(), r#"{"channel":"sandbox"}"#).await? else {
            bail!("a payment failed to start")
        };
        let notice = paid_notice(&serde_json::from_slice(payment)?).to_string();
        let headers =
            self.secrets.sandbox_headers(&notice).map(|(name, value)| format!("{name}: {value}\r\n")).concat();
        let (200, _) = http.send("POST /v1/callbacks/sandbox", &headers, &notice).await? else {
            bail!("a callback failed")
        };
        Ok(200)
    }
}

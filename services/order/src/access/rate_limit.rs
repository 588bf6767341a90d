//! A limit on each member's requests, shared by all replicas through Redis. With Redis down, everything is admitted.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use anyhow::Context;
use order_store::batch::{Batcher, QueueLimits};
use order_store::{Error, Result};
use order_types::{Code, MemberId};
use orderly_runtime::{Pace, Runtime, Secret};
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Script};
use secrecy::ExposeSecret;

#[derive(clap::Args)]
pub struct RateSettings {
    /// Redis, as redis://:password@host:6379, or rediss:// for TLS
    #[arg(long, env = "ORDERLY_REDIS_URL", hide_env_values = true)]
    redis_url: Secret,
    /// Requests a second for each member; 0 for no limit
    #[arg(long, env = "ORDERLY_RATE_LIMIT", default_value_t = 50)]
    rate_limit: u32,
    /// Requests that a member may make at once
    #[arg(long, env = "ORDERLY_RATE_BURST", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    rate_burst: u32,
}

/// The generic cell rate algorithm. Each key holds the time, in microseconds, at which a member's bucket is full again.
static ADMIT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local time = redis.call('TIME')
         local now, step, burst = time[1] * 1e6 + time[2], tonumber(ARGV[1]), tonumber(ARGV[2])
         local admitted = {}
         for index, key in ipairs(KEYS) do
             local full_at = math.max(tonumber(redis.call('GET', key)) or 0, now) + step
             admitted[index] = 0
             if full_at - now <= step * burst then
                 redis.call('SET', key, string.format('%.0f', full_at), 'PX', math.ceil((full_at - now) / 1000))
                 admitted[index] = 1
             end
         end
         return admitted",
    )
});

const QUEUE: QueueLimits = QueueLimits { requests: 16_384, bytes: 16 << 20 };

/// Requests never wait for a reconnection: a background task makes it.
type Shared = Arc<Mutex<Option<MultiplexedConnection>>>;

pub struct RateLimit {
    connection: Shared,
    prefix: String,
    rate: u32,
    /// Takes a member's key, and says whether the request is admitted.
    checks: Batcher<String, bool>,
}

impl RateLimit {
    pub async fn start(runtime: &Runtime, settings: &RateSettings, namespace: &str) -> anyhow::Result<Self> {
        let &RateSettings { rate_limit: rate, rate_burst: burst, .. } = settings;
        let client = Client::open(settings.redis_url.expose_secret()).context("ORDERLY_REDIS_URL")?;
        let connection = Shared::default();
        if rate > 0 {
            let _ = reconnect(client.clone(), connection.clone()).await;
            let connection = connection.clone();
            runtime.every("redis", Duration::from_millis(500), move || reconnect(client.clone(), connection.clone()));
        }
        let shared = connection.clone();
        let checks = Batcher::start("rate checks", QUEUE, move |keys| check(shared.clone(), keys, rate, burst));
        Ok(Self { connection, prefix: format!("{namespace}:rate:"), rate, checks })
    }

    pub async fn admit(&self, member: &MemberId) -> Result<()> {
        let key = format!("{}{member}", self.prefix);
        if slot(&self.connection).is_none() || self.checks.submit(key).await.unwrap_or(true) {
            return Ok(());
        }
        Err(Code::RateLimited.because(format!("a member may make {} requests a second", self.rate)).into())
    }
}

async fn check(shared: Shared, keys: Vec<String>, rate: u32, burst: u32) -> Vec<Result<bool>> {
    let admit_all = || vec![Ok(true); keys.len()];
    let Some(mut connection) = slot(&shared).clone() else { return admit_all() };
    let mut call = ADMIT.key(&keys);
    match call.arg((1_000_000 / rate).max(1)).arg(burst).invoke_async::<Vec<bool>>(&mut connection).await {
        Ok(admitted) => admitted.into_iter().map(Ok).collect(),
        Err(error) => {
            if slot(&shared).take().is_some() {
                tracing::warn!(%error, "Redis failed, so requests are not limited until it is back");
            }
            admit_all()
        }
    }
}

fn slot(shared: &Shared) -> std::sync::MutexGuard<'_, Option<MultiplexedConnection>> {
    shared.lock().expect("no panic under this lock")
}

async fn reconnect(client: Client, shared: Shared) -> Result<Pace> {
    if slot(&shared).is_none() {
        let config = AsyncConnectionConfig::new().set_connection_timeout(Some(Duration::from_secs(1)));
        let config = config.set_response_timeout(Some(Duration::from_millis(500)));
        let connection = client.get_multiplexed_async_connection_with_config(&config).await;
        *slot(&shared) = Some(connection.map_err(|error| Error::unavailable(error).context("Redis"))?);
    }
    Ok(Pace::Rest)
}

//! A limit on each member's requests, shared by all replicas through Redis. With Redis down, everything is admitted.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use anyhow::Context;
use order_store::{Error, Result};
use order_types::{Code, MemberId, Refusal};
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

/// The generic cell rate algorithm. The key holds the time, in microseconds, at which the member's bucket is full again.
static ADMIT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "local time = redis.call('TIME')
         local now, step, burst = time[1] * 1e6 + time[2], tonumber(ARGV[1]), tonumber(ARGV[2])
         local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + step
         if full_at - now > step * burst then return 0 end
         redis.call('SET', KEYS[1], string.format('%.0f', full_at), 'PX', math.ceil((full_at - now) / 1000))
         return 1",
    )
});

/// Requests never wait for a reconnection: a background task makes it.
type Shared = Arc<Mutex<Option<MultiplexedConnection>>>;

pub struct RateLimit {
    connection: Shared,
    prefix: String,
    rate: u32,
    burst: u32,
}

impl RateLimit {
    pub async fn start(runtime: &Runtime, settings: &RateSettings, namespace: &str) -> anyhow::Result<Self> {
        let client = Client::open(settings.redis_url.expose_secret()).context("ORDERLY_REDIS_URL")?;
        let connection = Shared::default();
        if settings.rate_limit > 0 {
            let _ = reconnect(client.clone(), connection.clone()).await;
            let connection = connection.clone();
            runtime.every("redis", Duration::from_millis(500), move || reconnect(client.clone(), connection.clone()));
        }
        Ok(Self {
            connection,
            prefix: format!("{namespace}:rate:"),
            rate: settings.rate_limit,
            burst: settings.rate_burst,
        })
    }

    pub async fn admit(&self, member: &MemberId) -> Result<(), Refusal> {
        let Some(mut connection) = slot(&self.connection).clone() else { return Ok(()) };
        let mut call = ADMIT.key(format!("{}{member}", self.prefix));
        match call.arg((1_000_000 / self.rate).max(1)).arg(self.burst).invoke_async(&mut connection).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(Code::RateLimited.because(format!("a member may make {} requests a second", self.rate))),
            Err(error) => {
                if slot(&self.connection).take().is_some() {
                    tracing::warn!(%error, "Redis failed, so requests are not limited until it is back");
                }
                Ok(())
            }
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

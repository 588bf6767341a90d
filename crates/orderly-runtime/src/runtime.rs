//! A service's life: background work, readiness, and draining on SIGTERM.

use std::net::SocketAddr;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, bail};
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// Shorter than the 30 s that Kubernetes allows before it kills.
const DRAIN_MAX: Duration = Duration::from_secs(20);

type Check = dyn Fn() -> BoxFuture<'static, order_types::Result<()>> + Send + Sync;

#[derive(Clone, Default)]
pub struct Runtime(Arc<Shared>);

#[derive(Default)]
struct Shared {
    stop: CancellationToken,
    tasks: TaskTracker,
    database_check: OnceLock<Box<Check>>,
    listening: OnceLock<SocketAddr>,
    panicked: OnceLock<&'static str>,
}

/// What a round of background work asks for next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// More is waiting.
    Again,
    Rest,
}

impl Pace {
    pub fn again_if(more: bool) -> Self {
        if more { Self::Again } else { Self::Rest }
    }
}

/// Counts from zero, as an alert on an increase would miss a series that begins at one.
pub fn background_failures(task: &'static str) -> metrics::Counter {
    metrics::counter!("orderly_background_failures_total", "task" => task)
}

impl Runtime {
    pub(crate) async fn run(self, command: impl AsyncFnOnce(Self) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let overdue = async {
            tokio::select! {
                _ = terminate.recv() => tracing::info!("draining"),
                _ = interrupt.recv() => tracing::info!("draining"),
                () = self.stopping() => {}
            }
            self.0.stop.cancel();
            tokio::time::sleep(DRAIN_MAX).await;
        };
        let work = async {
            command(self.clone()).await?;
            self.0.stop.cancel();
            self.0.tasks.close();
            self.0.tasks.wait().await;
            anyhow::Ok(())
        };
        tokio::select! {
            outcome = work => outcome?,
            () = overdue => bail!("still busy {DRAIN_MAX:?} after being told to stop"),
        }
        self.0.panicked.get().map_or(Ok(()), |name| None.context(format!("the {name} task panicked")))
    }

    pub fn stopping(&self) -> impl Future<Output = ()> + Send + use<> {
        self.0.stop.clone().cancelled_owned()
    }

    pub fn is_stopping(&self) -> bool {
        self.0.stop.is_cancelled()
    }

    /// Sleeps, and says whether to carry on.
    pub async fn rest(&self, pause: Duration) -> bool {
        self.0.stop.run_until_cancelled(tokio::time::sleep(pause)).await.is_some()
    }

    /// Starts work that a stop waits for. If it panics the service stops, as it would be running without it.
    pub fn spawn(&self, name: &'static str, work: impl Future<Output = ()> + Send + 'static) {
        let runtime = self.clone();
        self.0.tasks.spawn(async move {
            if AssertUnwindSafe(work).catch_unwind().await.is_err() {
                let _ = runtime.0.panicked.set(name);
                runtime.0.stop.cancel();
            }
        });
    }

    /// Runs `round` until the service stops, resting for `pause` when it has nothing to do. A failure is
    /// logged and tried again, without limit.
    pub fn every<F>(&self, name: &'static str, pause: Duration, mut round: impl FnMut() -> F + Send + 'static)
    where
        F: Future<Output = order_types::Result<Pace>> + Send,
    {
        let runtime = self.clone();
        let failures = background_failures(name);
        self.spawn(name, async move {
            while !runtime.is_stopping() {
                let pause = match round().await {
                    Ok(Pace::Again) => continue,
                    Ok(Pace::Rest) => pause,
                    Err(error) => {
                        if error.is_transient() {
                            tracing::warn!(task = name, %error, "background work failed and will be tried again");
                        } else {
                            tracing::error!(task = name, %error, "background work failed and needs an operator");
                        }
                        failures.increment(1);
                        Duration::from_secs(1)
                    }
                };
                runtime.rest(pause).await;
            }
        });
    }

    pub fn set_ready(&self, address: SocketAddr) {
        let _ = self.0.listening.set(address);
        tracing::info!(%address, "listening");
    }

    /// Makes readiness follow a check of the database.
    pub fn depend_on(&self, check: impl Fn() -> BoxFuture<'static, order_types::Result<()>> + Send + Sync + 'static) {
        let _ = self.0.database_check.set(Box::new(check));
    }

    /// Redis and RabbitMQ play no part: orders are placed, paid and closed without them.
    pub(crate) async fn readiness(&self) -> anyhow::Result<()> {
        anyhow::ensure!(!self.is_stopping(), "draining");
        self.0.listening.get().context("starting")?;
        if let Some(check) = self.0.database_check.get() {
            check().await?;
        }
        Ok(())
    }
}

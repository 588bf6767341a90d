//! The connection pool, and connections that are safe to drop at any moment.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use sqlx::mysql::{MySqlConnectOptions, MySqlConnection, MySqlPool, MySqlPoolOptions, MySqlRow};
use sqlx::pool::PoolConnection;
use sqlx::{Connection, Executor, MySql};
use tokio::sync::Semaphore;

use crate::error::{classify, is_read_only};
use crate::sql::log_once;
use crate::{Error, Result, connect};

/// Nothing here is left to the server's defaults. READ COMMITTED lets a CAS that missed read the row that beat it.
/// The two network timeouts end a connection whose client falls silent in the middle of a statement.
const SESSION: &str = "SET SESSION transaction_isolation = 'READ-COMMITTED', autocommit = 1, \
                       sql_mode = 'TRADITIONAL,ONLY_FULL_GROUP_BY', \
                       innodb_lock_wait_timeout = 5, net_read_timeout = 8, net_write_timeout = 8";
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Db {
    pub(crate) pool: MySqlPool,
    /// When the server was last found to be read-only. Connections from before then may lead to a former primary.
    pub(crate) failover: LastSeen,
    /// When a statement last met an outage. Connections that were resting then may be dead.
    outage: LastSeen,
    /// One seat for each connection that may wait for a locked row on behalf of a batch.
    pub(crate) waiting_room: Arc<Semaphore>,
}

#[derive(Clone, Default)]
pub(crate) struct LastSeen(Arc<Mutex<Option<Instant>>>);

impl LastSeen {
    pub(crate) fn note(&self) {
        *self.0.lock().expect("no panic under this lock") = Some(Instant::now());
    }

    fn happened_within(&self, time: Duration) -> bool {
        self.0.lock().expect("no panic under this lock").is_some_and(|at| at.elapsed() <= time)
    }
}

impl Db {
    /// As the session sets it.
    pub(crate) const LOCK_WAIT_MAX: Duration = Duration::from_secs(5);

    /// Connections are made when first needed, and again after any failure.
    pub fn new(url: &str, connections_max: u32) -> Result<Self, sqlx::Error> {
        crate::tx::retries().absolute(0);
        Ok(Self::with_pool(connect::options(url)?, connections_max, LastSeen::default()))
    }

    /// The same database through one connection of its own.
    pub fn probe(&self) -> Self {
        Self::with_pool(MySqlConnectOptions::clone(&self.pool.connect_options()), 1, self.failover.clone())
    }

    fn with_pool(options: MySqlConnectOptions, connections_max: u32, failover: LastSeen) -> Self {
        let outage = LastSeen::default();
        let pool_outage = outage.clone();
        let pool_failover = failover.clone();
        let pool = MySqlPoolOptions::new()
            .max_connections(connections_max)
            .acquire_timeout(Duration::from_secs(3))
            .after_connect(|connection, _| {
                Box::pin(async { connection.execute(SESSION).await.map(|_| log_once(SESSION)) })
            })
            // The pool has pinged a connection on its return, so only one that has rested needs another ping.
            .test_before_acquire(false)
            .before_acquire(move |connection, about| {
                let is_outdated = pool_failover.happened_within(about.age);
                let may_be_dead =
                    about.idle_for > Duration::from_secs(1) || pool_outage.happened_within(about.idle_for);
                Box::pin(async move {
                    if may_be_dead && !is_outdated {
                        connection.ping().await?;
                    }
                    Ok(!is_outdated)
                })
            })
            .connect_lazy_with(options);
        Self { pool, failover, outage, waiting_room: Arc::new(Semaphore::new(connections_max as usize * 3 / 4)) }
    }

    /// Connects once, outside the pool, which would hide why it cannot.
    pub async fn reach(&self) -> Result<(), sqlx::Error> {
        let options = self.pool.connect_options();
        let connection = tokio::time::timeout(STATEMENT_TIMEOUT, MySqlConnection::connect_with(&options)).await;
        connection.map_err(std::io::Error::from)??.close().await
    }

    pub async fn conn(&self) -> Result<Conn> {
        // Unboxed, the 16 KiB that connecting needs would be part of every request that might come here.
        let inner = Box::pin(self.pool.acquire()).await;
        // Whatever keeps us from connecting, no request or message is to blame.
        let inner = inner.map_err(|error| Error::unavailable(error).context("MySQL"))?;
        let failover = self.failover.clone();
        let outage = self.outage.clone();
        Ok(Conn { inner, failover, outage, timeout: STATEMENT_TIMEOUT, is_busy: false, has_session_state: false })
    }
}

/// One connection. If it is dropped inside a statement or a transaction it is closed, which rolls back.
pub struct Conn {
    inner: PoolConnection<MySql>,
    failover: LastSeen,
    outage: LastSeen,
    timeout: Duration,
    is_busy: bool,
    /// Whether the session holds state that must not reach the next borrower.
    pub(crate) has_session_state: bool,
}

impl Conn {
    /// Allows statements that read whole tables more time than the usual ten seconds.
    pub fn with_long_timeout(mut self) -> Self {
        self.timeout = Duration::from_secs(300);
        self
    }

    /// Makes every later read on this connection see one instant, without blocking writers.
    pub async fn snapshot(&mut self) -> Result<()> {
        self.has_session_state = true;
        // A snapshot holds up migrations, so one whose reader has frozen must end.
        let start = "COMMIT; SET SESSION wait_timeout = 60; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; \
                     START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";
        self.script(start).await.map(drop)
    }

    pub(crate) async fn script(&mut self, text: &'static str) -> Result<Vec<MySqlRow>> {
        let rows = self.call(|connection| connection.fetch_all(text)).await?;
        log_once(text);
        Ok(rows)
    }

    pub(crate) async fn call<T>(
        &mut self,
        statement: impl FnOnce(&mut MySqlConnection) -> BoxFuture<'_, sqlx::Result<T>>,
    ) -> Result<T> {
        if std::mem::replace(&mut self.is_busy, true) {
            return Err(Error::unavailable("MySQL: an earlier statement never finished"));
        }
        let answer = tokio::time::timeout(self.timeout, statement(&mut self.inner)).await;
        let answer = answer.map_err(|_| Error::unavailable(format!("MySQL: no answer in {:?}", self.timeout)))?;
        self.is_busy = false;
        if answer.as_ref().is_err_and(is_read_only) {
            self.failover.note();
        }
        let answer = answer.map_err(classify);
        if matches!(answer, Err(Error::Unavailable(_))) {
            self.outage.note();
        }
        answer
    }
}

impl Drop for Conn {
    fn drop(&mut self) {
        if self.is_busy || self.has_session_state {
            self.inner.close_on_drop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_request_that_may_need_a_connection_stays_small() {
        let db = Db::new("mysql://localhost/never-reached", 1).unwrap();
        assert!(size_of_val(&db.conn()) < 1024);
    }
}

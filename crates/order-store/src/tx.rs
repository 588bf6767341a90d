//! Transactions, and the one place that runs a contended one again.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use futures::future::BoxFuture;
use order_types::Timestamp;
use sqlx::Row;

use crate::events::Records;
use crate::{Conn, Db, Error, Result};

const ATTEMPTS_MAX: u64 = 20;

// MySQL cannot limit the time that a transaction is idle, only the time that a connection is. With 5 s to wait for a
// lock and 8 s of silence, a frozen process or a lost host holds nothing after 13 s. Resting connections stay open.
const BEGIN: &str = "SET SESSION wait_timeout = 8; BEGIN; SELECT UTC_TIMESTAMP(3)";
const COMMIT: &str = "SET SESSION wait_timeout = DEFAULT; COMMIT";
const ROLL_BACK: &str = "SET SESSION wait_timeout = DEFAULT; ROLLBACK";

pub struct Tx {
    conn: Conn,
    now: Timestamp,
    pub(crate) records: Records,
}

/// A transaction lent to a closure. The lifetime lets the closure's future borrow from its surroundings too.
pub struct Lent<'env>(Tx, PhantomData<&'env ()>);

pub(crate) fn retries() -> metrics::Counter {
    metrics::counter!("orderly_transaction_retries_total")
}

impl Db {
    pub async fn begin(&self) -> Result<Tx> {
        let mut conn = self.conn().await?;
        conn.pinned = true;
        let rows = conn.script(BEGIN).await?;
        let now = rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)?;
        Ok(Tx { conn, now, records: Records::default() })
    }

    /// Commits `work` if it succeeds. If it loses a race, it is rolled back and run again from the start.
    pub async fn transact<'env, T>(
        &self,
        work: impl for<'tx> Fn(&'tx mut Lent<'env>) -> BoxFuture<'tx, Result<T>>,
    ) -> Result<T> {
        let mut attempt = 1;
        loop {
            let mut lent = Lent(self.begin().await?, PhantomData);
            let error = match work(&mut lent).await {
                Ok(value) => match lent.0.commit().await {
                    Ok(()) => return Ok(value),
                    Err(error) => error,
                },
                Err(error) => {
                    lent.0.roll_back().await;
                    error
                }
            };
            if !error.is_lost_race() || attempt == ATTEMPTS_MAX {
                return Err(error);
            }
            retries().increment(1);
            tokio::time::sleep(Duration::from_micros(rand::random_range(0..attempt * 2000))).await;
            attempt += 1;
        }
    }
}

impl Tx {
    /// The database's clock when the transaction began. Every deadline is set and checked by it.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub async fn commit(mut self) -> Result<()> {
        self.records.write(&mut self.conn, self.now).await?;
        // A commit that fails may still have happened, so it must never look like a race to run again.
        self.conn.script(COMMIT).await.map_err(|error| Error::Unavailable(format!("commit: {error}")))?;
        self.conn.pinned = false;
        self.records.report();
        Ok(())
    }

    async fn roll_back(mut self) {
        self.conn.pinned = self.conn.script(ROLL_BACK).await.is_err();
    }
}

impl Deref for Tx {
    type Target = Conn;

    fn deref(&self) -> &Conn {
        &self.conn
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Conn {
        &mut self.conn
    }
}

impl Deref for Lent<'_> {
    type Target = Tx;

    fn deref(&self) -> &Tx {
        &self.0
    }
}

impl DerefMut for Lent<'_> {
    fn deref_mut(&mut self) -> &mut Tx {
        &mut self.0
    }
}

//! Sending a statement, and reading its rows.

use std::collections::BTreeSet;
use std::sync::Mutex;

use futures::FutureExt;
use sqlx::mysql::{MySqlArguments, MySqlRow};
use sqlx::query::Query;
use sqlx::{Execute, FromRow, MySql, SqlStr};

use crate::error::classify;
use crate::{Conn, Error, Result};

pub fn query(text: &'static str) -> Query<'static, MySql, MySqlArguments> {
    sqlx::query(text)
}

/// A statement that is ready to send.
pub struct Prepared {
    pub(super) text: SqlStr,
    pub(super) arguments: MySqlArguments,
    pub(super) is_worth_caching: bool,
}

impl Prepared {
    fn into_query(self) -> Query<'static, MySql, MySqlArguments> {
        sqlx::query_with(self.text, self.arguments).persistent(self.is_worth_caching)
    }
}

/// Runs on a [`Conn`], which adds a deadline and sorts errors into outages and faults.
pub trait Statement: Send + Sized {
    /// `None` if the statement can match no row, and need not be sent.
    #[doc(hidden)]
    fn prepare(self) -> Result<Option<Prepared>>;

    /// Returns the number of rows matched.
    fn run(self, conn: &mut Conn) -> impl Future<Output = Result<u64>> + Send {
        async move {
            let Some(prepared) = self.prepare()? else { return Ok(0) };
            let text = prepared.text.clone();
            let outcome = conn.call(|connection| prepared.into_query().execute(connection).boxed()).await?;
            log_once(text.as_str());
            Ok(outcome.rows_affected())
        }
    }

    fn all<T: for<'r> FromRow<'r, MySqlRow>>(self, conn: &mut Conn) -> impl Future<Output = Result<Vec<T>>> + Send {
        async move {
            let Some(prepared) = self.prepare()? else { return Ok(Vec::new()) };
            let text = prepared.text.clone();
            let rows = conn.call(|connection| prepared.into_query().fetch_all(connection).boxed()).await?;
            log_once(text.as_str());
            rows.iter().map(|row| T::from_row(row).map_err(classify)).collect()
        }
    }

    fn optional<T: for<'r> FromRow<'r, MySqlRow>>(
        self,
        conn: &mut Conn,
    ) -> impl Future<Output = Result<Option<T>>> + Send {
        async move { Ok(self.all(conn).await?.pop()) }
    }

    fn one<T: for<'r> FromRow<'r, MySqlRow>>(self, conn: &mut Conn) -> impl Future<Output = Result<T>> + Send {
        async move { self.optional(conn).await?.ok_or_else(|| Error::internal(sqlx::Error::RowNotFound)) }
    }

    /// The first column of each row.
    fn scalars<T>(self, conn: &mut Conn) -> impl Future<Output = Result<Vec<T>>> + Send
    where
        (T,): for<'r> FromRow<'r, MySqlRow>,
    {
        async move { Ok(self.all::<(T,)>(conn).await?.into_iter().map(|(value,)| value).collect()) }
    }

    fn scalar<T>(self, conn: &mut Conn) -> impl Future<Output = Result<T>> + Send
    where
        (T,): for<'r> FromRow<'r, MySqlRow>,
    {
        async move { Ok(self.one::<(T,)>(conn).await?.0) }
    }
}

impl Statement for Query<'_, MySql, MySqlArguments> {
    fn prepare(mut self) -> Result<Option<Prepared>> {
        let arguments = self.take_arguments().map_err(Error::internal)?.unwrap_or_default();
        Ok(Some(Prepared { text: self.sql(), arguments, is_worth_caching: true }))
    }
}

/// Repeats a `DELETE` or `UPDATE` that ends in a `LIMIT` until it matches nothing, so that it holds no lock for long.
pub async fn repeat_in_steps<S: Statement>(conn: &mut Conn, statement: impl Fn() -> S) -> Result<()> {
    loop {
        if statement().run(conn).await? == 0 {
            return Ok(());
        }
    }
}

/// The test run compares these lines with the source, and fails if any statement never ran.
pub(crate) fn log_once(text: &str) {
    static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !tracing::enabled!(target: "statement", tracing::Level::TRACE) {
        return;
    }
    if LOGGED.lock().expect("no panic under this lock").insert(text.to_owned()) {
        tracing::trace!(target: "statement", sql = text);
    }
}

//! What can go wrong, sorted by what the caller should do about it.

use order_fsm::{IllegalTransition, UnknownStatus};
use order_types::{Code, Refusal};
use sqlx::mysql::MySqlDatabaseError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// It is `Clone` because one fault answers every request of a batch.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A definite no, with no effect.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Another writer won the version. A transaction that ends so is run again.
    #[error("the {0} was changed by another request")]
    Conflict(&'static str),
    /// Another transaction inserted the same key. A transaction that ends so is run again.
    #[error("duplicate key")]
    Duplicate,
    /// A transaction that ends so is run again.
    #[error("deadlock")]
    Deadlock,
    /// A dependency is down or slow. The outcome is unknown, and trying again later may work.
    #[error("{0}")]
    Unavailable(String),
    /// A bug or corrupt data. Trying again will not help.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    /// Whether the fault lies with the moment and not with the request.
    pub fn is_transient(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::Internal(_))
    }

    pub(crate) fn is_lost_race(&self) -> bool {
        matches!(self, Self::Conflict(_) | Self::Duplicate | Self::Deadlock)
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error as Sqlx;
        let server = error.as_database_error().and_then(|error| error.try_downcast_ref::<MySqlDatabaseError>());
        let is_ours = match server.map(|server| (server.number(), server.code().unwrap_or_default())) {
            Some((1062, _)) => return Self::Duplicate,
            Some((1213, _)) => return Self::Deadlock,
            // Unknown column, syntax, too many parameters, failed CHECK, and the SQLSTATE classes for bad data.
            Some((number, state)) => {
                matches!(number, 1054 | 1064 | 1390 | 3819) || ["22", "23"].iter().any(|class| state.starts_with(class))
            }
            None => matches!(
                error,
                Sqlx::RowNotFound
                    | Sqlx::ColumnNotFound(_)
                    | Sqlx::ColumnDecode { .. }
                    | Sqlx::Decode(_)
                    | Sqlx::Encode(_)
            ),
        };
        if is_ours { Self::internal(error) } else { Self::Unavailable(format!("MySQL: {error}")) }
    }
}

impl From<IllegalTransition> for Error {
    fn from(illegal: IllegalTransition) -> Self {
        Code::IllegalTransition.because(illegal.to_string()).into()
    }
}

impl From<UnknownStatus> for Error {
    fn from(unknown: UnknownStatus) -> Self {
        Self::internal(unknown)
    }
}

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

/// MySQL's errors for a server that takes no writes, as a former primary does after a failover.
const READ_ONLY: &[u16] = &[1290, 1792, 1836];

/// MySQL's other errors that pass by themselves, or once an operator has seen to the server.
#[rustfmt::skip]
const OUTAGES: &[u16] = &[
    // Out of disk, memory, threads, connections, locks or prepared statements.
    1021, 1037, 1038, 1040, 1041, 1114, 1135, 1203, 1206, 1226, 1461, 1637,
    // A lock wait or a statement ran out of time, or was killed.
    1205, 1317, 3024, 3169, 3572,
    // The server is stopping or offline, or closed an idle connection. A proxy sends the client's codes.
    1053, 3032, 4031, 2002, 2003, 2006, 2013,
    // A migration changed the table meanwhile.
    1412, 1615,
    // The commit or its replication failed.
    1180, 1181, 1598, 3100, 3101, 3796, 3797, 3798,
];

fn server_error(error: &sqlx::Error) -> Option<&MySqlDatabaseError> {
    error.as_database_error()?.try_downcast_ref()
}

pub(crate) fn is_read_only(error: &sqlx::Error) -> bool {
    server_error(error).is_some_and(|server| READ_ONLY.contains(&server.number()))
}

/// Only known outages are outages. Anything else would be tried again for ever, and hold up the work behind it.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error as Sqlx;
        let is_outage = match server_error(&error) {
            Some(server) if server.number() == 1062 => return Self::Duplicate,
            Some(server) if server.number() == 1213 => return Self::Deadlock,
            Some(server) => {
                let is_connection_lost = server.code().is_some_and(|state| state.starts_with("08"));
                is_connection_lost || is_read_only(&error) || OUTAGES.contains(&server.number())
            }
            // A connection that breaks in the middle of a packet shows as a protocol error.
            None => matches!(error, Sqlx::Io(_) | Sqlx::Tls(_) | Sqlx::Protocol(_) | Sqlx::PoolTimedOut),
        };
        let cause = format!("MySQL: {error}");
        if is_outage { Self::Unavailable(cause) } else { Self::Internal(cause) }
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

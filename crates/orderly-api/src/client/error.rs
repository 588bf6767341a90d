//! Why a call gave no result.

use order_types::Code;

use crate::problem::Problem;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The gateway answered with a problem document, which holds the HTTP status.
    #[error("{} {}: {}", .0.status, .0.code.name(), .0.detail)]
    Refused(Problem),
    /// The request may have taken effect, unless the cause is a failed connection.
    #[error("the gateway did not answer")]
    NoAnswer(#[source] reqwest::Error),
    /// The body is not what the call answers with. It may be a proxy's error page.
    #[error("an answer with status {status} could not be read")]
    Unreadable {
        status: u16,
        #[source]
        cause: serde_json::Error,
    },
    /// Nothing was sent.
    #[error("an id that is empty, `.` or `..`, or has a control character, cannot be put in a path")]
    UnsafeId,
    /// Nothing was sent.
    #[error("the gateway's address is not an http or https URL")]
    BadBaseUrl,
}

impl ClientError {
    /// The gateway's code, if it refused.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Refused(problem) => Some(problem.code),
            _ => None,
        }
    }
}

/// The URL is left out, because a search puts personal data in it and errors get logged.
impl From<reqwest::Error> for ClientError {
    fn from(error: reqwest::Error) -> Self {
        Self::NoAnswer(error.without_url())
    }
}

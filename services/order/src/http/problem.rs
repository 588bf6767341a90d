//! Failures as RFC 9457 problem documents.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use order_store::Error;
use order_types::{Code, Refusal};
use orderly_api::problem::{self, status_of};

pub type Answer<T> = Result<Json<T>, Problem>;
pub type Created<T> = Result<(StatusCode, Json<T>), Problem>;

pub fn created<T>(resource: T) -> Created<T> {
    Ok((StatusCode::CREATED, Json(resource)))
}

/// A failure, as a handler returns it.
#[derive(Debug)]
pub struct Problem(Refusal);

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

/// Causes inside the shop are logged here, once, and kept from the caller.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::from(match error {
            Error::Refused(refusal) => {
                if refusal.code == Code::Unavailable {
                    log_turned_away(&refusal);
                }
                refusal
            }
            Error::Conflict(_) => Code::VersionConflict.because(error.to_string()),
            Error::Internal(_) => {
                tracing::error!(%error, "a request failed");
                Code::Internal.because("the request failed, and the shop's log says why")
            }
            Error::Unavailable(_) | Error::Duplicate | Error::Deadlock | Error::Locked => {
                tracing::warn!(%error, "a request could not be finished");
                Code::Unavailable
                    .because("a service that the request needs did not answer; repeat it, with the same key")
            }
        })
    }
}

/// Under overload there are thousands a second, so the same cause is logged once a second.
fn log_turned_away(refusal: &Refusal) {
    static LAST: Mutex<Option<(Instant, String)>> = Mutex::new(None);
    let mut last = LAST.lock().expect("no panic under this lock");
    if !last.as_ref().is_some_and(|(at, cause)| at.elapsed() < Duration::from_secs(1) && *cause == refusal.detail) {
        tracing::warn!(error = refusal.detail, "a request was turned away");
        *last = Some((Instant::now(), refusal.detail.clone()));
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let code = self.0.code;
        let mut response = (status_of(code), Json(problem::Problem::from(self.0))).into_response();
        let mut set = |name, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        set(header::CONTENT_TYPE, "application/problem+json");
        match code {
            Code::RateLimited | Code::Unavailable | Code::RequestInProgress => set(header::RETRY_AFTER, "1"),
            Code::Unauthenticated => set(header::WWW_AUTHENTICATE, "Bearer"),
            _ => None,
        };
        response
    }
}

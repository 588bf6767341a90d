//! Failures as RFC 9457 problem documents.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use order_store::Error;
use order_types::{Code, Facts, Refusal};
use serde::Serialize;

pub type Answer<T> = Result<Json<T>, Problem>;
pub type Created<T> = Result<(StatusCode, Json<T>), Problem>;

pub fn created<T>(resource: T) -> Created<T> {
    Ok((StatusCode::CREATED, Json(resource)))
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    code: Code,
    /// The cause, in English. Programs should go by `code`.
    detail: String,
    #[serde(flatten)]
    facts: Box<Facts>,
}

fn status_of(code: Code) -> StatusCode {
    use Code::*;
    match code {
        InvalidRequest | BadSignature => StatusCode::BAD_REQUEST,
        Unauthenticated => StatusCode::UNAUTHORIZED,
        Forbidden => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        IllegalTransition | VersionConflict | RequestInProgress | OutOfStock | PriceChanged | CouponUnavailable
        | InsufficientPoints | PurchaseLimit | RefundExceedsPaid | AlreadyExists => StatusCode::CONFLICT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        IdempotencyKeyReused | UnknownSku | Undeliverable => StatusCode::UNPROCESSABLE_ENTITY,
        RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

impl From<Refusal> for Problem {
    fn from(Refusal { code, detail, facts }: Refusal) -> Self {
        let status = status_of(code);
        Self {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail,
            facts,
        }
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
            Error::Unavailable(_) | Error::Duplicate | Error::Deadlock => {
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
        let code = self.code;
        let mut response = (status_of(code), Json(self)).into_response();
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

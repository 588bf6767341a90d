//! Saying no, with a stable code and the cause.

use serde::{Deserialize, Serialize};

/// The stable name of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    BadSignature,
    Unauthenticated,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    IllegalTransition,
    VersionConflict,
    RequestInProgress,
    OutOfStock,
    PriceChanged,
    CouponUnavailable,
    InsufficientPoints,
    PurchaseLimit,
    RefundExceedsPaid,
    AlreadyExists,
    TooLarge,
    IdempotencyKeyReused,
    UnknownSku,
    Undeliverable,
    RateLimited,
    Internal,
    Unavailable,
}

impl Code {
    pub fn because(self, detail: impl Into<String>) -> Refusal {
        Refusal { code: self, detail: detail.into() }
    }

    pub fn name(self) -> String {
        serde_plain::to_string(&self).expect("a unit variant is a plain string")
    }

    pub fn from_name(name: &str) -> Option<Self> {
        serde_plain::from_str(name).ok()
    }
}

/// A definite no: the request had no effect. The detail is fit to show to the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    pub code: Code,
    pub detail: String,
}

impl Refusal {
    pub fn invalid(detail: impl Into<String>) -> Self {
        Code::InvalidRequest.because(detail)
    }

    pub fn not_found(subject: &str, id: impl std::fmt::Display) -> Self {
        Code::NotFound.because(format!("no {subject} `{id}`"))
    }
}

//! The audit, operators' controls and the log of what staff did.

use std::collections::BTreeMap;

use order_types::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pauses {
    /// New orders get 503. Repeats of placed ones are still answered.
    pub placement: bool,
    /// Unpaid orders stay open past `pay_by`.
    pub timeouts: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ParkedMessage {
    pub id: String,
    pub queue: String,
    pub reason: String,
    /// The first 4,096 bytes, as text.
    pub body: String,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AuditReport {
    pub ok: bool,
    /// How many of each thing were checked. `in_flight` counts orders that inventory or invoicing has yet to catch up with.
    pub checked: BTreeMap<String, i64>,
    /// The first thousand.
    pub violations: Vec<Violation>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Violation {
    /// Which check failed.
    pub kind: String,
    /// The order, SKU, coupon, member or receipt.
    pub subject: String,
    pub expected: String,
    pub found: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
pub struct StaffAction {
    pub id: String,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub at: Timestamp,
}

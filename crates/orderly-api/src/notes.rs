//! Staff's notes on an order.

use order_types::{Label, NoteId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NoteRequest {
    pub text: Label,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Note {
    pub id: NoteId,
    #[schema(value_type = Label)]
    pub text: String,
    pub actor: String,
    pub created_at: Timestamp,
}

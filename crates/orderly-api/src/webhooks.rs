//! Webhook endpoints and their deliveries.

use order_fsm::delivery::DeliveryStatus;
use order_types::{Cursor, DeliveryId, Label, Limit, OrderSn, Timestamp, WebhookId};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookRequest {
    pub url: Label,
    /// Event types, or patterns like `order.*`; all if left out.
    pub events: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Webhook {
    pub id: WebhookId,
    #[schema(value_type = Label)]
    pub url: String,
    pub events: Vec<String>,
    pub created_at: Timestamp,
    pub rotated_at: Option<Timestamp>,
    /// Rises with each new secret.
    pub version: i64,
}

/// The secret is shown only here.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct WebhookSecret {
    pub id: WebhookId,
    pub secret: String,
}

/// Written by hand so that no log line can carry the secret.
impl std::fmt::Debug for WebhookSecret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WebhookSecret").field("id", &self.id).finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Delivery {
    pub id: DeliveryId,
    /// Sent as `webhook-id`, the same on every attempt.
    pub event_id: String,
    pub event_type: String,
    pub order_sn: OrderSn,
    pub status: DeliveryStatus,
    pub attempts: i64,
    /// The next attempt.
    pub due_at: Option<Timestamp>,
    /// The last attempt's HTTP status, or why there was none.
    pub last_outcome: Option<String>,
    pub last_at: Option<Timestamp>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DeliveryStatusFilter {
    pub status: Option<DeliveryStatus>,
    #[param(inline)]
    pub limit: Option<Limit>,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

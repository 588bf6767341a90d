//! Returns of goods.

use order_fsm::returns::ReturnStatus;
use order_types::{
    Count, Currency, Cursor, Limit, MemberId, Money, OrderSn, RefundId, ReturnId, Shipment, Text, Timestamp, Units,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::shipments::ShipmentView;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReturnRequest {
    #[schema(min_items = 1, max_items = 200)]
    pub lines: Vec<Units>,
    pub reason: Text,
    /// The order's.
    // Skipped when absent, so that it leaves the fingerprints of stored keys as they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_version: Option<Count>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Return)]
pub struct ReturnView {
    pub id: ReturnId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub status: ReturnStatus,
    pub lines: Vec<Units>,
    #[schema(value_type = Option<Text>)]
    pub reason: Option<String>,
    /// What the lines are worth; final once the return is received.
    pub refund_amount: Money,
    pub currency: Currency,
    pub refund_id: Option<RefundId>,
    #[schema(value_type = Option<Shipment>)]
    pub shipment: Option<ShipmentView>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ReturnChange {
    pub changed: bool,
    #[serde(rename = "return")]
    pub subject: ReturnView,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReturnStatusFilter {
    pub status: Option<ReturnStatus>,
    #[param(inline)]
    pub limit: Option<Limit>,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reception {
    /// Whether the units go back on sale.
    pub restock: bool,
    /// The order's, which the refund changes.
    pub expected_version: Option<Count>,
}

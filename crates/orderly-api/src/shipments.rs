//! Picking and shipping orders.

use order_types::{Address, Code, Count, Label, OrderSn, Seconds, Shipment, Sku, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShipRequest {
    pub carrier: Label,
    pub tracking_number: Label,
    /// Refuses with `version_conflict` if the order has changed since the label was printed.
    pub expected_version: Option<Count>,
    pub auto_confirm_after_seconds: Option<Seconds>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShipmentChange {
    pub carrier: Label,
    pub tracking_number: Label,
    pub expected_version: Option<Count>,
}

/// A shipment as it was stored, which may hold text that a new [`Shipment`] would refuse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShipmentView {
    pub carrier: String,
    pub tracking_number: String,
}

impl From<Shipment> for ShipmentView {
    fn from(shipment: Shipment) -> Self {
        Self { carrier: shipment.carrier.into(), tracking_number: shipment.tracking_number.into() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Pick {
    pub sn: OrderSn,
    /// Give it as `expected_version` when shipping, and a later change of address or lines is noticed.
    pub version: i64,
    pub paid_at: Option<Timestamp>,
    pub address: Option<Address>,
    #[schema(value_type = Option<Text>)]
    pub note: Option<String>,
    /// Without the units that have been refunded.
    pub lines: Vec<PickLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PickLine {
    pub sku: Sku,
    pub name: String,
    pub quantity: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Shipped {
    pub shipped: usize,
    pub refused: usize,
    pub items: Vec<ShippedRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ShippedRow {
    pub row: usize,
    pub sn: OrderSn,
    pub shipment: Shipment,
    /// False if the row was refused, or the order was already shipped just so.
    pub changed: bool,
    /// Set if the row was refused.
    pub code: Option<Code>,
    pub detail: Option<String>,
}

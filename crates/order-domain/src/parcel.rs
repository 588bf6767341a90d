//! Goods on their way to the buyer.

use order_types::{Shipment, ShipmentId, Timestamp};

use crate::LineUnits;

#[derive(Clone, Debug, PartialEq)]
pub struct Parcel {
    pub id: ShipmentId,
    pub lines: Vec<LineUnits>,
    /// Its carrier and number. Absent once the member has been erased.
    pub shipment: Option<Shipment>,
    pub shipped_at: Timestamp,
}

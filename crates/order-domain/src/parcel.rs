//! Goods on their way to the buyer.

use order_types::{LocationCode, Shipment, ShipmentId, Timestamp, UnitsByLocation};

use crate::LineUnits;

#[derive(Clone, Debug, PartialEq)]
pub struct Parcel {
    pub id: ShipmentId,
    /// The version of the order that it made.
    pub order_version: i64,
    pub lines: Vec<LineUnits>,
    /// Where the units of each of `lines` came from.
    pub sources: Vec<UnitsByLocation>,
    /// Its carrier and number. Absent for goods that were collected, and once the member has been erased.
    pub shipment: Option<Shipment>,
    /// The carriers and numbers that corrections have replaced.
    pub former_labels: Vec<Shipment>,
    pub shipped_at: Timestamp,
    /// Set if it turned out not to have left.
    pub voided_at: Option<Timestamp>,
}

impl Parcel {
    /// `None` if it was put together from several.
    pub fn location(&self) -> Option<&LocationCode> {
        let mut locations = self.sources.iter().flat_map(UnitsByLocation::locations);
        let first = locations.next()?;
        locations.all(|other| other == first).then_some(first)
    }

    pub fn has_label(&self, label: &Shipment) -> bool {
        self.shipment.as_ref().is_some_and(|own| own.is_same_parcel(label))
    }
}

//! Where an order goes, and its parcels.

use order_fsm::IllegalTransition;
use order_fsm::order::{OrderEvent, OrderStatus};
use order_places::CheckedAddress;
use order_types::{Code, Facts, Principal, Quantity, Refusal, Shipment, ShipmentId, Timestamp};

use crate::events::EventType;
use crate::{Decision, LineUnits, Order, Parcel, Ship, ShippingFees};

impl Order {
    pub fn can_change_address(&self) -> bool {
        matches!(self.status, OrderStatus::PendingPayment | OrderStatus::PendingShipment)
    }
}

pub fn change_address(
    decision: &mut Decision,
    address: &CheckedAddress,
    fees: Option<ShippingFees>,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    let order = &mut decision.order;
    if !order.can_change_address() {
        return Err(IllegalTransition::of(order.status, "change_address").into());
    }
    if let Some(fees) = fees.filter(|_| !principal.is_staff()) {
        check_fee_is_unchanged(order, fees)?;
    }
    order.address = Some(address.address().clone());
    decision.edit("change_address", EventType::OrderAddressChanged, now);
    Ok(())
}

/// The amount to pay is fixed, so a buyer cannot move an order to where shipping costs more or less. Staff can.
fn check_fee_is_unchanged(order: &Order, fees: ShippingFees) -> Result<(), Refusal> {
    let fee = fees.to_new_address;
    let included = order.amounts.shipping;
    // If the table has changed since the order was placed, the move itself may make no difference.
    if fee == included || Some(fee) == fees.to_old_address {
        return Ok(());
    }
    let detail = format!("shipping to the new address costs {fee}, and the order includes {included}");
    let facts = Facts { shipping: Some(fee), currency: Some(order.currency.clone()), ..Facts::default() };
    Err(Code::PriceChanged.because(detail).with(facts))
}

pub fn ship(decision: &mut Decision, ship: Ship, now: Timestamp) -> Result<(), Refusal> {
    let order = &mut decision.order;
    let mut lines = Vec::new();
    for (line, counts) in order.counted_lines() {
        if counts.to_ship() > 0 {
            let quantity = Quantity::try_from(counts.to_ship())?;
            lines.push(LineUnits { line_id: line.id, sku: line.sku.clone(), quantity });
        }
    }
    order.parcels.push(Parcel { id: ShipmentId::generate(), lines, shipment: Some(ship.shipment), shipped_at: now });
    order.due_at = Some(now + ship.confirm_within);
    Ok(decision.fire(OrderEvent::Ship, now)?)
}

pub fn change_shipment(decision: &mut Decision, shipment: Shipment, now: Timestamp) -> Result<(), Refusal> {
    let status = decision.order.status;
    let has_left = matches!(status, OrderStatus::Shipped | OrderStatus::Completed);
    let latest = decision.order.parcels.last_mut().filter(|_| has_left);
    latest.ok_or(IllegalTransition::of(status, "change_shipment"))?.shipment = Some(shipment);
    decision.edit("change_shipment", EventType::OrderShipmentChanged, now);
    Ok(())
}

pub fn has_parcel(order: &Order, shipment: &Shipment) -> bool {
    order.parcels.iter().filter_map(|parcel| parcel.shipment.as_ref()).any(|sent| sent.is_same_parcel(shipment))
}

/// Shipping again is a repeat only with the same parcel.
pub fn check_same_parcel(order: &Order, asked: &Shipment) -> Result<(), Refusal> {
    let Some(Shipment { carrier, tracking_number }) = order.shipment() else { return Ok(()) };
    if has_parcel(order, asked) {
        return Ok(());
    }
    Err(Code::IllegalTransition.because(format!("the order was already shipped by {carrier} as {tracking_number}")))
}

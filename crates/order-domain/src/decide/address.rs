//! Where an order goes.

use order_fsm::IllegalTransition;
use order_fsm::order::OrderStatus;
use order_places::CheckedAddress;
use order_types::{Code, Facts, Principal, Refusal, Timestamp};

use crate::events::EventType;
use crate::{Decision, Order, ShippingFees};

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
    if order.has_parcels() && !principal.is_staff() {
        return Err(Code::IllegalTransition.because("a parcel has left, so only the shop can change the address now"));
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

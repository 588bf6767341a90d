//! Where an order goes.

use order_fsm::IllegalTransition;
use order_fsm::order::OrderStatus;
use order_places::CheckedAddress;
use order_pricing::ApplicableRates;
use order_types::{Code, Facts, Principal, Refusal, Timestamp};

use crate::events::EventType;
use crate::{Decision, Order, ShippingFees, TaxRatesToday};

impl Order {
    pub fn can_change_address(&self) -> bool {
        matches!(self.status, OrderStatus::PendingPayment | OrderStatus::PendingShipment)
    }
}

pub fn change_address(
    decision: &mut Decision,
    address: &CheckedAddress,
    fees: Option<ShippingFees>,
    tax_rates: Option<&TaxRatesToday>,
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
    if let Some(rates) = tax_rates.filter(|_| !principal.is_staff()) {
        check_tax_is_unchanged(order, rates)?;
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

/// As with the fee, the move is allowed if it makes no difference under today's table.
fn check_tax_is_unchanged(order: &Order, rates: &TaxRatesToday) -> Result<(), Refusal> {
    if rates.at_old_address.as_ref() == Some(&rates.at_new_address) || was_charged(order, &rates.at_new_address) {
        return Ok(());
    }
    Err(Code::PriceChanged.because("other taxes apply there than those that the order includes").in_field("address"))
}

fn was_charged(order: &Order, rates: &ApplicableRates) -> bool {
    let lines_agree = order.lines.iter().all(|line| line.charge().rates().eq(rates.of(&line.tax_class)));
    let shipping_agrees = match &rates.shipping {
        Some(own) => order.charges()[order.lines.len()..].iter().all(|part| part.rates().eq(own)),
        None => true,
    };
    order.taxation.country == rates.country && lines_agree && shipping_agrees
}

//! Changing an address, which first needs today's shipping fees and tax rates from inventory.

use order_domain::{Action, Command, Order, ShippingFees, TaxRatesToday};
use order_places::{CheckedAddress, Destination};
use order_pricing::ApplicableRates;
use order_store::{Error, Result};
use order_types::{Actor, Money, OrderSn, Refusal, ShippingMethod};
use orderly_api::orders::AddressChange;
use orderly_proto::inventory::ShippingQuery;
use orderly_proto::tax::TaxQuery;

use crate::app::App;

pub async fn change(app: &App, sn: OrderSn, request: &AddressChange, actor: Actor) -> Result<Order> {
    let address = CheckedAddress::new(&request.address())?;
    let order = app.orders.read(sn.clone(), &actor.principal).await?;
    Refusal::check_version("order", order.version, request.expected_version)?;
    let fees = read_fees(app, &order, address.destination(), &actor).await?;
    let tax_rates = read_tax_rates(app, &order, address.destination(), &actor).await?.map(Box::new);
    let action = Action::ChangeAddress { address, fees, tax_rates };
    let command = Command { action, expected_version: request.expected_version };
    Ok(app.commands.run(sn, command, actor).await?.order)
}

/// It is a refusal if the shop does not deliver to the new address.
async fn read_fees(app: &App, order: &Order, new: Destination, actor: &Actor) -> Result<Option<ShippingFees>> {
    let old = order.address.as_ref().and_then(Destination::of);
    let is_delivered = order.shipping_method.is_some() && order.pickup_at.is_none();
    let stays_in_region = old.as_ref().is_some_and(|old| old.country == new.country && old.region == new.region);
    if !order.can_change_address() || !is_delivered || stays_in_region {
        return Ok(None);
    }
    let to_new_address = fee_to(app, order, new, actor).await?;
    let Some(old) = old else { return Ok(Some(ShippingFees { to_new_address, to_old_address: None })) };
    let to_old_address = unless_refused(fee_to(app, order, old, actor).await)?;
    Ok(Some(ShippingFees { to_new_address, to_old_address }))
}

async fn fee_to(app: &App, order: &Order, destination: Destination, actor: &Actor) -> Result<Money> {
    let goods = order.amounts.subtotal.minus(order.amounts.discount())?;
    let method = order.shipping_method.clone().unwrap_or_else(ShippingMethod::standard);
    let query = ShippingQuery {
        destination,
        goods,
        grams: order.grams,
        method,
        currency: order.currency.clone(),
        coupon: order.coupon.clone(),
        shop_currency: app.rules.currency.clone(),
    };
    Ok(app.inventory.price_shipping(&query, actor).await?.fee)
}

/// Staff may make any move, and it changes no tax. Nor does a move of an order whose amounts no rate has touched.
async fn read_tax_rates(app: &App, order: &Order, new: Destination, actor: &Actor) -> Result<Option<TaxRatesToday>> {
    let billed_at = || Destination::check_postal(order.billing.address.as_ref()?).ok();
    let old = order.address.as_ref().map_or_else(billed_at, Destination::of);
    let is_free_of_rates = order.taxation.is_exempt && !order.taxation.is_restated;
    let has_no_bearing = actor.principal.is_staff() || is_free_of_rates || order.amounts.payable.is_zero();
    if has_no_bearing || !order.can_change_address() || old.as_ref() == Some(&new) {
        return Ok(None);
    }
    let at_new_address = rates_at(app, order, new, actor).await?;
    let at_old_address = match old {
        Some(old) => unless_refused(rates_at(app, order, old, actor).await)?,
        None => None,
    };
    Ok(Some(TaxRatesToday { at_new_address, at_old_address }))
}

async fn rates_at(app: &App, order: &Order, destination: Destination, actor: &Actor) -> Result<ApplicableRates> {
    let query = TaxQuery {
        destination,
        is_pickup: order.pickup_at.is_some(),
        classes: order.lines.iter().map(|line| line.tax_class.clone()).collect(),
        shop_currency: app.rules.currency.clone(),
    };
    Ok(app.inventory.find_tax_rates(&query, actor).await?.rates)
}

fn unless_refused<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(Error::Refused(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

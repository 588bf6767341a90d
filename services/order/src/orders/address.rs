//! Changing an address, which first needs today's shipping fees from inventory.

use order_domain::{Action, Command, Order, ShippingFees};
use order_places::{CheckedAddress, Destination};
use order_store::{Error, Result};
use order_types::{Actor, Money, OrderSn, Refusal, ShippingMethod};
use orderly_api::orders::AddressChange;
use orderly_proto::inventory::ShippingQuery;

use crate::app::App;

pub async fn change(app: &App, sn: OrderSn, request: &AddressChange, actor: Actor) -> Result<Order> {
    let address = CheckedAddress::new(&request.address())?;
    let order = app.orders.read(sn.clone(), &actor.principal).await?;
    Refusal::check_version("order", order.version, request.expected_version)?;
    let fees = read_fees(app, &order, address.destination(), &actor).await?;
    let command =
        Command { action: Action::ChangeAddress { address, fees }, expected_version: request.expected_version };
    Ok(app.commands.run(sn, command, actor).await?.order)
}

/// It is a refusal if the shop does not deliver to the new address.
async fn read_fees(app: &App, order: &Order, new: Destination, actor: &Actor) -> Result<Option<ShippingFees>> {
    let old = order.address.as_ref().and_then(Destination::of);
    let is_delivered = order.shipping_method.is_some() && order.pickup_at.is_none();
    if !order.can_change_address() || !is_delivered || old.as_ref() == Some(&new) {
        return Ok(None);
    }
    let to_new_address = fee_to(app, order, new, actor).await?;
    let Some(old) = old else { return Ok(Some(ShippingFees { to_new_address, to_old_address: None })) };
    let to_old_address = match fee_to(app, order, old, actor).await {
        Err(Error::Refused(_)) => None,
        fee => Some(fee?),
    };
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

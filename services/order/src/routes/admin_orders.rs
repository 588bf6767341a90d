//! Staff's work on orders.

use order_store::orders::Step;

use super::prelude::*;
use crate::transitions::{self, Command};
use crate::views::{History, OrderChange, OrderFilter, OrderView};

router![search_orders, inspect_order, inspect_history, ship_order, correct_shipment, cancel_any_order, correct_address];

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ShipRequest {
    carrier: Label,
    tracking_number: Label,
    /// Refuses with `version_conflict` if the order has changed since the label was printed.
    expected_version: Option<Count>,
    auto_confirm_after_seconds: Option<Seconds>,
}

/// Search orders
#[utoipa::path(get, path = "/v1/admin/orders", tag = "Admin: orders", params(OrderFilter),
    responses((status = 200, body = Page<OrderView>)))]
async fn search_orders(app: State<App>, _: Staff, Query(filter): Query<OrderFilter>) -> Answer<Page<OrderView>> {
    Ok(Json(views::search(&mut app.db.conn().await?, &filter).await?))
}

/// Read an order
#[utoipa::path(get, path = "/v1/admin/orders/{sn}", tag = "Admin: orders", responses((status = 200, body = OrderView)))]
async fn inspect_order(app: State<App>, _: Staff, Id(sn): Id<OrderSn>) -> Answer<OrderView> {
    Ok(Json(views::order(&mut app.db.conn().await?, &sn, None).await?))
}

/// Read an order's history
#[utoipa::path(get, path = "/v1/admin/orders/{sn}/history", tag = "Admin: orders", responses((status = 200, body = History)))]
async fn inspect_history(app: State<App>, _: Staff, Id(sn): Id<OrderSn>) -> Answer<History> {
    Ok(Json(views::history(&mut app.db.conn().await?, &sn, None).await?))
}

/// Ship a paid order
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/ship", tag = "Admin: orders", request_body = ShipRequest,
    responses((status = 200, body = OrderChange)))]
async fn ship_order(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Body(request): Body<ShipRequest>,
) -> Answer<OrderChange> {
    let ShipRequest { carrier, tracking_number, expected_version, auto_confirm_after_seconds } = request;
    let confirm_within = auto_confirm_after_seconds.unwrap_or(app.rules.auto_confirm_seconds).into();
    let step = Step::Ship { shipment: Shipment { carrier, tracking_number }, confirm_within };
    let command =
        Command { expected_version: expected_version.map(Count::get), ..Command::new(&sn, None, step, staff.cause()) };
    Ok(Json(command.run(&app).await?))
}

/// Correct a shipped order's carrier and tracking number
#[utoipa::path(put, path = "/v1/admin/orders/{sn}/shipment", tag = "Admin: orders", request_body = Shipment,
    responses((status = 200, body = OrderView)))]
async fn correct_shipment(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Body(shipment): Body<Shipment>,
) -> Answer<OrderView> {
    Ok(Json(Command::new(&sn, None, Step::ChangeShipment(shipment), staff.cause()).run(&app).await?.order))
}

/// Cancel an unpaid order
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/cancel", tag = "Admin: orders", responses((status = 200, body = OrderChange)))]
async fn cancel_any_order(app: State<App>, staff: Staff, Id(sn): Id<OrderSn>) -> Answer<OrderChange> {
    Ok(Json(Command::new(&sn, None, Step::Cancel, staff.cause()).run(&app).await?))
}

/// Change an order's address, until it ships
#[utoipa::path(put, path = "/v1/admin/orders/{sn}/address", tag = "Admin: orders", request_body = Address,
    responses((status = 200, body = OrderView)))]
async fn correct_address(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Body(address): Body<Address>,
) -> Answer<OrderView> {
    Ok(Json(transitions::change_address(&app, &sn, None, address, staff.cause()).await?))
}

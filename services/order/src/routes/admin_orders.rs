//! Staff's work on orders.

use order_store::orders::Step;

use super::prelude::*;
use crate::transitions::Command;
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ShipmentChange {
    carrier: Label,
    tracking_number: Label,
    expected_version: Option<Count>,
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
    Ok(Json(Command::by_staff(&staff, &sn, expected_version).run(&app, step).await?))
}

/// Correct a shipped order's carrier and tracking number
#[utoipa::path(put, path = "/v1/admin/orders/{sn}/shipment", tag = "Admin: orders", request_body = ShipmentChange,
    responses((status = 200, body = OrderView)))]
async fn correct_shipment(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Body(request): Body<ShipmentChange>,
) -> Answer<OrderView> {
    let ShipmentChange { carrier, tracking_number, expected_version } = request;
    let step = Step::ChangeShipment(Shipment { carrier, tracking_number });
    Ok(Json(Command::by_staff(&staff, &sn, expected_version).run(&app, step).await?.order))
}

/// Cancel an unpaid order
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/cancel", tag = "Admin: orders", request_body = Option<Precondition>,
    responses((status = 200, body = OrderChange)))]
async fn cancel_any_order(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    OptionalBody(body): OptionalBody<Precondition>,
) -> Answer<OrderChange> {
    Ok(Json(Command::by_staff(&staff, &sn, body.expected_version).run(&app, Step::Cancel).await?))
}

/// Change an order's address, until it ships
#[utoipa::path(put, path = "/v1/admin/orders/{sn}/address", tag = "Admin: orders", request_body = AddressChange,
    responses((status = 200, body = OrderView)))]
async fn correct_address(
    app: State<App>,
    staff: Staff,
    Id(sn): Id<OrderSn>,
    Body(body): Body<AddressChange>,
) -> Answer<OrderView> {
    Ok(Json(Command::by_staff(&staff, &sn, body.expected_version).change_address(&app, &body.address()).await?))
}

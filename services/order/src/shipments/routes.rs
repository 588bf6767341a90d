//! The warehouse's work on orders.

use order_domain::{Action, Command, Order, Ship};
use orderly_api::files::ImportOptions;
use orderly_api::orders::{OrderChange, OrderView};
use orderly_api::shipments::{Pick, PickLine, ShipRequest, ShipmentChange, Shipped};
use orders_db::search;

use super::import;
use crate::csv::Upload;
use crate::http::prelude::*;
use crate::orders::views;

router![pick_list, ship_order, correct_shipment, import_shipments];

/// List what is to be packed, oldest payment first
#[utoipa::path(get, path = "/v1/admin/pick-list", tag = "Admin: orders", params(Paging), responses((status = 200, body = Page<Pick>)))]
async fn pick_list(app: State<App>, _: Staff, Query(paging): Query<Paging>) -> Answer<Page<Pick>> {
    Ok(Json(app.db.read(|tx| search::to_ship(tx, &paging).boxed()).await?.map(pick)))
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
    let action = Action::Ship(Ship { shipment: Shipment { carrier, tracking_number }, confirm_within });
    Ok(Json(views::change(app.commands.run(sn, Command { action, expected_version }, staff.actor()).await?)))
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
    let action = Action::ChangeShipment(Shipment { carrier, tracking_number });
    Ok(Json(views::order(app.commands.run(sn, Command { action, expected_version }, staff.actor()).await?.order)))
}

/// Ship orders from a CSV file
///
/// The columns are `sn,carrier,tracking_number` and, if wanted, `expected_version`. Each row has its own result.
#[utoipa::path(post, path = "/v1/admin/imports/shipments", tag = "Admin: files", params(ImportOptions),
    request_body(content = inline(Raw), content_type = "application/octet-stream", description = "A CSV file"), responses((status = 200, body = Shipped)))]
async fn import_shipments(app: State<App>, staff: Staff, upload: Upload) -> Answer<Shipped> {
    let is_dry_run = upload.options.dry_run.unwrap_or(false);
    let rows = upload.parse(import::read).await?;
    Ok(Json(import::ship(&app, rows, is_dry_run, &staff.actor()).await?))
}

fn pick(order: Order) -> Pick {
    let mut lines = Vec::new();
    for (line, counts) in order.counted_lines() {
        if counts.to_ship() > 0 {
            lines.push(PickLine { sku: line.sku.clone(), name: line.name.clone(), quantity: counts.to_ship() });
        }
    }
    let Order { sn, version, paid_at, address, note, .. } = order;
    Pick { sn, version, paid_at, address, note: note.map(String::from), lines }
}

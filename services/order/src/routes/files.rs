//! Imports and exports.

use axum::response::Response;
use order_store::Error;
use orderly_proto::catalogue::Imported;

use super::prelude::*;
use crate::files::shipments::{self, Shipped};
use crate::files::transactions::{self, Period};
use crate::files::{ImportOptions, Upload, orders, skus};
use crate::views::OrderFilter;

router![import_skus, import_shipments, export_orders, export_transactions];

/// A large file takes long enough to hold up other requests on this thread.
async fn parse<T: Send + 'static>(read: impl FnOnce() -> Result<T, Refusal> + Send + 'static) -> Result<T, Error> {
    Ok(tokio::task::spawn_blocking(read).await.map_err(Error::internal)??)
}

/// Create and reprice SKUs from a CSV file
///
/// The columns are `sku,name,price,stock`. Stock counts for new SKUs only. A bad row refuses the whole file.
/// `warnings` says where the import did less than the file asked.
#[utoipa::path(post, path = "/v1/admin/imports/skus", tag = "Admin: files", params(ImportOptions),
    request_body(content = inline(Raw), content_type = "application/octet-stream", description = "A CSV file"), responses((status = 200, body = Imported)))]
async fn import_skus(app: State<App>, staff: Staff, upload: Upload) -> Answer<Imported> {
    let currency = app.rules.currency.clone();
    let file = parse(move || skus::read(&upload, &currency)).await?;
    let mut imported = app.inventory.import_skus(&file.import, &staff.cause()).await?;
    imported.warnings.splice(..0, file.warnings);
    Ok(Json(imported))
}

/// Ship orders from a CSV file
///
/// The columns are `sn,carrier,tracking_number` and, if wanted, `expected_version`. Each row has its own result.
#[utoipa::path(post, path = "/v1/admin/imports/shipments", tag = "Admin: files", params(ImportOptions),
    request_body(content = inline(Raw), content_type = "application/octet-stream", description = "A CSV file"), responses((status = 200, body = Shipped)))]
async fn import_shipments(app: State<App>, staff: Staff, upload: Upload) -> Answer<Shipped> {
    let is_dry_run = upload.options.dry_run.unwrap_or(false);
    let parcels = parse(move || shipments::read(&upload)).await?;
    Ok(Json(shipments::ship(&app, parcels, is_dry_run, &staff.cause()).await?))
}

/// Export orders, a row for each line
#[utoipa::path(get, path = "/v1/admin/exports/orders", tag = "Admin: files", params(OrderFilter),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_orders(app: State<App>, _: Staff, Query(filter): Query<OrderFilter>) -> Result<Response, Problem> {
    Ok(orders::export(app.db.clone(), filter).await?)
}

/// Export receipts and refunds, by the time the money moved
#[utoipa::path(get, path = "/v1/admin/exports/transactions", tag = "Admin: files", params(Period),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_transactions(app: State<App>, _: Staff, Query(period): Query<Period>) -> Result<Response, Problem> {
    Ok(transactions::export(app.db.clone(), period).await?)
}

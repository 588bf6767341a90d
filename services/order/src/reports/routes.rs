//! What finance and the owner read.

use axum::response::Response;
use orderly_api::orders::OrderFilter;
use orderly_api::reports::{Days, Period, Summary};

use super::{orders_export, transactions_export};
use crate::http::prelude::*;

router![summary, export_orders, export_transactions];

/// Sum up a range of days, and count what needs attention
#[utoipa::path(get, path = "/v1/admin/summary", tag = "Admin: finance", params(Days), responses((status = 200, body = Summary)))]
async fn summary(app: State<App>, _: Staff, Query(range): Query<Days>) -> Answer<Summary> {
    Ok(Json(super::summary::read(&mut app.db.conn().await?, &app.rules, range).await?))
}

/// Export orders, a row for each line
#[utoipa::path(get, path = "/v1/admin/exports/orders", tag = "Admin: files", params(OrderFilter),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_orders(app: State<App>, _: Staff, Query(filter): Query<OrderFilter>) -> Result<Response, Problem> {
    Ok(orders_export::export(app.db.clone(), filter).await?)
}

/// Export receipts and refunds, by the time the money moved
#[utoipa::path(get, path = "/v1/admin/exports/transactions", tag = "Admin: files", params(Period),
    responses((status = 200, body = String, content_type = "text/csv")))]
async fn export_transactions(app: State<App>, _: Staff, Query(period): Query<Period>) -> Result<Response, Problem> {
    Ok(transactions_export::export(app.db.clone(), period).await?)
}

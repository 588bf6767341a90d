//! The audit, and operators' controls.

use axum::http::StatusCode;

use super::prelude::*;
use crate::audit::{self, AuditReport};
use crate::jobs::parked::{self, ParkedMessage};
use crate::pauses::{self, Pauses};

router![health, run_audit, resettle_order, get_pauses, put_pauses, list_parked, replay_parked, discard_parked];

/// Check that the gateway is running
#[utoipa::path(get, path = "/healthz", tag = "Operations", security(()), responses((status = 200, body = String)))]
async fn health() -> &'static str {
    "ok\n"
}

/// Check the books against the promises
#[utoipa::path(get, path = "/v1/admin/audit", tag = "Operations", responses((status = 200, body = AuditReport)))]
async fn run_audit(app: State<App>, _: Staff) -> Answer<AuditReport> {
    let _turn = app.audit_turn.lock().await;
    Ok(Json(audit::run(&app.db, &app.inventory).await?))
}

/// Apply any effect of one order that inventory lacks
#[utoipa::path(post, path = "/v1/admin/orders/{sn}/resettle", tag = "Operations",
    responses((status = 204, description = "Inventory is up to date with the order")))]
async fn resettle_order(app: State<App>, staff: Staff, Id(sn): Id<OrderSn>, _: NoBody) -> Result<StatusCode, Problem> {
    let cause = staff.cause();
    app.settle(&sn, &cause).await?;
    app.db.transact(|tx| tx.note_action(&cause, "resettle", sn.as_str()).boxed()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read what is paused
#[utoipa::path(get, path = "/v1/admin/pauses", tag = "Operations", responses((status = 200, body = Pauses)))]
async fn get_pauses(app: State<App>, _: Staff) -> Answer<Pauses> {
    Ok(Json(pauses::read(&mut app.db.conn().await?).await?))
}

/// Pause or resume placement and timeouts
#[utoipa::path(put, path = "/v1/admin/pauses", tag = "Operations", request_body = Pauses, responses((status = 200, body = Pauses)))]
async fn put_pauses(app: State<App>, staff: Staff, Body(wanted): Body<Pauses>) -> Answer<Pauses> {
    let cause = staff.cause();
    app.db.transact(|tx| pauses::write(tx, wanted, &cause).boxed()).await?;
    Ok(Json(wanted))
}

/// List messages that no consumer could understand
#[utoipa::path(get, path = "/v1/admin/parked-messages", tag = "Operations", params(Paging),
    responses((status = 200, body = Page<ParkedMessage>)))]
async fn list_parked(app: State<App>, _: Staff, Query(paging): Query<Paging>) -> Answer<Page<ParkedMessage>> {
    Ok(Json(parked::list(&mut app.db.conn().await?, &paging).await?))
}

/// Send a parked message back to its queue
#[utoipa::path(post, path = "/v1/admin/parked-messages/{id}/replay", tag = "Operations",
    responses((status = 204, description = "Sent; it is parked again if it still fails")))]
async fn replay_parked(app: State<App>, staff: Staff, Id(id): Id<Label>, _: NoBody) -> Result<StatusCode, Problem> {
    parked::replay(&app, id.as_str(), &staff.cause()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Discard a parked message
#[utoipa::path(delete, path = "/v1/admin/parked-messages/{id}", tag = "Operations", responses((status = 204, description = "Discarded")))]
async fn discard_parked(app: State<App>, staff: Staff, Id(id): Id<Label>, _: NoBody) -> Result<StatusCode, Problem> {
    let cause = staff.cause();
    app.db.transact(|tx| parked::remove(tx, id.as_str(), "discard_message", &cause).boxed()).await?;
    Ok(StatusCode::NO_CONTENT)
}

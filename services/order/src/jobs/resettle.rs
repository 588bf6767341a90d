//! Makes sure that inventory has heard of every change, whatever became of its event.
//!
//! The winner of a change leaves a row in `unsettled`. This pass sends the order as it now stands, which says
//! everything that inventory needs, and deletes the row once inventory has answered.

use futures::FutureExt;
use order_store::batch::BATCH_MAX;
use order_store::orders::{self, Hold};
use order_store::{Cause, Result, Tx, sql};
use order_types::{MemberId, OrderSn};
use orderly_proto::inventory::Report;
use orderly_runtime::Pace;

use crate::app::App;
use crate::settlement;

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    order_sn: OrderSn,
    member_id: MemberId,
}

pub async fn round(app: App) -> Result<Pace> {
    let old = "SELECT id, order_sn, member_id FROM unsettled FORCE INDEX (by_turn) \
               WHERE queued_at <= UTC_TIMESTAMP(3) - INTERVAL ? SECOND ORDER BY queued_at LIMIT ?";
    let old = sql(old).bind(app.rules.resettle_seconds.get()).bind(BATCH_MAX as u64);
    let rows: Vec<Row> = old.all(&mut app.db.conn().await?).await?;
    if rows.is_empty() {
        return Ok(Pace::Rest);
    }
    let read = app.db.transact_each(&rows, |tx, rows| reports(tx, rows).boxed()).await;
    let reports = read.iter().flatten().cloned().collect();
    let mut answers = settlement::send(&app.inventory, reports, &Cause::system()).await?.into_iter();

    let (mut settled, mut faulty, mut outage) = (Vec::new(), Vec::new(), None);
    for (row, report) in rows.iter().zip(read) {
        match report.and_then(|_| answers.next().expect("an answer for each report")) {
            Ok(()) => settled.push(row.id),
            Err(error) if error.is_transient() => outage = Some(error),
            Err(error) => {
                tracing::error!(order_sn = row.order_sn.as_str(), %error, "inventory cannot settle an order");
                faulty.push(row.id);
            }
        }
    }
    let mut conn = app.db.conn().await?;
    sql("DELETE FROM unsettled WHERE id IN (?)").list(settled).run(&mut conn).await?;
    let later = sql("UPDATE unsettled SET queued_at = UTC_TIMESTAMP(3) + INTERVAL 1 MINUTE WHERE id IN (?)");
    later.list(faulty).run(&mut conn).await?;
    outage.map_or(Ok(Pace::again_if(rows.len() == BATCH_MAX)), Err)
}

async fn reports(tx: &mut Tx, rows: &[Row]) -> Result<Vec<Result<Report>>> {
    let orders = orders::load_all(tx, &rows.iter().map(|row| &row.order_sn).collect::<Vec<_>>(), Hold::No).await?;
    let report = |row: &Row| match orders.get(&row.order_sn) {
        Some(order) => settlement::report(order.clone()),
        None => Report::never_placed(row.order_sn.clone(), row.member_id.clone()),
    };
    Ok(rows.iter().map(report).map(Ok).collect())
}

//! Gauges of work that is waiting. Every replica reports the same figures.

use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_store::{Result, sql};
use orderly_runtime::Pace;

use crate::app::App;
use crate::pauses::{self, Pauses};

pub async fn measure(app: App) -> Result<Pace> {
    let age = |table| {
        let oldest = sql("SELECT TIMESTAMPDIFF(SECOND, created_at, UTC_TIMESTAMP()) FROM ").push(table);
        oldest.push(" ORDER BY id LIMIT 1")
    };
    let refunds = |status: RefundStatus| sql("SELECT COUNT(*) FROM refunds WHERE status = ?").bind(status.code());
    let gauges = [
        ("orderly_outbox_age_seconds", age("outbox")),
        ("orderly_unsettled_age_seconds", age("unsettled")),
        (
            "orderly_overdue_deadlines",
            sql("SELECT COUNT(*) FROM orders WHERE due_at < UTC_TIMESTAMP() - INTERVAL 10 SECOND"),
        ),
        ("orderly_failed_refunds", refunds(RefundStatus::Failed)),
        (
            "orderly_stuck_refunds",
            refunds(RefundStatus::Pending).push(" AND created_at < UTC_TIMESTAMP() - INTERVAL 1 HOUR"),
        ),
        ("orderly_overpaid_refunds", sql("SELECT COUNT(*) FROM refunds WHERE needs_review = TRUE")),
        ("orderly_parked_messages", sql("SELECT COUNT(*) FROM parked_messages")),
        ("orderly_audit_violations", sql("SELECT violations FROM last_audit")),
        (
            "orderly_audit_age_seconds",
            sql("SELECT TIMESTAMPDIFF(SECOND, finished_at, UTC_TIMESTAMP()) FROM last_audit"),
        ),
    ];
    let mut conn = app.db.conn().await?;
    for (name, query) in gauges {
        metrics::gauge!(name).set(query.scalars::<i64>(&mut conn).await?.pop().unwrap_or(0).max(0) as f64);
    }
    let Pauses { placement, timeouts } = pauses::read(&mut conn).await?;
    for (work, is_paused) in [("placement", placement), ("timeouts", timeouts)] {
        metrics::gauge!("orderly_pauses", "work" => work).set(u8::from(is_paused));
    }
    Ok(Pace::Rest)
}

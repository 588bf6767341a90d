//! Holding invoicing back while orders are paid, and timing how fast it then catches up.

use std::time::Duration;

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use orderly_stack::wait_for;

use crate::bench::Bench;
use crate::event_log;

/// Takes the lease of the log's reader, as another replica would. The shop must be idle, or it would take it back.
pub async fn hold_back(bench: &Bench) -> anyhow::Result<()> {
    bench.drained().await?;
    let lease = "UPDATE event_readers SET leased_by = 0, leased_until = UTC_TIMESTAMP(3) + INTERVAL 1 HOUR \
                 WHERE name = 'invoices'";
    sqlx::query(lease).execute(&bench.orders).await?;
    Ok(())
}

/// Lets invoicing go on once the other readers have caught up, and returns when each of the `due` invoices was issued.
pub async fn catch_up(bench: &Bench, due: usize) -> anyhow::Result<Vec<DateTime<Utc>>> {
    wait_for(Duration::from_secs(300), || async {
        let mut mysql = bench.orders.acquire().await?;
        event_log::ensure_all_read(&mut mysql).await
    })
    .await?;
    let query = "SELECT COUNT(*) FROM invoices WHERE kind = 'invoice'";
    let earlier: i64 = sqlx::query_scalar(query).fetch_one(&bench.orders).await?;

    let release = "UPDATE event_readers SET leased_until = UTC_TIMESTAMP(3) WHERE name = 'invoices'";
    sqlx::query(release).execute(&bench.orders).await?;
    bench.drained().await?;

    let query = "SELECT issued_at FROM invoices WHERE kind = 'invoice' AND serial > ? ORDER BY serial";
    let times: Vec<DateTime<Utc>> = sqlx::query_scalar(query).bind(earlier).fetch_all(&bench.orders).await?;
    ensure!(times.len() == due, "{} invoices were issued for {due} orders", times.len());
    Ok(times)
}

/// Invoices a second. Each bears the time at which its transaction began, so those of the last one are left out.
pub fn rate(times: &[DateTime<Utc>]) -> anyhow::Result<f64> {
    let first = *times.first().context("no invoice was issued")?;
    let last = times[times.len() - 1];
    ensure!(last > first, "the invoices were issued all at once, and cannot be timed");
    let issued = times.iter().filter(|&&time| time < last).count();
    Ok(issued as f64 / (last - first).to_std()?.as_secs_f64())
}

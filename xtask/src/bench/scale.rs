//! Whether a large history slows the daily work. The history is made of real placements.

use std::time::{Duration, Instant};

use anyhow::ensure;
use orderly_stack::wait_for;

use super::load::{CONNECTIONS, SKUS, Until, Work};
use super::{Bench, median, verdict};

const SWEPT: i64 = 5000;

pub async fn run(bench: &Bench) -> anyhow::Result<()> {
    let (small, large) = (rates_at(bench, 100_000).await?, rates_at(bench, 1_000_000).await?);
    println!("\n1,000,000 stored orders against 100,000");
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!(
            "  {name}: {large:.0}/s against {small:.0}/s, {:.0}% (target 80: {})",
            large / small * 100.0,
            verdict(large / small >= 0.8)
        );
    }
    Ok(())
}

async fn rates_at(bench: &Bench, size: i64) -> anyhow::Result<[(&'static str, f64); 4]> {
    let stored: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM orders").fetch_one(&bench.orders).await?;
    println!("\nFilling the shop to {size} orders");
    bench.load.run(Work::Place(SKUS), 2 * CONNECTIONS, Until::Attempts(size - stored), None).await?;
    let rate = async |name, work, connections| anyhow::Ok((name, bench.measure(name, work, connections).await?.rate));
    Ok([
        rate("a member's list", Work::Get("/v1/orders"), 16).await?,
        rate("staff's list", Work::Get("/v1/admin/orders?status=pending_payment"), 16).await?,
        ("timeouts swept", median([sweep(bench).await?, sweep(bench).await?, sweep(bench).await?])),
        rate("placements", Work::Place(SKUS), CONNECTIONS).await?,
    ])
}

/// Makes the oldest unpaid orders overdue, and times the sweep that closes them.
async fn sweep(bench: &Bench) -> anyhow::Result<f64> {
    bench.drained().await?;
    let expire =
        "UPDATE orders FORCE INDEX (by_status) SET due_at = '2000-01-01' WHERE status = 0 ORDER BY created_at LIMIT ?";
    sqlx::query(expire).bind(SWEPT).execute(&bench.orders).await?;
    let began = Instant::now();
    wait_for(Duration::from_secs(120), || async {
        let left = sqlx::query_scalar::<_, i64>("SELECT EXISTS (SELECT * FROM orders WHERE due_at = '2000-01-01')");
        ensure!(left.fetch_one(&bench.orders).await? == 0, "orders are overdue");
        Ok(SWEPT as f64 / began.elapsed().as_secs_f64())
    })
    .await
}

//! Whether a large history slows the daily work. The history is made of real placements.

use std::time::{Duration, Instant};

use anyhow::ensure;
use orderly_api::orders::OrderFilter;
use orderly_stack::wait_for;

use super::load::{CONNECTIONS, SKUS, Until, Work};
use super::{Bench, median, verdict};

const SWEPT: i64 = 5000;

/// MySQL's default, and one that holds a million orders' indexes.
const POOLS_MIB: [i64; 2] = [128, 2048];

pub async fn run(bench: &Bench) -> anyhow::Result<()> {
    let [default, roomy] = POOLS_MIB;
    fill(bench, 100_000).await?;
    let small = [rates(bench, default).await?, rates(bench, roomy).await?];
    fill(bench, 1_000_000).await?;
    let with_room = rates(bench, roomy).await?;
    let with_default = rates(bench, default).await?;
    for ((pool, small), large) in POOLS_MIB.into_iter().zip(small).zip([with_default, with_room]) {
        println!("\n1,000,000 stored orders against 100,000, with a buffer pool of {pool} MiB");
        for ((name, small), (_, large)) in small.into_iter().zip(large) {
            let share = large / small * 100.0;
            let verdict = verdict(large / small >= 0.8);
            println!("  {name}: {large:.0}/s against {small:.0}/s, {share:.0}% (target 80: {verdict})");
        }
    }
    let began = Instant::now();
    let file = bench.admin.export_orders(&OrderFilter::default()).response().await?.text().await?;
    println!("\nExported {} rows in {:.0?}", file.lines().count() - 1, began.elapsed());
    Ok(())
}

async fn stored(bench: &Bench) -> anyhow::Result<i64> {
    Ok(sqlx::query_scalar("SELECT COUNT(*) FROM orders").fetch_one(&bench.orders).await?)
}

async fn fill(bench: &Bench, size: i64) -> anyhow::Result<()> {
    println!("\nFilling the shop to {size} orders");
    let missing = Until::Attempts(size - stored(bench).await?);
    bench.load.run(Work::Place(SKUS), 2 * CONNECTIONS, missing, None).await.map(drop)
}

async fn resize_pool(bench: &Bench, mebibytes: i64) -> anyhow::Result<()> {
    sqlx::query("SET GLOBAL innodb_buffer_pool_size = ?").bind(mebibytes << 20).execute(&bench.orders).await?;
    wait_for(Duration::from_secs(300), || async {
        let status = "SELECT variable_value FROM performance_schema.global_status \
                      WHERE variable_name = 'Innodb_buffer_pool_resize_status_code'";
        ensure!(sqlx::query_scalar::<_, String>(status).fetch_one(&bench.orders).await? == "0", "MySQL is resizing");
        Ok(())
    })
    .await
}

async fn rates(bench: &Bench, pool_mib: i64) -> anyhow::Result<[(&'static str, f64); 4]> {
    resize_pool(bench, pool_mib).await?;
    println!("\nWith {} orders and a buffer pool of {pool_mib} MiB", stored(bench).await?);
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
        // `queued_at` is the indexed copy of `due_at`.
        let overdue = "SELECT EXISTS (SELECT * FROM orders WHERE status = 0 AND queued_at = '2000-01-01')";
        let left = sqlx::query_scalar::<_, i64>(overdue);
        ensure!(left.fetch_one(&bench.orders).await? == 0, "orders are overdue");
        Ok(SWEPT as f64 / began.elapsed().as_secs_f64())
    })
    .await
}

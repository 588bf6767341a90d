//! Stock coming in and going out by other ways than orders, and its ledger.

use order_store::{Conn, Error, Result, Sort, SqlBuilder, Statement, Tx, keys, query};
use order_types::{Actor, Code, Count, Cursor, Refusal, Sku, Text};
use orderly_api::catalogue::{AdjustmentView, SkuView, Stocktake};
use orderly_proto::catalogue::{AdjustStock, AdjustmentPage, LedgerFilter, TakeStock};

use crate::catalogue::skus::{self, SkuRow};

pub async fn adjust(
    tx: &mut Tx,
    AdjustStock { keyed, sku, adjustment }: &AdjustStock,
    actor: &Actor,
) -> Result<SkuView> {
    if keys::take(tx, keyed, sku.as_str()).await?.is_none() {
        let row = skus::lock(tx, sku).await?;
        post(tx, &row, adjustment.delta.get(), adjustment.reason.as_ref().map(Text::as_str), actor).await?;
        if row.shortfall > 0 {
            write_off_shortfall(tx, sku).await?;
        }
    }
    skus::view(tx, sku).await
}

/// A sale moves units between available, reserved and unshipped, all of which are on the shelf. So whatever is
/// sold between the count and this call, the count less the units that orders hold now is what is available.
pub async fn take(tx: &mut Tx, TakeStock { keyed, sku, count }: &TakeStock, actor: &Actor) -> Result<Stocktake> {
    let row = skus::lock(tx, sku).await?;
    let on_shelf = row.available + row.reserved + row.unshipped - row.shortfall;
    let free = row.available - row.shortfall + count.counted.get() - count.expected.map_or(on_shelf, Count::get);
    let mut delta = free.max(0) - row.available;
    let mut shortfall = (-free).max(0);
    if let Some(earlier) = keys::take(tx, keyed, &serde_json::json!([delta, shortfall]).to_string()).await? {
        (delta, shortfall) = serde_json::from_str(&earlier).map_err(Error::internal)?;
    } else {
        let reason = count.reason.as_ref().map_or("stocktake", Text::as_str);
        post(tx, &row, delta, Some(reason), actor).await?;
        query("UPDATE skus SET shortfall = ? WHERE sku = ?").bind(shortfall).bind(sku).run(tx).await?;
    }
    Ok(Stocktake { sku: skus::view(tx, sku).await?, delta, shortfall })
}

/// Units that a stocktake did not find must not go back on sale when the orders that held them close.
/// So whatever becomes available first covers the shortfall, with an entry in the ledger.
pub async fn write_off_shortfall(tx: &mut Tx, sku: &Sku) -> Result<()> {
    let row = skus::lock(tx, sku).await?;
    let missing = row.shortfall.min(row.available);
    if missing > 0 {
        post(tx, &row, -missing, Some("shortfall written off"), &Actor::system()).await?;
        query("UPDATE skus SET shortfall = shortfall - ? WHERE sku = ?").bind(missing).bind(sku).run(tx).await?;
    }
    Ok(())
}

/// Adds `delta` to the available units of a locked SKU.
async fn post(tx: &mut Tx, row: &SkuRow, delta: i64, reason: Option<&str>, actor: &Actor) -> Result<()> {
    let SkuRow { sku, available, .. } = row;
    if available + delta < 0 {
        return Err(Code::OutOfStock
            .because(format!("`{sku}` has {available} available, too few to remove {}", -delta))
            .into());
    }
    if available + row.reserved + row.sold + delta > Count::MAX {
        return Err(Refusal::invalid(format!("delta: the stock of `{sku}` would pass {}", Count::MAX)).into());
    }
    query("UPDATE skus SET available = available + ? WHERE sku = ?").bind(delta).bind(sku).run(tx).await?;
    let entry = query("INSERT INTO stock_adjustments (sku, delta, reason, actor, created_at) VALUES (?, ?, ?, ?, ?)");
    entry.bind(sku).bind(delta).bind(reason).bind(actor.name()).bind(tx.now()).run(tx).await?;
    Ok(())
}

pub async fn ledger(conn: &mut Conn, LedgerFilter { sku, paging }: &LedgerFilter) -> Result<AdjustmentPage> {
    skus::view(conn, sku).await?;
    let query = SqlBuilder::new(
        "SELECT CAST(id AS CHAR) AS id, delta, reason, actor, created_at FROM stock_adjustments a WHERE sku = ",
    );
    let position = |entry: &AdjustmentView| Cursor { at: entry.created_at, id: entry.id.clone() };
    query.bind(sku).page(conn, paging, Sort::newest_first("created_at", "a.id"), position).await
}

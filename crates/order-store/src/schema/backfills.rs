//! The parts of a migration that SQL cannot compute.
//!
//! A migration asks for one with a row in `backfills`. The row keeps its place in the table, so that an interrupted
//! run resumes, and is deleted at the end.

use futures::FutureExt;
use order_places::{find_country, phones};
use order_types::Address;
use order_types::normalize::{code_key, lookalike_key};

use crate::{Conn, Db, Error, Json, Result, Tx, sql, update_each};

const PAGE_ROWS: u64 = 2000;
const PAGES_A_LOG_LINE: u64 = 10;

pub async fn first_pending(conn: &mut Conn) -> Result<Option<String>> {
    Ok(sql("SELECT name FROM backfills ORDER BY name LIMIT 1").scalars(conn).await?.pop())
}

pub async fn run_all(db: &Db) -> Result<()> {
    let mut pages = 0;
    while let Some(name) = db.transact(|tx| next_page(tx).boxed()).await? {
        if pages % PAGES_A_LOG_LINE == 0 {
            tracing::info!(backfill = name, pages_done = pages + 1, page_rows = PAGE_ROWS, "filling in stored rows");
        }
        pages += 1;
    }
    Ok(())
}

/// Returns the backfill that it worked on, or `None` if none is left.
async fn next_page(tx: &mut Tx) -> Result<Option<String>> {
    let pending = sql("SELECT name, last_key FROM backfills ORDER BY name LIMIT 1 FOR UPDATE");
    let Some((name, after)) = pending.optional::<(String, String)>(tx).await? else { return Ok(None) };
    let last_key = match name.as_str() {
        "order_search_keys" => order_search_keys(tx, &after).await?,
        "sku_lookalike_keys" => sku_lookalike_keys(tx, &after).await?,
        "coupon_code_keys" => coupon_code_keys(tx, &after).await?,
        _ => return Err(Error::Internal(format!("the backfill `{name}` belongs to a newer version"))),
    };
    let progress = match last_key {
        Some(last_key) => sql("UPDATE backfills SET last_key = ? WHERE name = ?").bind(last_key),
        None => sql("DELETE FROM backfills WHERE name = ?"),
    };
    progress.bind(&name).run(tx).await?;
    Ok(Some(name))
}

async fn order_search_keys(tx: &mut Tx, after: &str) -> Result<Option<String>> {
    let page = sql("SELECT sn, address, tracking_number FROM orders WHERE sn > ? ORDER BY sn LIMIT ? FOR UPDATE");
    let page: Vec<(String, Option<Json<Address>>, Option<String>)> = page.bind(after).bind(PAGE_ROWS).all(tx).await?;
    let mut keys = Vec::new();
    for (sn, address, tracking_number) in page {
        let phone_key = address.map(|address| {
            let country = find_country(&address.country).map(String::from).unwrap_or_default();
            phones::key(&address.phone, &country)
        });
        keys.push((sn, phone_key, tracking_number.as_deref().map(code_key)));
    }
    let columns = ("orders", "sn", ["phone_key", "tracking_key"]);
    update_each(tx, columns, &keys, |(sn, phone_key, tracking_key)| (sn, [phone_key, tracking_key])).await?;
    Ok(keys.pop().map(|(sn, ..)| sn))
}

async fn sku_lookalike_keys(tx: &mut Tx, after: &str) -> Result<Option<String>> {
    let page = sql("SELECT sku FROM skus WHERE sku > ? ORDER BY sku LIMIT ?").bind(after).bind(PAGE_ROWS);
    let mut skus: Vec<String> = page.scalars(tx).await?;
    let keys: Vec<_> = skus.iter().map(|sku| (sku, lookalike_key(sku))).collect();
    update_each(tx, ("skus", "sku", ["lookalike_key"]), &keys, |(sku, key)| (*sku, [key])).await?;
    Ok(skus.pop())
}

async fn coupon_code_keys(tx: &mut Tx, after: &str) -> Result<Option<String>> {
    let page = sql("SELECT code FROM coupons WHERE code > ? ORDER BY code LIMIT ?").bind(after).bind(PAGE_ROWS);
    let mut codes: Vec<String> = page.scalars(tx).await?;
    for code in &codes {
        // Of two coupons with one key, the second gets none, and is found only by its exact code.
        sql("UPDATE IGNORE coupons SET code_key = ? WHERE code = ?").bind(code_key(code)).bind(code).run(tx).await?;
    }
    Ok(codes.pop())
}

//! Creating and repricing many SKUs at once, all or nothing.

use std::collections::HashMap;

use order_store::{Cause, Result, Tx, insert, update_each};
use order_types::Sku;
use order_types::normalize::lookalike_key;
use orderly_proto::catalogue::{ImportRow, ImportSkus, Imported, SkuView};

use crate::skus::{self, SkuRow};

pub async fn run(tx: &mut Tx, ImportSkus { rows, dry_run }: &ImportSkus, cause: &Cause) -> Result<Imported> {
    let (mut items, mut new, mut changed) = (Vec::with_capacity(rows.len()), Vec::new(), Vec::new());
    for chunk in rows.chunks(1000) {
        let query =
            skus::select().push(" FORCE INDEX (PRIMARY) WHERE sku IN (?)").list(chunk.iter().map(|row| &row.sku));
        let mut stored: HashMap<Sku, SkuRow> =
            query.all::<SkuRow>(tx).await?.into_iter().map(|row| (row.sku.clone(), row)).collect();
        for row in chunk {
            let view = stored.remove(&row.sku).map(SkuView::from);
            match &view {
                None => new.push(row),
                Some(old) if (old.name.as_str(), old.price) != (row.name.as_str(), row.price) => changed.push(row),
                Some(_) => {}
            }
            items.push(SkuView { name: row.name.to_string(), price: row.price, ..view.unwrap_or_else(|| fresh(row)) });
        }
    }
    let imported = Imported { created: new.len() as i64, updated: (rows.len() - new.len()) as i64, items };
    if *dry_run {
        return Ok(imported);
    }

    let now = tx.now();
    insert(
        tx,
        "INSERT INTO skus (sku, name, price, available, created_at, lookalike_key) VALUES ?",
        &new,
        |sql, row| {
            let sql = sql.bind(&row.sku).bind(&row.name).bind(row.price).bind(row.stock.get());
            sql.bind(now).bind(lookalike_key(row.sku.as_str()))
        },
    )
    .await?;
    new.retain(|row| row.stock.get() > 0);
    insert(tx, "INSERT INTO stock_adjustments (sku, delta, reason, actor, created_at) VALUES ?", &new, |sql, row| {
        sql.bind(&row.sku).bind(row.stock.get()).bind("import").bind(&cause.actor).bind(now)
    })
    .await?;
    // Orders wait for these locks, so they are taken last, only on rows that differ, and in the orders' own order.
    changed.sort_by_key(|row| &row.sku);
    update_each(tx, ("skus", "sku", ["name", "price"]), &changed, |row| (&row.sku, [&row.name, &row.price])).await?;
    tx.note_action(cause, "import_skus", &format!("{} created, {} changed", imported.created, changed.len())).await?;
    Ok(imported)
}

fn fresh(row: &ImportRow) -> SkuView {
    SkuView {
        sku: row.sku.clone(),
        name: String::new(),
        price: row.price,
        on_sale: true,
        reward_points: 0,
        pay_within_seconds: None,
        limit_per_member: None,
        available: row.stock.get(),
        reserved: 0,
        sold: 0,
        unshipped: 0,
        shortfall: 0,
        sale: None,
    }
}

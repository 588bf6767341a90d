//! Creating and repricing many SKUs at once, all or nothing.

use std::collections::HashMap;

use order_store::{Locking, Result, Row, SqlBuilder, Statement, Tx, Value, insert_rows, update_rows};
use order_types::normalize::lookalike_key;
use order_types::{Actor, Count, LocationCode, Sku, TaxClass};
use orderly_api::catalogue::{ImportWarning, Imported, Prices, ShelfView, SkuView, WarningCode};
use orderly_proto::catalogue::{ImportRow, ImportSkus};

use super::skus::{self, SKUS, SkuRow};
use crate::stock::ledger::{self, Entry};

const CHUNK: usize = 1024;

pub async fn run(tx: &mut Tx, ImportSkus { rows, dry_run }: &ImportSkus, actor: &Actor) -> Result<Imported> {
    let mut items = Vec::with_capacity(rows.len());
    let mut new = Vec::new();
    let mut changed = Vec::new();
    let mut warnings = Vec::new();
    for chunk in rows.chunks(CHUNK) {
        let codes: Vec<_> = chunk.iter().map(|row| &row.sku).collect();
        let stored = skus::load_all(tx, &codes, Locking::None).await?;
        let mut stored: HashMap<Sku, SkuRow> = stored.into_iter().map(|row| (row.sku.clone(), row)).collect();
        for row in chunk {
            let Some(old) = stored.remove(&row.sku).map(SkuView::from) else {
                new.push(row);
                items.push(fresh(row));
                continue;
            };
            warnings.extend(ignored_stock(row, &old));
            let is_changed = (old.name.as_str(), old.price) != (row.name.as_str(), row.price);
            if is_changed {
                changed.push(row);
            }
            let version = old.version + i64::from(is_changed);
            items.push(SkuView { name: row.name.to_string(), price: row.price, version, ..old });
        }
    }
    warnings.extend(similar_skus(tx, &new).await?);
    warnings.sort_by_key(|warning| warning.row);
    let created = new.len() as i64;
    if !dry_run {
        let summary = format!("{created} created, {} changed", changed.len());
        create(tx, new, actor).await?;
        // Orders wait for these locks, so they are taken last, and only on rows that differ.
        reprice(tx, changed).await?;
        tx.note_action(actor, "import_skus", &summary).await?;
    }
    Ok(Imported { created, updated: rows.len() as i64 - created, items, warnings })
}

fn ignored_stock(row: &ImportRow, old: &SkuView) -> Option<ImportWarning> {
    let stock = row.stock?.get();
    (stock > 0 || old.available > 0).then(|| ImportWarning {
        row: row.row,
        column: "stock".into(),
        code: WarningCode::StockIgnored,
        detail: format!(
            "`{}` exists, so its stock of {stock} is not applied and {} stay available; adjust or count it instead",
            row.sku, old.available
        ),
    })
}

/// Warns of each new SKU that looks like a stored one, or like an earlier one in the file.
async fn similar_skus(tx: &mut Tx, new: &[&ImportRow]) -> Result<Vec<ImportWarning>> {
    let mut first_with_key: HashMap<String, Sku> = HashMap::new();
    let mut warnings = Vec::new();
    for chunk in new.chunks(CHUNK) {
        let keys: Vec<String> = chunk.iter().map(|row| lookalike_key(row.sku.as_str())).collect();
        let stored =
            SqlBuilder::new("SELECT lookalike_key, sku FROM skus FORCE INDEX (by_lookalike) WHERE lookalike_key IN ");
        first_with_key.extend(stored.list(&keys).all::<(String, Sku)>(tx).await?);
        for (row, key) in chunk.iter().zip(keys) {
            let first = first_with_key.entry(key).or_insert_with(|| row.sku.clone());
            if *first != row.sku {
                let detail = format!("`{}` is a new SKU, apart from `{first}`, which looks like it", row.sku);
                warnings.push(ImportWarning {
                    row: row.row,
                    column: "sku".into(),
                    code: WarningCode::SimilarSku,
                    detail,
                });
            }
        }
    }
    Ok(warnings)
}

fn stock(row: &ImportRow) -> i64 {
    row.stock.map_or(0, Count::get)
}

async fn create(tx: &mut Tx, new: Vec<&ImportRow>, actor: &Actor) -> Result<()> {
    let now = tx.now();
    let sku_row = |row: &&ImportRow| {
        Row::new()
            .set("sku", &row.sku)
            .set("name", &row.name)
            .set("price", row.price)
            .set("available", stock(row))
            .set("created_at", now)
            .set("lookalike_key", lookalike_key(row.sku.as_str()))
    };
    let ledger_entry = |row: &&ImportRow| Entry {
        sku: row.sku.clone(),
        location: LocationCode::main(),
        delta: stock(row),
        reason: Some("import".to_owned()),
        actor: actor.name(),
    };
    for chunk in new.chunks(CHUNK) {
        insert_rows(tx, "INSERT INTO skus", chunk.iter().map(sku_row).collect()).await?;
        let stocked = chunk.iter().filter(|row| stock(row) > 0).map(ledger_entry).collect();
        ledger::append(tx, stocked).await?;
    }
    Ok(())
}

/// Locks in the same order as placements do.
async fn reprice(tx: &mut Tx, mut changed: Vec<&ImportRow>) -> Result<()> {
    changed.sort_by_key(|row| &row.sku);
    for chunk in changed.chunks(CHUNK) {
        let terms = |row: &&ImportRow| (Value::of(&row.sku), Row::new().set("name", &row.name).set("price", row.price));
        update_rows(tx, SKUS, chunk.iter().map(terms).collect()).await?;
        let raise = SqlBuilder::new("UPDATE skus FORCE INDEX (PRIMARY) SET version = version + 1 WHERE sku IN ");
        raise.list(chunk.iter().map(|row| &row.sku)).run(tx).await?;
    }
    Ok(())
}

fn fresh(row: &ImportRow) -> SkuView {
    SkuView {
        sku: row.sku.clone(),
        name: row.name.to_string(),
        price: row.price,
        prices: Prices::new(),
        tax_class: TaxClass::default(),
        on_sale: true,
        reward_points: 0,
        pay_within_seconds: None,
        limit_per_member: None,
        grams: 0,
        requires_shipping: true,
        tracked: true,
        backorder_limit: 0,
        available: stock(row),
        reserved: 0,
        sold: 0,
        unshipped: 0,
        shortfall: 0,
        backordered: 0,
        locations: vec![ShelfView {
            location: LocationCode::main(),
            available: stock(row),
            reserved: 0,
            unshipped: 0,
            shortfall: 0,
        }],
        sale: None,
        version: 0,
    }
}

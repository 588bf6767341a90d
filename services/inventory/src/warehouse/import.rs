//! Deliveries and counts from a file, all or nothing.

use std::collections::HashMap;

use order_store::{Error, Locking, Result, Tx, keys};
use order_types::{Actor, LocationCode, Refusal, Sku, Text};
use orderly_api::stock::{StockImported, StockImportedRow};
use orderly_proto::stock::{ImportStock, StockRow};

use super::bookings::Bookings;

pub async fn run(tx: &mut Tx, ImportStock { keyed, rows }: &ImportStock, actor: &Actor) -> Result<StockImported> {
    let locking = if keyed.is_some() { Locking::Wait } else { Locking::None };
    let mut bookings = Bookings::load(tx, rows.iter().map(|row| &row.sku).collect(), locking, actor).await?;
    // Read under the SKUs' locks, so that a twin's key is seen.
    let mut known_keys = keys::Keys::load(tx, &Vec::from_iter(keyed)).await?;
    if let Some(earlier) = keyed.as_ref().map(|keyed| known_keys.earlier_resource(keyed)).transpose()?.flatten() {
        let (added, removed) = serde_json::from_str(earlier).map_err(Error::internal)?;
        return Ok(StockImported { changed: false, rows: rows.len() as i64, added, removed, items: Vec::new() });
    }

    let mut earlier_rows = HashMap::new();
    let mut items = Vec::new();
    for row in rows {
        items.push(book(&mut bookings, row, &mut earlier_rows)?);
    }
    let added = items.iter().map(|item| item.delta.max(0)).fold(0, i64::saturating_add);
    let removed = items.iter().map(|item| (-item.delta).max(0)).fold(0, i64::saturating_add);
    if let Some(keyed) = keyed {
        known_keys.add(keyed, &serde_json::json!([added, removed]).to_string());
        known_keys.save(tx).await?;
        bookings.save(tx).await?;
    }
    Ok(StockImported { changed: true, rows: rows.len() as i64, added, removed, items })
}

fn in_cell(row: &StockRow, column: &str, refusal: Refusal) -> Refusal {
    refusal.code.because(format!("row {}, column {column}: {refusal}", row.row))
}

fn book<'a>(
    bookings: &mut Bookings<'_>,
    row: &'a StockRow,
    earlier_rows: &mut HashMap<(&'a Sku, LocationCode), &'a StockRow>,
) -> Result<StockImportedRow, Refusal> {
    let sku = &row.sku;
    if !bookings.has(sku) {
        return Err(in_cell(row, "sku", Refusal::invalid(format!("there is no SKU `{sku}`"))));
    }
    let typed =
        row.adjustment.as_ref().map_or_else(|| row.count.as_ref()?.location.as_ref(), |it| it.location.as_ref());
    let location = typed.map(|typed| bookings.locations.find(typed).cloned()).transpose();
    let location = location.map_err(|why| in_cell(row, "location", why))?.unwrap_or_else(LocationCode::main);
    // Deliveries add up. Whether two counts of a shelf do, or which of a count and a delivery came first, is not known.
    if let Some(earlier) =
        earlier_rows.insert((sku, location.clone()), row).filter(|it| it.count.is_some() || row.count.is_some())
    {
        let why = format!(
            "`{sku}` at `{location}` is also in row {}, and a shelf that is counted takes one row",
            earlier.row
        );
        return Err(in_cell(row, "sku", Refusal::invalid(why)));
    }
    let delta = match (&row.adjustment, &row.count) {
        (Some(adjustment), _) => {
            let delta = adjustment.delta.get();
            let reason = adjustment.reason.as_ref().map_or("import", Text::as_str);
            bookings.add(sku, &location, delta, Some(reason)).map_err(|why| in_cell(row, "delta", why))?;
            delta
        }
        (None, Some(count)) => bookings.count(sku, &location, count).map_err(|why| in_cell(row, "counted", why))?,
        (None, None) => 0,
    };
    let shelf = bookings.shelf(sku, &location);
    Ok(StockImportedRow {
        row: row.row,
        sku: sku.clone(),
        location,
        delta,
        available: shelf.available,
        shortfall: shelf.shortfall,
    })
}

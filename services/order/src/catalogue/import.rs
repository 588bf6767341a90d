//! The SKU import's file.

use std::collections::HashMap;

use order_types::normalize::plain;
use order_types::notation::{Notation, without_currency};
use order_types::{Currency, Refusal, Sku};
use orderly_api::catalogue::{ImportWarning, WarningCode};
use orderly_proto::catalogue::{ImportRow, ImportSkus};

use crate::csv::{Column, Table, Upload, identifier};

const COLUMNS: &[Column; 4] = &[
    Column { names: &["sku"], is_required: true },
    Column { names: &["name"], is_required: true },
    Column { names: &["price"], is_required: true },
    // Required as a heading, or a misspelt one would quietly import no stock.
    Column { names: &["stock"], is_required: true },
];

/// Terms of a SKU that this import does not set, though a file's author may well expect it to.
const OTHER_TERMS: [&str; 12] = [
    "reward_points",
    "limit_per_member",
    "pay_within_seconds",
    "on_sale",
    "sale_price",
    "grams",
    "requires_shipping",
    "tracked",
    "backorder_limit",
    "location",
    "prices",
    "tax_class",
];

pub struct SkuFile {
    pub import: ImportSkus,
    pub warnings: Vec<ImportWarning>,
}

pub fn read(upload: &Upload, currency: &Currency) -> Result<SkuFile, Refusal> {
    let Table { mut rows, separator, header_row, headings } = upload.table(COLUMNS)?;
    for row in &mut rows {
        let [_, _, price, stock] = &mut row.cells;
        *price = without_currency(price, currency);
        *stock = plain(stock).into_owned();
    }
    let numbers = rows.iter().flat_map(|row| &row.cells[2..]).map(String::as_str);
    let notation = Notation::of(numbers, upload.options.decimal, separator);
    let mut seen = HashMap::new();
    let rows = rows.iter().map(|row| {
        let sku = row.read(COLUMNS, 0, |cell| {
            let sku: Sku = identifier(cell)?.parse()?;
            let earlier = seen.insert(sku.clone(), row.number);
            earlier.map_or(Ok(sku), |earlier| Err(Refusal::invalid(format!("`{cell}` is also in row {earlier}"))))
        })?;
        let count = |cell: &str| notation.read_count(cell);
        let has_stock = !row.cells[3].is_empty();
        Ok(ImportRow {
            row: row.number as i64,
            sku,
            name: row.read(COLUMNS, 1, str::parse)?,
            price: row.read(COLUMNS, 2, |cell| notation.read(cell, currency.decimals()))?,
            stock: has_stock.then(|| row.read(COLUMNS, 3, count)).transpose()?,
        })
    });
    let import =
        ImportSkus { rows: rows.collect::<Result<_, Refusal>>()?, dry_run: upload.options.dry_run.unwrap_or(false) };
    let ignored = headings.into_iter().filter(|heading| OTHER_TERMS.contains(&heading.as_str()));
    let warnings = ignored.map(|column| ImportWarning {
        row: header_row as i64,
        code: WarningCode::ColumnIgnored,
        detail: format!("the import does not set `{column}`; change it on each SKU"),
        column,
    });
    Ok(SkuFile { import, warnings: warnings.collect() })
}

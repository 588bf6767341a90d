//! Shipping in bulk. A bad file ships nothing; in a good one, each row has its own result.

use std::collections::HashMap;

use futures::FutureExt;
use order_domain::{Action, Command, Ship};
use order_store::batch::BATCH_MAX;
use order_store::{Error, Result};
use order_types::normalize::plain;
use order_types::{Actor, Code, Count, OrderSn, Refusal, Shipment};
use orderly_api::shipments::{Shipped, ShippedRow};
use orders_db::commands::{self, Applied, Request};

use crate::app::App;
use crate::csv::{Column, Upload, identifier};

const COLUMNS: &[Column; 4] = &[
    Column { names: &["sn", "order_sn", "order_number"], is_required: true },
    Column { names: &["carrier"], is_required: true },
    Column { names: &["tracking_number", "trackingnumber", "tracking"], is_required: true },
    Column { names: &["expected_version"], is_required: false },
];

pub struct FileRow {
    row: usize,
    sn: OrderSn,
    shipment: Shipment,
    expected_version: Option<Count>,
}

pub fn read(upload: &Upload) -> Result<Vec<FileRow>, Refusal> {
    let mut rows: Vec<FileRow> = Vec::new();
    let mut seen = HashMap::new();
    for row in upload.table(COLUMNS)?.rows {
        let carrier = row.read(COLUMNS, 1, str::parse)?;
        let shipment = Shipment { carrier, tracking_number: row.read(COLUMNS, 2, |cell| identifier(cell)?.parse())? };
        let expected_version =
            row.read(COLUMNS, 3, |cell| (!cell.is_empty()).then(|| plain(cell).parse()).transpose())?;
        // An export has a row for each line of an order, so repeats that agree are usual.
        let sn = row.read(COLUMNS, 0, |cell| {
            let sn: OrderSn = plain(cell).parse()?;
            match rows.get(*seen.entry(sn.clone()).or_insert(rows.len())) {
                Some(first) if !first.shipment.is_same_parcel(&shipment) => {
                    Err(Refusal::invalid(format!("row {} ships this order differently", first.row)))
                }
                _ => Ok(sn),
            }
        })?;
        rows.push(FileRow { row: row.number, sn, shipment, expected_version });
    }
    Ok(rows)
}

/// If this fails part of the way, sending the file again ships the rest.
pub async fn ship(app: &App, rows: Vec<FileRow>, is_dry_run: bool, actor: &Actor) -> Result<Shipped> {
    let mut items = Vec::new();
    for batch in rows.chunks(BATCH_MAX) {
        let requests: Vec<_> = batch.iter().map(|row| request(app, row, actor)).collect();
        let outcomes = match is_dry_run {
            true => app.db.read(|tx| commands::dry_run(tx, &requests).boxed()).await?,
            false => app.commands.run_batch(requests).await,
        };
        for (row, outcome) in batch.iter().zip(outcomes) {
            items.push(result_of(row, outcome)?);
        }
    }
    let shipped = items.iter().filter(|row| row.changed).count();
    let refused = items.iter().filter(|row| row.code.is_some()).count();
    Ok(Shipped { shipped, refused, items })
}

fn request(app: &App, row: &FileRow, actor: &Actor) -> Request {
    let ship = Ship { shipment: row.shipment.clone(), confirm_within: app.rules.auto_confirm_seconds.into() };
    let command = Command { action: Action::ShipFromFile(ship), expected_version: row.expected_version };
    Request::new(row.sn.clone(), command, actor.clone())
}

fn result_of(row: &FileRow, outcome: Result<Applied>) -> Result<ShippedRow> {
    let FileRow { row, sn, shipment, .. } = row;
    let unchanged =
        ShippedRow { row: *row, sn: sn.clone(), shipment: shipment.clone(), changed: false, code: None, detail: None };
    match outcome {
        Ok(applied) => Ok(ShippedRow { changed: applied.changed, ..unchanged }),
        Err(Error::Refused(refusal)) if refusal.code != Code::Unavailable => {
            Ok(ShippedRow { code: Some(refusal.code), detail: Some(refusal.detail), ..unchanged })
        }
        Err(error) => Err(error),
    }
}

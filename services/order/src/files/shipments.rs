//! Shipping in bulk. A bad file ships nothing; in a good one, each row has its own result.

use std::collections::HashMap;
use std::time::Duration;

use futures::FutureExt;
use order_fsm::Status;
use order_fsm::order::OrderEvent;
use order_store::batch::BATCH_MAX;
use order_store::orders::{self, Hold, Order, Step};
use order_store::{Cause, Error, Result, Tx};
use order_types::normalize::plain;
use order_types::{Code, Count, OrderSn, Refusal, Shipment};
use serde::Serialize;
use utoipa::ToSchema;

use super::table::{Column, Upload, identifier};
use crate::app::App;
use crate::transitions::check_same_parcel;

const COLUMNS: &[Column; 4] = &[
    Column { names: &["sn", "order_sn", "order_number"], is_required: true },
    Column { names: &["carrier"], is_required: true },
    Column { names: &["tracking_number", "trackingnumber", "tracking"], is_required: true },
    Column { names: &["expected_version"], is_required: false },
];

pub struct Parcel {
    row: usize,
    sn: OrderSn,
    shipment: Shipment,
    expected_version: Option<Count>,
}

#[derive(Serialize, ToSchema)]
pub struct Shipped {
    shipped: usize,
    refused: usize,
    items: Vec<ShippedRow>,
}

#[derive(Serialize, ToSchema)]
struct ShippedRow {
    row: usize,
    sn: OrderSn,
    shipment: Shipment,
    /// False if the row was refused, or the order was already shipped just so.
    changed: bool,
    /// Set if the row was refused.
    code: Option<Code>,
    detail: Option<String>,
}

pub fn read(upload: &Upload) -> Result<Vec<Parcel>, Refusal> {
    let mut parcels: Vec<Parcel> = Vec::new();
    let mut seen = HashMap::new();
    for row in upload.table(COLUMNS)?.rows {
        let carrier = row.read(COLUMNS, 1, str::parse)?;
        let shipment = Shipment { carrier, tracking_number: row.read(COLUMNS, 2, |cell| identifier(cell)?.parse())? };
        let expected_version =
            row.read(COLUMNS, 3, |cell| (!cell.is_empty()).then(|| plain(cell).parse()).transpose())?;
        // An export has a row for each line of an order, so repeats that agree are usual.
        let sn = row.read(COLUMNS, 0, |cell| {
            let sn: OrderSn = plain(cell).parse()?;
            match parcels.get(*seen.entry(sn.clone()).or_insert(parcels.len())) {
                Some(first) if !first.shipment.is_same_parcel(&shipment) => {
                    Err(Refusal::invalid(format!("row {} ships this order differently", first.row)))
                }
                _ => Ok(sn),
            }
        })?;
        parcels.push(Parcel { row: row.number, sn, shipment, expected_version });
    }
    Ok(parcels)
}

/// If this fails part of the way, sending the file again ships the rest.
pub async fn ship(app: &App, parcels: Vec<Parcel>, is_dry_run: bool, cause: &Cause) -> Result<Shipped> {
    let (mut outcomes, confirm_within) = (Vec::new(), (!is_dry_run).then(|| app.rules.auto_confirm_seconds.into()));
    for batch in parcels.chunks(BATCH_MAX) {
        for outcome in app.db.transact_each(batch, |tx, batch| ship_in(tx, batch, confirm_within, cause).boxed()).await
        {
            outcomes.push(match outcome {
                Ok(changed) => (changed, None),
                Err(Error::Refused(refusal)) => (false, Some(refusal)),
                Err(error) => return Err(error),
            });
        }
    }
    let items = parcels.into_iter().zip(outcomes).map(|(Parcel { row, sn, shipment, .. }, (changed, refusal))| {
        let (code, detail) = refusal.map(|refusal| (refusal.code, refusal.detail)).unzip();
        ShippedRow { row, sn, shipment, changed, code, detail }
    });
    let items: Vec<_> = items.collect();
    let (shipped, refused) =
        (items.iter().filter(|row| row.changed).count(), items.iter().filter(|row| row.code.is_some()).count());
    Ok(Shipped { shipped, refused, items })
}

/// With no `confirm_within`, it only judges.
async fn ship_in(
    tx: &mut Tx,
    parcels: &[Parcel],
    confirm_within: Option<Duration>,
    cause: &Cause,
) -> Result<Vec<Result<bool>>> {
    let orders = orders::load_all(tx, &parcels.iter().map(|parcel| &parcel.sn).collect::<Vec<_>>(), Hold::No).await?;
    let mut due = HashMap::new();
    let mut decide = |parcel: &'_ Parcel| {
        let order = orders.get(&parcel.sn).ok_or_else(|| Refusal::not_found("order", &parcel.sn))?;
        Ok(judge(order, parcel)? && due.insert(&order.sn, parcel.shipment.clone()).is_none())
    };
    let outcomes = parcels.iter().map(&mut decide).collect();
    if let Some(confirm_within) = confirm_within {
        let steps =
            due.into_iter().map(|(sn, shipment)| (orders[sn].clone(), Step::Ship { shipment, confirm_within }, cause));
        orders::advance_all(tx, steps.collect::<Vec<_>>()).await?;
    }
    Ok(outcomes)
}

/// Whether the order is to be shipped now.
fn judge(order: &Order, Parcel { shipment, expected_version, .. }: &Parcel) -> Result<bool> {
    let sent = order.shipment();
    if sent.as_ref().is_some_and(|sent| sent.is_same_parcel(shipment)) {
        return Ok(false);
    }
    order.status.on(OrderEvent::Ship)?;
    check_same_parcel(sent.as_ref(), shipment)?;
    order.check_version(*expected_version)?;
    Ok(true)
}

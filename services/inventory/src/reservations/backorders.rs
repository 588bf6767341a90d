//! Giving new stock to the orders that wait for it, in the transaction that made it available.

use std::collections::BTreeMap;
use std::time::Duration;

use order_domain::Move;
use order_store::{Error, Locking, Result, Tx};
use order_types::{LineId, LocationCode, Sku, Timestamp};

use super::counters::Counters;
use super::holding::Reservation;
use super::{grants, queue, store};
use crate::stock::locations;

/// Whatever may have made stock available ends with this, so that no later buyer can take it first.
pub async fn fill_and_save(tx: &mut Tx, mut counters: Counters) -> Result<()> {
    counters.write_off_shortfalls(tx.now());
    let skus = counters.skus_to_fill();
    if !skus.is_empty() {
        let locations: Vec<_> = locations::list(tx).await?.items.into_iter().map(|location| location.code).collect();
        for sku in &skus {
            fill(tx, &mut counters, sku, &locations).await?;
        }
    }
    counters.save(tx).await
}

async fn fill(tx: &mut Tx, counters: &mut Counters, sku: &Sku, locations: &[LocationCode]) -> Result<()> {
    loop {
        counters.save_queue(tx).await?;
        let available = counters.skus[sku].stock.available();
        let lines = queue::first_in_line(tx, sku, &Vec::from_iter(available.locations()), available.total()).await?;
        if lines.is_empty() {
            return Ok(());
        }
        let sns: Vec<_> = lines.iter().map(|(sn, _)| sn).collect();
        let stored = store::load_all(tx, &sns, Locking::Wait).await?;
        let mut granted = BTreeMap::new();
        for (sn, line_id) in &lines {
            let Some(reservation) = granted.get(sn).or(stored.get(sn)) else { continue };
            if let Some(filled) = fill_line(counters, reservation, *line_id, locations, tx.now()) {
                granted.insert(sn, filled);
            }
        }
        if granted.is_empty() {
            return Err(Error::internal(format!("the backorders of `{sku}` do not agree with their reservations")));
        }
        let changes: Vec<_> = granted.iter().map(|(sn, next)| (&stored[*sn], next)).collect();
        grants::save(tx, &changes, Duration::ZERO).await?;
    }
}

/// The reservation with its new grants, or `None` if there is no stock that it can use.
fn fill_line(
    counters: &mut Counters,
    reservation: &Reservation,
    line_id: LineId,
    locations: &[LocationCode],
    now: Timestamp,
) -> Option<Reservation> {
    let before = reservation.holding();
    let stock = &counters.skus[&reservation.quote.lines[line_id.index()].sku].stock;
    let mut waiting = before.lines[line_id.index()].stock.waiting;
    let mut filled = reservation.clone();
    for location in reservation.quote.pickup_at().map_or(locations, std::slice::from_ref) {
        let quantity = stock.at(location).available.min(waiting);
        if quantity > 0 {
            filled.grant(Move { line_id, from: None, to: location.clone(), quantity }, now);
            waiting -= quantity;
        }
    }
    if filled.open_grants.len() == reservation.open_grants.len() {
        return None;
    }
    counters.post(&filled, &before);
    Some(filled)
}

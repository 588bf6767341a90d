//! Bringing reservations up to date with their orders: selling, releasing, restocking and rewarding.

use std::collections::BTreeMap;

use futures::FutureExt;
use order_domain::StockTarget;
use order_fsm::reservation::ReservationStatus;
use order_store::batch::or_fail_all;
use order_store::{Db, Error, Locking, Result, Tx, cas};
use order_types::OrderSn;

use super::counters::{Counters, Wanted};
use super::holding::Reservation;
use super::{backorders, grants, store};

/// Answers each target in order. Most arrive more than once, and a repeat costs only its share of one read.
pub async fn apply(db: &Db, targets: &[StockTarget]) -> Vec<Result<()>> {
    or_fail_all(targets.len(), apply_the_new(db, targets).await)
}

async fn apply_the_new(db: &Db, targets: &[StockTarget]) -> Result<Vec<Result<()>>> {
    let sns: Vec<_> = targets.iter().map(|target| &target.order_sn).collect();
    let versions = store::order_versions(&mut db.conn().await?, &sns).await?;
    let is_new = |target: &StockTarget| versions.get(&target.order_sn).is_none_or(|&known| known < target.version);
    let new: Vec<&StockTarget> = targets.iter().filter(|target| is_new(target)).collect();
    let mut outcomes = db.transact_each(&new, |tx, new| apply_in(tx, new).boxed()).await.into_iter();
    let outcome = |target| if is_new(target) { outcomes.next().expect("an outcome for each") } else { Ok(()) };
    Ok(targets.iter().map(outcome).collect())
}

async fn apply_in(tx: &mut Tx, targets: &[&StockTarget]) -> Result<Vec<Result<()>>> {
    let sns: Vec<_> = targets.iter().map(|target| &target.order_sn).collect();
    let stored = store::load_all(tx, &sns, Locking::None).await?;
    let mut updated: BTreeMap<&OrderSn, Reservation> = BTreeMap::new();
    let mut outcomes = Vec::new();
    for target in targets {
        let current = updated.get(&target.order_sn).or(stored.get(&target.order_sn));
        match after(current, target) {
            Ok(Some(next)) => {
                updated.insert(&target.order_sn, next);
                outcomes.push(Ok(()));
            }
            Ok(None) => outcomes.push(Ok(())),
            Err(error) => outcomes.push(Err(error)),
        }
    }

    let mut wanted = Wanted::default();
    let mut changes = Vec::new();
    let mut caught_up = Vec::new();
    for (sn, next) in &updated {
        want_what_changes(&mut wanted, &stored[*sn], next);
        changes.push(store::change(&stored[*sn], next)?);
        if next.open_grants.is_empty() && !stored[*sn].open_grants.is_empty() {
            caught_up.push(*sn);
        }
    }
    let mut counters = Counters::load(tx, wanted, Locking::Wait).await?;
    // Unless every change wins, this ends the transaction before any counter is touched.
    cas::apply_all(tx, changes).await?;
    for (sn, next) in &updated {
        counters.post(next, &stored[*sn].holding());
    }
    grants::delete_notices(tx, &caught_up).await?;
    backorders::fill_and_save(tx, counters).await?;
    Ok(outcomes)
}

/// The reservation after a target, or `None` if the target asks for nothing new.
fn after(current: Option<&Reservation>, target: &StockTarget) -> Result<Option<Reservation>> {
    let sn = &target.order_sn;
    let is_open = current.is_some_and(|current| current.held.status == ReservationStatus::Open);
    if target.status == ReservationStatus::Abandoned && !is_open {
        return Ok(None);
    }
    let current = current.ok_or_else(|| Error::internal(format!("order {sn} has no reservation")))?;
    if target.version <= current.held.version {
        return Ok(None);
    }
    if !current.fits(target) {
        return Err(Error::internal(format!("the target of order {sn} does not fit its reservation")));
    }
    Ok(Some(current.with_target(target)))
}

fn want_what_changes<'a>(wanted: &mut Wanted<'a>, stored: &Reservation, next: &'a Reservation) {
    let before = stored.holding();
    let after = next.holding();
    for (index, line) in next.quote.lines.iter().enumerate() {
        if before.lines[index] != after.lines[index] {
            wanted.skus.insert(&line.sku);
        }
    }
    if before.coupon_uses != after.coupon_uses {
        wanted.coupons.extend(&next.coupon);
    }
    if before.points_spent != after.points_spent || before.points_earned != after.points_earned {
        wanted.earners.insert(&next.held.member_id);
    }
}

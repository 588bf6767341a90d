//! Bringing reservations up to date with their orders: selling, releasing, restocking and rewarding.

use std::collections::BTreeMap;

use futures::FutureExt;
use order_fsm::Status;
use order_fsm::reservation::{ReservationEvent, ReservationStatus};
use order_store::cas::{Change, apply_all};
use order_store::{Db, Error, Json, Result, Tx};
use order_types::OrderSn;
use orderly_proto::inventory::Report;

use crate::books::{Books, Wanted};
use crate::reservations::{self, Reservation};

/// Answers each report in order. Reports may repeat, be stale, and come in any order.
pub async fn settle(db: &Db, reports: &[Report]) -> Vec<Result<()>> {
    db.transact_each(reports, |tx, reports| settle_in(tx, reports).boxed()).await
}

async fn settle_in(tx: &mut Tx, reports: &[Report]) -> Result<Vec<Result<()>>> {
    let stored = reservations::load_all(tx, &reports.iter().map(|report| &report.order_sn).collect::<Vec<_>>()).await?;
    let mut latest: BTreeMap<&OrderSn, Reservation> = BTreeMap::new();
    let outcomes = reports.iter().map(|report| {
        let current = latest.get(&report.order_sn).or(stored.get(&report.order_sn));
        latest.extend(after(current, report)?.map(|next| (&report.order_sn, next)));
        Ok(())
    });
    let outcomes = outcomes.collect();

    let (changed, markers): (Vec<_>, Vec<_>) = latest.values().partition(|next| stored.contains_key(&next.order_sn));
    let (mut wanted, mut changes) = (Wanted::default(), Vec::new());
    for next in &changed {
        let (before, after) = (stored[&next.order_sn].holding(), next.holding());
        wanted.skus.extend(next.quote.iter().flat_map(|quote| &quote.lines).map(|line| &line.sku));
        wanted.coupons.extend(next.coupon.as_ref().filter(|_| before.coupon_uses != after.coupon_uses));
        if (before.points_spent, before.points_earned) != (after.points_spent, after.points_earned) {
            wanted.earners.insert(&next.member_id);
        }
        changes.push(change(&stored[&next.order_sn], next)?);
    }
    let mut books = Books::open(tx, wanted, true).await?;
    for won in apply_all(tx, changes).await? {
        let order_sn = &won.row().order_sn;
        books.post(&latest[order_sn], &stored[order_sn].holding());
    }
    reservations::create(tx, &markers).await?;
    books.save(tx).await?;
    Ok(outcomes)
}

/// The reservation after a report, or `None` if the report is old news.
fn after(current: Option<&Reservation>, report: &Report) -> Result<Option<Reservation>> {
    let Report { order_sn, member_id, status, refunded_lines, close_reason, reward_forfeited } = report;
    let Some(event) = ReservationEvent::implied_by(*status, *close_reason) else { return Ok(None) };
    let Some(current) = current else {
        return match event {
            ReservationEvent::Release => Ok(Some(Reservation::new(order_sn, member_id, None, None))),
            _ => Err(Error::Internal(format!("order {order_sn} is {} and has no reservation", status.name()))),
        };
    };
    let fits = refunded_lines.0.iter().all(|(sku, units)| {
        let line = current.quote.iter().flat_map(|quote| &quote.lines).find(|line| line.sku == *sku);
        line.is_some_and(|line| units.refunded <= line.quantity && (0..=units.refunded).contains(&units.restocked))
    });
    if !fits || current.member_id != *member_id {
        return Err(Error::Internal(format!("the report on order {order_sn} does not fit its reservation")));
    }
    let mut next = current.clone();
    next.status = current.status.on(event).map_or(current.status, |transition| transition.to);
    next.refunded_lines.merge(refunded_lines);
    next.reward_forfeited |= reward_forfeited;
    let is_news = next.status != current.status
        || next.refunded_lines != current.refunded_lines
        || next.reward_forfeited != current.reward_forfeited;
    Ok(is_news.then_some(next))
}

fn change(stored: &Reservation, next: &Reservation) -> Result<Change<Reservation>> {
    let edge = ReservationStatus::EDGES.iter().find(|edge| edge.to == next.status && next.status != stored.status);
    let mut change = match edge {
        Some(edge) => Change::event(stored.clone(), edge.event)?,
        None => Change::edit(stored.clone(), "refund_lines"),
    };
    if next.refunded_lines != stored.refunded_lines {
        change = change.set("refunded_lines", Json(next.refunded_lines.clone()));
    }
    if next.reward_forfeited != stored.reward_forfeited {
        change = change.set("reward_forfeited", next.reward_forfeited);
    }
    Ok(change)
}

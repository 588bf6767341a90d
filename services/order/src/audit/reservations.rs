//! Checks orders against reservations, in both directions, across the two databases.
//!
//! No snapshot spans both, so a difference is only a suspicion. It is a violation if it is still there when the
//! reservation is read between two readings of an order that has not moved and owes inventory no news.

use std::collections::BTreeSet;

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_fsm::reservation::{ReservationEvent, ReservationStatus};
use order_store::{Cause, Conn, Result};
use order_types::OrderSn;
use orderly_proto::common::{Findings, Violation};
use orderly_proto::inventory::{InventoryClient, ReservationFilter, ReservationView};

use super::page::{Dossier, Page};

pub async fn check(conn: &mut Conn, inventory: &InventoryClient, page: &Page, findings: &mut Findings) -> Result<()> {
    let mut unmatched: BTreeSet<_> = page.dossiers.keys().collect();
    let mut from = Some(page.range.from.clone());
    while let Some(start) = from {
        let (found, mut suspects) = (list(inventory, start, 501).await?, Vec::new());
        from = found.last().filter(|last| page.range.contains(&last.order_sn)).map(|last| last.order_sn.successor());
        for reservation in found.iter().filter(|reservation| page.range.contains(&reservation.order_sn)) {
            unmatched.remove(&reservation.order_sn);
            suspects.extend(compare(page, &reservation.order_sn, Some(reservation)).map(|_| &reservation.order_sn));
        }
        for sn in suspects {
            confirm(conn, inventory, sn, findings).await?;
        }
    }
    for sn in unmatched {
        confirm(conn, inventory, sn, findings).await?;
    }
    findings.count("in_flight", page.in_flight.len());
    Ok(())
}

async fn list(inventory: &InventoryClient, from: String, limit: i64) -> Result<Vec<ReservationView>> {
    Ok(inventory.list_reservations(&ReservationFilter { from, limit }, &Cause::system()).await?.items)
}

async fn confirm(conn: &mut Conn, inventory: &InventoryClient, sn: &OrderSn, findings: &mut Findings) -> Result<()> {
    let before = Page::read_one(conn, sn).await?;
    let reservation = list(inventory, sn.to_string(), 1).await?.pop().filter(|found| found.order_sn == *sn);
    if let Some(violation) = compare(&before, sn, reservation.as_ref()) {
        let version = |page: &Page| Some(page.dossiers.get(sn)?.order.as_ref()?.version);
        if version(&Page::read_one(conn, sn).await?) == version(&before) {
            findings.report(violation);
        }
    }
    Ok(())
}

fn compare(page: &Page, sn: &OrderSn, reservation: Option<&ReservationView>) -> Option<Violation> {
    let differ = |kind: &str, expected: String, found: String| {
        (expected != found).then(|| Violation { kind: kind.into(), subject: sn.to_string(), expected, found })
    };
    let (is_settled, dossier) = (!page.in_flight.contains(sn), page.dossiers.get(sn));
    let Some(Dossier { order: Some(order), lines, .. }) = dossier else {
        // A dossier with no readable order has been reported already.
        let held = reservation.filter(|_| is_settled && dossier.is_none())?;
        return differ(
            "reservation_without_order",
            ReservationStatus::Released.name().into(),
            held.status.name().into(),
        );
    };
    let Some((held, quote)) = reservation.and_then(|held| Some((held, held.quote.as_ref()?))) else {
        return differ("reservation_missing", "a reservation".into(), "none".into());
    };
    let ordered: Vec<_> = lines.iter().map(|line| (line.sku.as_str(), line.quantity)).collect();
    let reserved: Vec<_> = quote.lines.iter().map(|line| (line.sku.as_str(), line.quantity)).collect();
    let expected = (&order.member_id, ordered, &order.coupon, order.points_spent, order.payable);
    let found = (&held.member_id, reserved, &held.coupon, quote.points_spent, quote.amounts.payable);
    if expected != found {
        return differ("reservation_contents", format!("{expected:?}"), format!("{found:?}"));
    }
    let implied = ReservationEvent::implied_by(order.status, order.closed_by())
        .and_then(|event| ReservationStatus::Reserved.on(event).ok());
    let status = implied.map_or(ReservationStatus::Reserved, |transition| transition.to);
    let forfeits = |flag: bool| format!("forfeited: {}", flag && order.status == OrderStatus::Completed);
    differ("reservation_status", status.name().into(), held.status.name().into())
        .or_else(|| differ("reservation_refunds", order.refunded_lines.to_string(), held.refunded_lines.to_string()))
        .or_else(|| differ("reservation_reward", forfeits(order.reward_forfeited), forfeits(held.reward_forfeited)))
        .filter(|_| is_settled)
}

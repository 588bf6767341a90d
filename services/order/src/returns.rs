//! Returns, from the buyer's request to the refund.

use std::time::Duration;

use order_fsm::order::OrderStatus;
use order_fsm::returns::ReturnEvent;
use order_fsm::{IllegalTransition, Status};
use order_pricing::{Claim, refund_share};
use order_store::cas::Change;
use order_store::events::EventType;
use order_store::keys::{self, Keyed};
use order_store::returns::{self, NewReturn, Return};
use order_store::{Cause, Result, Tx, orders, refunds, sql};
use order_types::{Code, Count, Facts, MemberId, OrderSn, RefundId, ReturnId, Shipment, Text, Units};

use crate::views::ReturnChange;

pub struct Request {
    pub keyed: Keyed,
    pub sn: OrderSn,
    pub units: Vec<Units>,
    pub reason: Text,
    pub expected_version: Option<Count>,
    pub window: Duration,
    pub cause: Cause,
}

pub async fn request(tx: &mut Tx, request: &Request) -> Result<Return> {
    let Request { keyed, sn, units, reason, expected_version, window, cause } = request;
    let id = &ReturnId::generate();
    if let Some(earlier) = keys::claim(tx, keyed, id.as_str()).await? {
        return returns::load(tx, &earlier.parse()?, None).await;
    }
    // The lock keeps two requests, or a request and a refund, from claiming the same units.
    let order = &orders::lock(tx, sn, Some(&keyed.caller)).await?;
    order.check_version(*expected_version)?;
    let Some(completed_at) = order.completed_at.filter(|_| order.status == OrderStatus::Completed) else {
        return Err(
            IllegalTransition { subject: "order", status: order.status.name(), event: "request a return" }.into()
        );
    };
    let ends_at = completed_at + *window;
    if tx.now() >= ends_at {
        let refusal = Code::IllegalTransition.because(format!("the time for returns ended at {ends_at}"));
        return Err(refusal.with(Facts { at: Some(ends_at), ..Facts::default() }).into());
    }
    let (lines, open) = (orders::paid_lines(tx, sn).await?, returns::open_units(tx, sn).await?);
    let share = refund_share(&lines, &order.refunded_lines, &open, units)?;
    let refund_amount = share.min(refunds::remaining(tx, order).await?.1);
    returns::create(tx, NewReturn { id, order, units, reason, refund_amount }, cause).await
}

/// Approves, rejects or withdraws.
pub async fn decide(
    tx: &mut Tx,
    id: &ReturnId,
    owner: Option<&MemberId>,
    event: ReturnEvent,
    cause: &Cause,
) -> Result<ReturnChange> {
    let current = returns::load(tx, id, owner).await?;
    let changed = returns::advance(tx, current, event, cause).await?.is_some();
    if changed && owner.is_none() {
        tx.note_action(cause, &format!("{}_return", order_fsm::Event::name(event)), id.as_str()).await?;
    }
    Ok(ReturnChange { changed, subject: returns::load(tx, id, None).await?.into() })
}

pub async fn receive(
    tx: &mut Tx,
    id: &ReturnId,
    restock: bool,
    expected_version: Option<Count>,
    cause: &Cause,
) -> Result<ReturnChange> {
    let current = returns::load(tx, id, None).await?;
    let order = orders::lock(tx, &current.order_sn, None).await?;
    let won = returns::advance(tx, current, ReturnEvent::Receive, cause).await?;
    if let Some(won) = &won {
        order.check_version(expected_version)?;
        let (refund_id, claim) = (RefundId::generate(), Claim::Returned { units: won.row().units.clone(), restock });
        let amount = refunds::grant(tx, order, &refund_id, &claim, cause).await?;
        let link = sql("UPDATE returns SET refund_id = ?, refund_amount = ? WHERE id = ?");
        link.bind(refund_id).bind(amount).bind(id).run(tx).await?;
    }
    let received = returns::load(tx, id, None).await?;
    // A repeat that says otherwise about the stock would be lost.
    if let Some(refund_id) = received.refund_id.as_ref().filter(|_| won.is_none())
        && refunds::load(tx, refund_id).await?.restock != restock
    {
        let detail = format!("the return was already received with restock {}", !restock);
        return Err(Code::IllegalTransition.because(detail).into());
    }
    Ok(ReturnChange { changed: won.is_some(), subject: received.into() })
}

pub async fn set_shipment(
    tx: &mut Tx,
    id: &ReturnId,
    owner: &MemberId,
    shipment: &Shipment,
    cause: &Cause,
) -> Result<Return> {
    let current = returns::load(tx, id, Some(owner)).await?;
    if !current.status.is_open() {
        return Err(
            IllegalTransition { subject: "return", status: current.status.name(), event: "add a shipment" }.into()
        );
    }
    let change = Change::edit(current, "change_shipment").set("carrier", shipment.carrier.clone());
    if let Some(won) = change.set("tracking_number", shipment.tracking_number.clone()).apply(tx).await?.or_retry()? {
        tx.announce(&won, EventType::ReturnShipmentChanged, cause);
    }
    returns::load(tx, id, None).await
}

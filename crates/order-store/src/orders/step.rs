//! Every way in which an order changes: the event or edit, its own fields, and what it announces.

use std::collections::HashMap;
use std::time::Duration;

use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::{Event, IllegalTransition, Status};
use order_places::CheckedAddress;
use order_types::normalize::code_key;
use order_types::{ReceiptId, Shipment, Timestamp, Units};

use super::Order;
use crate::cas::{Change, Outcome, Won, apply_all};
use crate::events::EventType;
use crate::{Cause, Json, Result, Tx, payments};

#[derive(Clone, Debug)]
pub enum Step {
    /// With the channel and the receipt, unless there is nothing to pay.
    Pay(Option<(String, ReceiptId)>),
    Cancel,
    TimeoutClose,
    Ship {
        shipment: Shipment,
        confirm_within: Duration,
    },
    ConfirmReceipt,
    AutoConfirmReceipt,
    RefundClose,
    ReturnClose,
    ChangeAddress(CheckedAddress),
    ChangeShipment(Shipment),
    RefundLines {
        units: Vec<Units>,
        restock: bool,
        forfeits_reward: bool,
    },
    RefundAmount {
        forfeits_reward: bool,
    },
}

/// Tries one step from a snapshot. Only a win is recorded.
pub async fn advance(tx: &mut Tx, order: Order, step: Step, cause: &Cause) -> Result<Outcome<Order>> {
    let kind = step.event_type();
    let outcome = step.change(order, tx.now())?.apply(tx).await?;
    if let Outcome::Won(won) = &outcome {
        tx.record(won, kind, cause);
        close_payments(tx, std::slice::from_ref(won)).await?;
    }
    Ok(outcome)
}

/// Takes a step on each of some distinct orders, all or none, and returns those that changed.
pub async fn advance_all(tx: &mut Tx, steps: Vec<(Order, Step, &Cause)>) -> Result<Vec<Order>> {
    let (mut changes, mut records) = (Vec::new(), HashMap::new());
    for (order, step, cause) in steps {
        records.insert(order.sn.clone(), (step.event_type(), cause));
        changes.push(step.change(order, tx.now())?);
    }
    let wins = apply_all(tx, changes).await?;
    for won in &wins {
        let (kind, cause) = records[&won.row().sn];
        tx.record(won, kind, cause);
    }
    close_payments(tx, &wins).await?;
    Ok(wins.into_iter().map(Won::into_row).collect())
}

/// Once an order is paid or closed, its open payments must stop taking money.
async fn close_payments(tx: &mut Tx, wins: &[Won<Order>]) -> Result<()> {
    let left =
        |won: &&Won<Order>| won.from() == Some(OrderStatus::PendingPayment) && won.from() != Some(won.row().status);
    let sns: Vec<_> = wins.iter().filter(left).map(|won| &won.row().sn).collect();
    payments::poll_now(tx, &sns).await
}

impl Step {
    fn event_type(&self) -> EventType {
        match self {
            Self::Pay(_) => EventType::OrderPaid,
            Self::Cancel | Self::TimeoutClose | Self::RefundClose | Self::ReturnClose => EventType::OrderClosed,
            Self::Ship { .. } => EventType::OrderShipped,
            Self::ConfirmReceipt | Self::AutoConfirmReceipt => EventType::OrderCompleted,
            Self::ChangeAddress(_) => EventType::OrderAddressChanged,
            Self::ChangeShipment(_) => EventType::OrderShipmentChanged,
            Self::RefundLines { .. } => EventType::OrderLinesRefunded,
            Self::RefundAmount { .. } => EventType::OrderAmountRefunded,
        }
    }

    fn change(self, mut order: Order, now: Timestamp) -> Result<Change<Order>, IllegalTransition> {
        use OrderStatus::{Completed, PendingPayment, PendingShipment, Shipped};

        // Sets fields in the snapshot and in the statement alike, so the winner's row is the stored one.
        macro_rules! change {
            ($start:expr $(, $field:ident = $value:expr)*) => {{
                $(order.$field = $value;)*
                order.updated_at = now;
                $(let $field = order.$field.clone();)*
                $start(order)?$(.set(stringify!($field), $field))*.set("updated_at", now)
            }};
        }
        let event = |event: OrderEvent| move |order| Change::event(order, event);
        let edit = |name: &'static str, during: &'static [OrderStatus]| {
            move |order: Order| match during.contains(&order.status) {
                true => Ok(Change::edit(order, name)),
                false => Err(IllegalTransition { subject: "order", status: order.status.name(), event: name }),
            }
        };
        let close = |mut order: Order, reason: OrderEvent| {
            order.close_reason = Some(reason.name().into());
            (order.due_at, order.updated_at) = (None, now);
            let change = Change::event(order, reason)?.set("close_reason", reason.name());
            Ok(change.set("due_at", None::<Timestamp>).set("updated_at", now))
        };

        Ok(match self {
            Self::Pay(by) => {
                let (channel, receipt) = by.unzip();
                change!(
                    event(OrderEvent::Pay),
                    paid_at = Some(now),
                    payment_channel = channel,
                    receipt_id = receipt,
                    due_at = None
                )
            }
            Self::Cancel => close(order, OrderEvent::Cancel)?,
            Self::TimeoutClose => close(order, OrderEvent::TimeoutClose)?,
            Self::RefundClose => close(order, OrderEvent::RefundClose)?,
            Self::ReturnClose => close(order, OrderEvent::ReturnClose)?,
            Self::Ship { shipment, confirm_within } => {
                let tracking_key = code_key(shipment.tracking_number.as_str());
                let change = change!(
                    event(OrderEvent::Ship),
                    carrier = Some(shipment.carrier),
                    tracking_number = Some(shipment.tracking_number),
                    due_at = Some(now + confirm_within)
                );
                change.set("tracking_key", tracking_key)
            }
            Self::ConfirmReceipt => change!(event(OrderEvent::ConfirmReceipt), completed_at = Some(now), due_at = None),
            Self::AutoConfirmReceipt => {
                change!(event(OrderEvent::AutoConfirmReceipt), completed_at = Some(now), due_at = None)
            }
            Self::ChangeAddress(new) => {
                let address = Some(Json(new.address().clone()));
                let change = change!(edit("change_address", &[PendingPayment, PendingShipment]), address = address);
                change.set("phone_key", new.phone_key().to_owned())
            }
            Self::ChangeShipment(shipment) => {
                let tracking_key = code_key(shipment.tracking_number.as_str());
                let change = change!(
                    edit("change_shipment", &[Shipped, Completed]),
                    carrier = Some(shipment.carrier),
                    tracking_number = Some(shipment.tracking_number)
                );
                change.set("tracking_key", tracking_key)
            }
            Self::RefundLines { units, restock, forfeits_reward } => {
                order.refunded_lines.add(&units, restock);
                let totals = Json(order.refunded_lines.clone());
                let edit = edit("refund_lines", &[PendingShipment, Shipped, Completed]);
                change!(edit, reward_forfeited = order.reward_forfeited || forfeits_reward)
                    .set("refunded_lines", totals)
            }
            Self::RefundAmount { forfeits_reward } => {
                let edit = edit("refund_amount", &[PendingShipment, Shipped, Completed]);
                change!(edit, reward_forfeited = order.reward_forfeited || forfeits_reward)
            }
        })
    }
}

//! The two ends of an order.

use order_fsm::order::OrderEvent;
use order_types::{Refusal, Timestamp};

use super::cancellations;
use crate::Decision;

pub fn close(decision: &mut Decision, reason: OrderEvent, now: Timestamp) -> Result<(), Refusal> {
    cancellations::approve_on_closing(decision)?;
    decision.order.close_reason = Some(reason);
    decision.order.due_at = None;
    Ok(decision.fire(reason, now)?)
}

pub fn complete(decision: &mut Decision, event: OrderEvent, now: Timestamp) -> Result<(), Refusal> {
    decision.order.completed_at = Some(now);
    decision.order.due_at = None;
    Ok(decision.fire(event, now)?)
}

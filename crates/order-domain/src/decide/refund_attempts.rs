//! Getting a refund paid: what its provider reports, and what operators do when that fails.
//!
//! Reports come in any order, and may be about an attempt that an operator has since retried or made up for.

use std::time::Duration;

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_fsm::refund::{RefundEvent, RefundStatus};
use order_types::{Code, Label, Money, MovementId, Principal, RefundId, RefundReason, Refusal, Timestamp};

use super::refunds;
use crate::events::{Event, EventType};
use crate::{AttemptState, Decision, Movement, Order, Refund, RefundOutcome, RefundReport};

const REMARK_LENGTH_MAX: usize = 500;

fn find<'a>(order: &'a mut Order, id: &RefundId) -> Result<&'a mut Refund, Refusal> {
    let refund = order.ledger.refunds.iter_mut().find(|refund| refund.id == *id);
    refund.ok_or_else(|| Refusal::not_found("refund", id))
}

/// Under one key, a refund only goes from pending to succeeded to failed. So a report that goes backwards is stale.
pub fn record_report(
    decision: &mut Decision,
    report: &RefundReport,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    let before = find(&mut decision.order, &report.refund_id)?.clone();
    if before.channel.clone().map(Principal::Channel).as_ref() != Some(principal) {
        return Err(Refusal::not_found("refund", &before.id));
    }
    let state = decision.order.ledger.attempt_state(&before, report.attempt);
    let known_id = before.provider_id.filter(|_| before.attempt == report.attempt);
    let report = &RefundReport { provider_id: report.provider_id.clone().or(known_id), ..report.clone() };
    let refund = find(&mut decision.order, &report.refund_id)?;
    if matches!(report.outcome, RefundOutcome::Failed(_)) && state != AttemptState::Failed {
        refund.failed_attempts.push(report.attempt);
    }
    match (state, &report.outcome) {
        (AttemptState::Awaited, RefundOutcome::Pending(_)) => {
            note_report(refund, report);
            refund.due_at = report.ask_again_after.map(|pause| now + pause).or(refund.due_at);
            Ok(())
        }
        (AttemptState::Awaited, RefundOutcome::Refused(_) | RefundOutcome::Failed(_)) => {
            note_report(refund, report);
            advance(decision, &report.refund_id, RefundEvent::Fail, now)
        }
        (AttemptState::Awaited | AttemptState::GivenUp, RefundOutcome::Succeeded) => {
            pay_out(decision, report, principal, now)
        }
        (AttemptState::Paid, RefundOutcome::Failed(_)) => reverse(decision, report, principal, now),
        _ => Ok(()),
    }
}

fn note_report(refund: &mut Refund, report: &RefundReport) {
    let remark = match &report.outcome {
        RefundOutcome::Pending(remark) => remark.as_ref(),
        RefundOutcome::Refused(why) | RefundOutcome::Failed(why) => Some(why),
        RefundOutcome::Succeeded => None,
    };
    refund.failure = remark.map(|text| text.chars().take(REMARK_LENGTH_MAX).collect());
    refund.provider_id = report.provider_id.clone();
}

fn pay_out(
    decision: &mut Decision,
    report: &RefundReport,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    book(&mut decision.order, movement(report, now));
    let refund = find(&mut decision.order, &report.refund_id)?;
    if refund.status == RefundStatus::Succeeded {
        refund.extra_payouts += 1;
        refund.needs_review = true;
        return count_overpayment(decision, &report.refund_id, principal, now);
    }
    note_report(refund, report);
    advance(decision, &report.refund_id, RefundEvent::Succeed, now)
}

fn reverse(
    decision: &mut Decision,
    report: &RefundReport,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    book(&mut decision.order, Movement { is_reversal: true, ..movement(report, now) });
    let refund = find(&mut decision.order, &report.refund_id)?;
    if refund.extra_payouts > 0 {
        refund.extra_payouts -= 1;
        refund.needs_review &= refund.extra_payouts > 0;
        return count_overpayment(decision, &report.refund_id, principal, now);
    }
    note_report(refund, report);
    advance(decision, &report.refund_id, RefundEvent::Fail, now)
}

fn movement(report: &RefundReport, now: Timestamp) -> Movement {
    Movement {
        id: MovementId::generate(),
        refund_id: report.refund_id.clone(),
        attempt: Some(report.attempt),
        is_reversal: false,
        provider_id: report.provider_id.clone(),
        moved_at: now,
    }
}

/// The order's refunded total changes with no new version, so its time must move on for those who catch up by it.
fn book(order: &mut Order, movement: Movement) {
    order.updated_at = movement.moved_at.max(order.updated_at + Duration::from_millis(1));
    order.ledger.movements.push(movement);
}

/// Money that went out more than once counts against what is left to refund.
fn count_overpayment(
    decision: &mut Decision,
    id: &RefundId,
    principal: &Principal,
    now: Timestamp,
) -> Result<(), Refusal> {
    let refund = find(&mut decision.order, id)?;
    refund.version += 1;
    decision.events.push(Event::of_refund(EventType::RefundOverpaymentChanged, refund));
    if let Some(receipt_id) = refund.receipt_id.clone() {
        let ledger = &mut decision.order.ledger;
        let gone = Money::capped_total(ledger.refunds_of(&receipt_id).flat_map(Refund::payouts));
        for receipt in ledger.receipts.iter_mut().filter(|receipt| receipt.id == receipt_id) {
            receipt.committed = gone.min(receipt.amount);
        }
    }
    // A closed order was refunded less the extra payout. If that comes back, the buyer is owed it.
    if decision.order.status == OrderStatus::Closed {
        refunds::refund_the_rest(decision, RefundReason::OrderClosed, None, principal, now)?;
    }
    Ok(())
}

/// Follows the refund table. The caller has ruled out a repeat.
fn advance(decision: &mut Decision, id: &RefundId, event: RefundEvent, now: Timestamp) -> Result<(), Refusal> {
    let refund = find(&mut decision.order, id)?;
    refund.status = refund.status.on(event)?.to;
    refund.version += 1;
    refund.due_at = (refund.status == RefundStatus::Pending).then_some(now);
    refund.refunded_at = (refund.status == RefundStatus::Succeeded).then_some(now);
    let kind = match event {
        RefundEvent::Succeed | RefundEvent::SettleOffline => EventType::RefundSucceeded,
        RefundEvent::Fail => EventType::RefundFailed,
        RefundEvent::Retry => EventType::RefundRetried,
    };
    decision.events.push(Event::of_refund(kind, refund));
    Ok(())
}

pub fn retry(decision: &mut Decision, id: &RefundId, may_reuse_key: bool, now: Timestamp) -> Result<(), Refusal> {
    let refund = find(&mut decision.order, id)?;
    if !refund.status.on(RefundEvent::Retry)?.changed {
        return Ok(());
    }
    if !may_reuse_key || refund.failed_attempts.contains(&refund.attempt) {
        refund.attempt += 1;
    }
    refund.tries = 0;
    refund.provider_id = None;
    refund.failure = None;
    decision.note_staff_action("retry_refund", id.as_str());
    advance(decision, id, RefundEvent::Retry, now)
}

pub fn settle_offline(decision: &mut Decision, id: &RefundId, reference: Label, now: Timestamp) -> Result<(), Refusal> {
    let refund = find(&mut decision.order, id)?;
    if !refund.status.on(RefundEvent::SettleOffline)?.changed {
        return check_same_reference(refund, &reference);
    }
    refund.offline_reference = Some(reference.into());
    let payout = Movement {
        id: MovementId::generate(),
        refund_id: id.clone(),
        attempt: None,
        is_reversal: false,
        provider_id: None,
        moved_at: now,
    };
    book(&mut decision.order, payout);
    decision.note_staff_action("settle_refund_offline", id.as_str());
    advance(decision, id, RefundEvent::SettleOffline, now)
}

fn check_same_reference(refund: &Refund, reference: &Label) -> Result<(), Refusal> {
    let how = match &refund.offline_reference {
        Some(earlier) if earlier == reference.as_str() => return Ok(()),
        Some(earlier) => format!("as {earlier}"),
        None => "by its provider".to_owned(),
    };
    Err(Code::IllegalTransition.because(format!("the refund was already paid {how}")))
}

pub fn acknowledge(decision: &mut Decision, id: &RefundId) -> Result<(), Refusal> {
    let refund = find(&mut decision.order, id)?;
    if refund.needs_review {
        refund.needs_review = false;
        decision.note_staff_action("acknowledge_refund", id.as_str());
    }
    Ok(())
}

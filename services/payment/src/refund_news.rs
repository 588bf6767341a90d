//! What a provider says of one attempt at a refund, in a reply, a notice or a query, and what that does to the books.
//!
//! News comes in any order, and may be about an attempt that an operator has since retried or made up for.

use order_fsm::refund::{RefundEvent, RefundStatus};
use order_store::cas::Change;
use order_store::refunds::{self, Movement, Refund};
use order_store::{Cause, Conn, Error, Json, Result, Tx, sql};

use crate::channels::{RefundOutcome, RefundStanding};

/// What the books say of the attempt that the news is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The refund is pending under this attempt.
    Awaited,
    /// It was refused, or superseded before its end was known.
    GivenUp,
    Paid,
    /// The provider has ended it for good.
    Failed,
}

#[derive(Debug, PartialEq, Eq)]
enum Effect {
    Nothing,
    Remark,
    /// The refund fails, with no money moved.
    Fail,
    PayOut,
    Reverse,
}

/// Under one key, a refund only goes from pending to succeeded to failed. So news that goes backwards is stale.
fn effect(attempt: Attempt, news: &RefundOutcome) -> Effect {
    match (attempt, news) {
        (Attempt::Awaited, RefundOutcome::Pending(_)) => Effect::Remark,
        (Attempt::Awaited, RefundOutcome::Refused(_) | RefundOutcome::Failed(_)) => Effect::Fail,
        (Attempt::Awaited | Attempt::GivenUp, RefundOutcome::Succeeded) => Effect::PayOut,
        (Attempt::Paid, RefundOutcome::Failed(_)) => Effect::Reverse,
        _ => Effect::Nothing,
    }
}

pub async fn attempt_of(conn: &mut Conn, refund: &Refund, number: i64) -> Result<Attempt> {
    Ok(if refunds::paid_attempts(conn, &refund.id).await?.contains(&number) {
        Attempt::Paid
    } else if refund.failed_attempts().contains(&number) {
        Attempt::Failed
    } else if refund.status == RefundStatus::Pending && refund.attempt == number {
        Attempt::Awaited
    } else {
        Attempt::GivenUp
    })
}

/// Records what a provider says of the refund under `key`. A key that is not ours is left to reconciliation.
pub async fn record(tx: &mut Tx, channel: &str, key: &str, news: &RefundStanding, cause: &Cause) -> Result<()> {
    let Some((id, number)) = Refund::id_in(key).zip(Refund::attempt_in(key)) else { return Ok(()) };
    let refund = match refunds::lock(tx, &id).await {
        Ok(refund) if refund.channel.as_deref() == Some(channel) => refund,
        Ok(_) | Err(Error::Refused(_)) => return Ok(()),
        Err(error) => return Err(error),
    };
    let attempt = attempt_of(tx, &refund, number).await?;
    if matches!(news.outcome, RefundOutcome::Failed(_)) && attempt != Attempt::Failed {
        let failed = [refund.failed_attempts(), &[number]].concat();
        sql("UPDATE refunds SET failed_attempts = ? WHERE id = ?").bind(Json(failed)).bind(&id).run(tx).await?;
    }
    let known_id = refund.provider_id.clone().filter(|_| refund.attempt == number);
    let provider_id = news.provider_id.clone().or(known_id);
    let movement = |is_reversal| Movement { attempt: Some(number), is_reversal, provider_id: provider_id.clone() };
    let remark = remark(&news.outcome);
    match effect(attempt, &news.outcome) {
        Effect::Nothing => Ok(()),
        Effect::Remark => {
            let update = sql("UPDATE refunds SET provider_id = ?, failure = ? WHERE id = ?");
            update.bind(provider_id).bind(remark).bind(&id).run(tx).await.map(drop)
        }
        Effect::Fail => fail(tx, refund, provider_id, remark, cause).await,
        Effect::PayOut => {
            refunds::book(tx, &refund, movement(false)).await?;
            succeed(tx, refund, provider_id, cause).await
        }
        Effect::Reverse => {
            refunds::book(tx, &refund, movement(true)).await?;
            match refund.extra_payouts {
                0 => fail(tx, refund, provider_id, remark, cause).await,
                extra => refunds::set_extra_payouts(tx, refund, extra - 1, cause).await,
            }
        }
    }
}

fn remark(outcome: &RefundOutcome) -> Option<String> {
    let text = match outcome {
        RefundOutcome::Pending(remark) => remark.as_ref()?,
        RefundOutcome::Refused(why) | RefundOutcome::Failed(why) => why,
        RefundOutcome::Succeeded => return None,
    };
    Some(text.chars().take(500).collect())
}

async fn succeed(tx: &mut Tx, refund: Refund, provider_id: Option<String>, cause: &Cause) -> Result<()> {
    if refund.status == RefundStatus::Succeeded {
        tracing::error!(order_sn = %refund.order_sn, refund_id = %refund.id, "a refund was paid twice");
        let count = refund.extra_payouts + 1;
        return refunds::set_extra_payouts(tx, refund, count, cause).await;
    }
    refunds::advance(tx, refund, RefundEvent::Succeed, cause, |change| change.set("provider_id", provider_id)).await?;
    Ok(())
}

async fn fail(
    tx: &mut Tx,
    refund: Refund,
    provider_id: Option<String>,
    why: Option<String>,
    cause: &Cause,
) -> Result<()> {
    tracing::error!(channel = refund.channel, order_sn = %refund.order_sn, refund_id = %refund.id, why, "a refund failed");
    let fields = |change: Change<Refund>| change.set("provider_id", provider_id).set("failure", why);
    refunds::advance(tx, refund, RefundEvent::Fail, cause, fields).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Effect::*;
    use super::*;

    #[test]
    fn every_success_is_booked_once_and_only_a_failure_reverses_it() {
        let news = [
            RefundOutcome::Pending(None),
            RefundOutcome::Succeeded,
            RefundOutcome::Refused("no balance".into()),
            RefundOutcome::Failed("account closed".into()),
        ];
        for (attempt, expected) in [
            (Attempt::Awaited, [Remark, PayOut, Fail, Fail]),
            (Attempt::GivenUp, [Nothing, PayOut, Nothing, Nothing]),
            (Attempt::Paid, [Nothing, Nothing, Nothing, Reverse]),
            (Attempt::Failed, [Nothing, Nothing, Nothing, Nothing]),
        ] {
            assert_eq!(news.each_ref().map(|news| effect(attempt, news)), expected, "{attempt:?}");
        }
    }
}

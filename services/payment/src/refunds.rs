//! What operators do to refunds.

use order_fsm::order::OrderStatus;
use order_fsm::refund::RefundEvent;
use order_pricing::Claim;
use order_store::refunds::{self, Movement};
use order_store::{Cause, Result, Tx, keys, orders, sql};
use order_types::{Code, RefundId, merge_lines};
use orderly_proto::payment::{Changed, RefundClose, RefundOrder, RefundRef, SettleRefund};

use crate::channels::Channels;

pub async fn request(tx: &mut Tx, request: &RefundOrder, cause: &Cause) -> Result<RefundRef> {
    let claim = match request.amount {
        Some(amount) => Claim::Amount(amount),
        None => Claim::Lines { units: merge_lines(request.lines.clone())?, restock: request.restock },
    };
    let id = RefundId::generate();
    if let Some(earlier) = keys::claim(tx, &request.keyed, id.as_str()).await? {
        return Ok(RefundRef { id: earlier.parse()? });
    }
    let order = orders::lock(tx, &request.order_sn, None).await?;
    order.check_version(request.expected_version)?;
    refunds::grant(tx, order, &id, &claim, cause).await?;
    Ok(RefundRef { id })
}

pub async fn close_order(tx: &mut Tx, request: &RefundClose, cause: &Cause) -> Result<Changed> {
    let order = orders::lock(tx, &request.order_sn, None).await?;
    // A repeat finds the version that its first copy made.
    if order.status != OrderStatus::Closed {
        order.check_version(request.expected_version)?;
    }
    Ok(Changed { changed: refunds::close_order(tx, order, cause).await? })
}

pub async fn retry(tx: &mut Tx, channels: &Channels, id: &RefundId, cause: &Cause) -> Result<Changed> {
    let refund = refunds::lock(tx, id).await?;
    let channel = channels.all().find(|channel| refund.channel.as_deref() == Some(channel.name()));
    let is_key_spent = refund.failed_attempts().contains(&refund.attempt)
        || channel.is_some_and(|channel| !channel.keeps_key_after_refusal());
    let attempt = refund.attempt + i64::from(is_key_spent);
    let changed =
        refunds::advance(tx, refund, RefundEvent::Retry, cause, |change| change.set("attempt", attempt)).await?;
    noted(tx, changed, "retry_refund", id, cause).await
}

pub async fn settle_offline(tx: &mut Tx, request: &SettleRefund, cause: &Cause) -> Result<Changed> {
    let SettleRefund { id, reference } = request;
    let refund = refunds::lock(tx, id).await?;
    let changed = refunds::advance(tx, refund.clone(), RefundEvent::SettleOffline, cause, |change| {
        change.set("offline_reference", reference.clone())
    })
    .await?;
    if changed {
        refunds::book(tx, &refund, Movement { attempt: None, is_reversal: false, provider_id: None }).await?;
    } else if refund.offline_reference.as_deref() != Some(reference.as_str()) {
        let how = refund.offline_reference.map_or("by its provider".into(), |earlier| format!("as {earlier}"));
        return Err(Code::IllegalTransition.because(format!("the refund was already paid {how}")).into());
    }
    noted(tx, changed, "settle_refund_offline", id, cause).await
}

/// Records that an operator has seen to an overpayment.
pub async fn acknowledge(tx: &mut Tx, id: &RefundId, cause: &Cause) -> Result<Changed> {
    let changed = refunds::lock(tx, id).await?.needs_review;
    sql("UPDATE refunds SET needs_review = FALSE WHERE id = ?").bind(id).run(tx).await?;
    noted(tx, changed, "acknowledge_refund", id, cause).await
}

async fn noted(tx: &mut Tx, changed: bool, action: &str, id: &RefundId, cause: &Cause) -> Result<Changed> {
    if changed {
        tx.note_action(cause, action, id.as_str()).await?;
    }
    Ok(Changed { changed })
}

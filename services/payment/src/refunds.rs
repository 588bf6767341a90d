//! What operators and providers do to refunds.

use order_fsm::refund::{RefundEvent, RefundStatus};
use order_pricing::Claim;
use order_store::refunds::{self, Refund};
use order_store::{Cause, Result, Tx, keys, orders, sql};
use order_types::{OrderSn, RefundId, merge_lines};
use orderly_proto::payment::{Changed, RefundOrder, RefundRef, SettleRefund};

use crate::channels::{RefundOutcome, RefundStanding};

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
    refunds::grant(tx, order, &id, &claim, cause).await?;
    Ok(RefundRef { id })
}

pub async fn close_order(tx: &mut Tx, sn: &OrderSn, cause: &Cause) -> Result<Changed> {
    let order = orders::lock(tx, sn, None).await?;
    Ok(Changed { changed: refunds::close_order(tx, order, cause).await? })
}

pub async fn retry(tx: &mut Tx, id: &RefundId, cause: &Cause) -> Result<Changed> {
    let refund = refunds::load(tx, id).await?;
    let changed = refunds::advance(tx, refund, RefundEvent::Retry, cause, |change| change).await?;
    noted(tx, changed, "retry_refund", id, cause).await
}

pub async fn settle_offline(
    tx: &mut Tx,
    SettleRefund { id, reference }: &SettleRefund,
    cause: &Cause,
) -> Result<Changed> {
    let (refund, event) = (refunds::load(tx, id).await?, RefundEvent::SettleOffline);
    let changed =
        refunds::advance(tx, refund, event, cause, |change| change.set("offline_reference", reference.clone()));
    let changed = changed.await?;
    noted(tx, changed, "settle_refund_offline", id, cause).await
}

async fn noted(tx: &mut Tx, changed: bool, action: &str, id: &RefundId, cause: &Cause) -> Result<Changed> {
    if changed {
        tx.note_action(cause, action, id.as_str()).await?;
    }
    Ok(Changed { changed })
}

/// Records what a provider says of the refund under `key`, in a reply or in a notice.
///
/// Under one key a refund only goes from pending to succeeded to failed, so news that goes backwards is stale.
pub async fn record(tx: &mut Tx, channel: &str, key: &str, standing: &RefundStanding, cause: &Cause) -> Result<()> {
    let query =
        sql("SELECT * FROM refunds WHERE id = ? AND channel = ? FOR UPDATE").bind(Refund::id_in(key)).bind(channel);
    let is_current = |refund: &Refund| refund.channel_key() == key && refund.offline_reference.is_none();
    let Some(refund) = query.optional::<Refund>(tx).await?.filter(is_current) else { return Ok(()) };
    let provider_id = standing.provider_id.clone().or(refund.provider_id.clone());
    let brief = |text: &String| text.chars().take(500).collect::<String>();
    match (&standing.outcome, refund.status) {
        (RefundOutcome::Pending(remark), RefundStatus::Pending) => {
            let update = sql("UPDATE refunds SET provider_id = ?, failure = ? WHERE id = ?").bind(provider_id);
            update.bind(remark.as_ref().map(brief)).bind(&refund.id).run(tx).await?;
        }
        // With no id from the provider, the failure was only the refusal of a request, and money that has moved outweighs it.
        (RefundOutcome::Succeeded, status) if status == RefundStatus::Pending || refund.provider_id.is_none() => {
            refunds::advance(tx, refund, RefundEvent::Succeed, cause, |change| change.set("provider_id", provider_id))
                .await?;
        }
        (RefundOutcome::Failed(why), RefundStatus::Pending | RefundStatus::Succeeded) => {
            tracing::error!(channel, order_sn = %refund.order_sn, refund_id = %refund.id, why, "a refund failed");
            refunds::advance(tx, refund, RefundEvent::Fail, cause, |change| {
                change.set("provider_id", provider_id).set("failure", brief(why))
            })
            .await?;
        }
        _ => {}
    }
    Ok(())
}

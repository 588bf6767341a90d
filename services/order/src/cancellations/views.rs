//! What the API shows of a cancellation.

use order_domain::{Cancellation, CancellationKind, Order};
use order_types::{Principal, Refusal};
use orderly_api::cancellations::CancellationView;

use crate::orders::views::units;

pub fn cancellation(shown: Cancellation, viewer: &Principal) -> CancellationView {
    let kind = shown.kind();
    let sees_all = viewer.is_staff() || kind == CancellationKind::BuyerRequest;
    CancellationView {
        id: shown.id,
        order_sn: shown.order_sn,
        member_id: shown.member_id,
        kind: <&str>::from(kind).to_owned(),
        status: shown.status,
        lines: shown.lines.iter().map(units).collect(),
        location: shown.location.filter(|_| sees_all),
        reason: shown.reason.filter(|_| sees_all).map(String::from),
        message: shown.message.map(String::from),
        refund_id: shown.refund_id,
        created_at: shown.created_at,
    }
}

pub fn cancellation_in(order: Order, id: &str, viewer: &Principal) -> Result<CancellationView, Refusal> {
    let found = order.cancellations.into_iter().find(|it| it.id.as_str() == id);
    Ok(cancellation(found.ok_or_else(|| Refusal::not_found("cancellation", id))?, viewer))
}

//! What the API shows of a return.

use order_domain::{LineUnits, Order, Return};
use order_types::{Refusal, ReturnId};
use orderly_api::returns::ReturnView;

pub fn of_return(shown: Return) -> ReturnView {
    ReturnView {
        id: shown.id,
        order_sn: shown.order_sn,
        member_id: shown.member_id,
        status: shown.status,
        lines: LineUnits::by_sku(&shown.lines),
        reason: shown.reason.map(String::from),
        refund_amount: shown.refund_amount,
        currency: shown.currency,
        refund_id: shown.refund_id,
        shipment: shown.shipment.map(Into::into),
        created_at: shown.created_at,
    }
}

pub fn return_in(order: Order, id: &ReturnId) -> Result<ReturnView, Refusal> {
    order.returns.into_iter().find(|it| it.id == *id).map(of_return).ok_or_else(|| Refusal::not_found("return", id))
}

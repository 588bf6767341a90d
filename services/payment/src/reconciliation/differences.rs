//! Wording what differs between a statement and our records.

use order_domain::{Receipt, Refund};
use order_types::{Currency, Money, OrderSn};
use orderly_api::payments::{Difference, DifferenceKind};

use crate::channels::{ReceivedFunds, RefundEntry};

fn sum(amount: Money, currency: &Currency) -> Option<String> {
    Some(format!("{} {currency}", amount.to_decimal(currency.decimals())))
}

pub fn about_payment(kind: DifferenceKind, ours: Option<&Receipt>, theirs: Option<&ReceivedFunds>) -> Difference {
    Difference {
        kind,
        is_refund: false,
        order_sn: ours.map(|receipt| receipt.order_sn.clone()),
        id: ours.map(|receipt| receipt.payment_id.to_string()),
        provider_id: theirs.map(|funds| &funds.transaction_id).or(ours.map(|receipt| &receipt.transaction_id)).cloned(),
        ours: ours.and_then(|receipt| sum(receipt.amount, &receipt.currency)),
        theirs: theirs.and_then(|funds| sum(funds.amount, &funds.currency)),
    }
}

pub fn about_refund(
    kind: DifferenceKind,
    sn: Option<&OrderSn>,
    ours: Option<&Refund>,
    theirs: Option<&RefundEntry>,
) -> Difference {
    let provider_id = theirs.and_then(|entry| entry.provider_id.as_ref().or(entry.key.as_ref()));
    Difference {
        kind,
        is_refund: true,
        order_sn: sn.cloned(),
        id: ours.map(|refund| refund.id.to_string()),
        provider_id: provider_id.or(ours.and_then(|refund| refund.provider_id.as_ref())).cloned(),
        ours: ours.and_then(|refund| sum(refund.amount, &refund.currency)),
        theirs: theirs.and_then(|entry| sum(entry.amount, &entry.currency)),
    }
}

pub fn judge_payment(funds: &ReceivedFunds, receipt: Option<&Receipt>, was_known: bool) -> Option<Difference> {
    let kind = match receipt {
        None => DifferenceKind::NotOurs,
        Some(_) if !was_known => DifferenceKind::Recovered,
        Some(ours) if (ours.amount, &ours.currency) != (funds.amount, &funds.currency) => DifferenceKind::AmountDiffers,
        Some(_) => return None,
    };
    Some(about_payment(kind, receipt, Some(funds)))
}

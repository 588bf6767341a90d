//! An order's money, in and out.

use order_fsm::refund::RefundStatus;
use order_pricing::{Charge, TaxTotals};
use order_types::{
    Currency, MemberId, Money, MovementId, OrderSn, PaymentId, ReceiptId, RefundId, RefundReason, Text, Timestamp,
};
use serde::{Deserialize, Serialize};

use crate::LineUnits;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The receipt that paid the order. Every other receipt is refunded in full.
    pub paid_by: Option<ReceiptId>,
    pub receipts: Vec<Receipt>,
    pub refunds: Vec<Refund>,
    pub movements: Vec<Movement>,
}

/// Money that has arrived. It is always recorded, once, whatever became of its order.
#[derive(Clone, Debug, PartialEq)]
pub struct Receipt {
    pub id: ReceiptId,
    pub payment_id: PaymentId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub channel: String,
    pub transaction_id: String,
    pub amount: Money,
    pub currency: Currency,
    /// The sum of its refunds. A failed one still counts, as its money is still owed.
    pub committed: Money,
    pub received_at: Timestamp,
}

/// Money that is to go back.
#[derive(Clone, Debug, PartialEq)]
pub struct Refund {
    pub id: RefundId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub status: RefundStatus,
    pub version: i64,
    /// Absent, as are payment and channel, if the order cost nothing.
    pub receipt_id: Option<ReceiptId>,
    pub payment_id: Option<PaymentId>,
    pub channel: Option<String>,
    pub amount: Money,
    pub currency: Currency,
    pub reason: RefundReason,
    pub lines: Vec<LineUnits>,
    /// They add up to the amount. It has none if its money never paid the order, or if it was stored without them.
    pub shares: Vec<RefundShare>,
    /// Whether all its units went back on sale.
    pub restock: bool,
    /// For staff only.
    pub note: Option<Text>,
    /// From 0. It rises when an operator retries the refund and the provider needs a new key.
    pub attempt: i64,
    /// Calls to the provider in this attempt.
    pub tries: i64,
    /// When to call the provider next.
    pub due_at: Option<Timestamp>,
    pub sent_at: Option<Timestamp>,
    pub provider_id: Option<String>,
    pub failure: Option<String>,
    pub offline_reference: Option<String>,
    pub actor: String,
    pub created_at: Timestamp,
    pub refunded_at: Option<Timestamp>,
    /// The attempts that the provider has ended for good. A later report of their success is stale.
    pub failed_attempts: Vec<i64>,
    /// How often the money has gone out beyond the once that was meant.
    pub extra_payouts: i64,
    /// Set by an extra payout, until an operator acknowledges it.
    pub needs_review: bool,
}

/// What a refund gives back of one line, or of one part of the shipping fee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefundShare {
    /// Its place among the order's charges.
    pub charge_index: usize,
    pub given_back: Charge,
}

/// One time that a refund's money left or came back.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub id: MovementId,
    pub refund_id: RefundId,
    /// `None` for money that was paid by other means.
    pub attempt: Option<i64>,
    pub is_reversal: bool,
    pub provider_id: Option<String>,
    pub moved_at: Timestamp,
}

/// What the ledger says of one attempt at a refund.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttemptState {
    /// The refund is pending under this attempt.
    Awaited,
    /// It was refused, or superseded before its end was known.
    GivenUp,
    Paid,
    /// The provider has ended it for good.
    Failed,
}

impl Ledger {
    pub fn paying_receipt(&self) -> Option<&Receipt> {
        self.receipts.iter().find(|receipt| Some(&receipt.id) == self.paid_by.as_ref())
    }

    pub fn refund(&self, id: &RefundId) -> Option<&Refund> {
        self.refunds.iter().find(|refund| refund.id == *id)
    }

    /// What is left to refund of the money that paid the order.
    pub fn refundable(&self) -> Money {
        let left = self.paying_receipt().and_then(|receipt| receipt.amount.minus(receipt.committed).ok());
        left.unwrap_or_default()
    }

    /// What has gone back of the money that paid the order.
    pub fn refunded(&self) -> Money {
        let Some(receipt_id) = &self.paid_by else { return Money::ZERO };
        let succeeded = self.refunds_of(receipt_id).filter(|refund| refund.status == RefundStatus::Succeeded);
        Money::capped_total(succeeded.flat_map(Refund::payouts))
    }

    pub(crate) fn refunds_of(&self, receipt_id: &ReceiptId) -> impl Iterator<Item = &Refund> {
        self.refunds.iter().filter(move |refund| refund.receipt_id.as_ref() == Some(receipt_id))
    }

    pub fn attempt_state(&self, refund: &Refund, attempt: i64) -> AttemptState {
        let own = self.movements.iter().filter(|it| it.refund_id == refund.id && it.attempt == Some(attempt));
        let payouts: i64 = own.map(|movement| if movement.is_reversal { -1 } else { 1 }).sum();
        if payouts > 0 {
            AttemptState::Paid
        } else if refund.failed_attempts.contains(&attempt) {
            AttemptState::Failed
        } else if refund.status == RefundStatus::Pending && refund.attempt == attempt {
            AttemptState::Awaited
        } else {
            AttemptState::GivenUp
        }
    }
}

impl Refund {
    pub fn tax_totals(&self) -> TaxTotals {
        TaxTotals::of(self.shares.iter().map(|share| &share.given_back))
    }

    /// The provider's idempotency key for the present attempt.
    pub fn channel_key(&self) -> String {
        match self.attempt {
            0 => self.id.to_string(),
            attempt => format!("{}_{attempt}", self.id),
        }
    }

    /// The refund and the attempt that a provider's key names.
    pub fn parse_channel_key(key: &str) -> Option<(RefundId, i64)> {
        let (id, suffix) = key.split_at_checked(30)?;
        let attempt = match suffix {
            "" => 0,
            suffix => suffix.strip_prefix('_')?.parse().ok().filter(|&attempt| attempt > 0)?,
        };
        Some((id.parse().ok()?, attempt))
    }

    /// Its amount, and that again for each extra payout.
    pub(crate) fn payouts(&self) -> impl Iterator<Item = Money> {
        (0..=self.extra_payouts).map(|_| self.amount)
    }

    pub fn overpaid(&self) -> i64 {
        self.amount.minor_units().saturating_mul(self.extra_payouts)
    }
}

//! The whole of one order.

use std::collections::BTreeMap;
use std::time::Duration;

use order_fsm::order::{OrderEvent, OrderStatus};
use order_pricing::{Amounts, Quote};
use order_types::{Address, Code, CouponCode, Currency, MemberId, OrderSn, Refusal, Shipment, Text, Timestamp, Units};

use crate::{Ledger, Line, LineCounts, LineId, LineUnits, Parcel, Return};

/// It is priced once, when it is placed. Every later figure is derived from its lines, parcels, ledger and returns.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub sn: OrderSn,
    pub member_id: MemberId,
    pub status: OrderStatus,
    pub version: i64,
    pub currency: Currency,
    pub amounts: Amounts,
    pub coupon: Option<CouponCode>,
    pub points_spent: i64,
    /// Absent once the member has been erased.
    pub address: Option<Address>,
    pub note: Option<Text>,
    pub pay_by: Timestamp,
    /// When the sweep next looks at it: for its payment timeout, or its automatic receipt.
    pub due_at: Option<Timestamp>,
    pub paid_at: Option<Timestamp>,
    pub payment_channel: Option<String>,
    pub completed_at: Option<Timestamp>,
    pub close_reason: Option<OrderEvent>,
    /// Set by the refund that leaves nothing of a completed order.
    pub reward_forfeited: bool,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub lines: Vec<Line>,
    /// Oldest first, as are the returns.
    pub parcels: Vec<Parcel>,
    pub ledger: Ledger,
    pub returns: Vec<Return>,
}

pub struct NewOrder {
    pub sn: OrderSn,
    pub member_id: MemberId,
    pub quote: Quote,
    pub currency: Currency,
    pub coupon: Option<CouponCode>,
    pub address: Address,
    pub note: Option<Text>,
    /// The time to pay, unless a SKU sets its own.
    pub usual_pay_within: Duration,
}

impl Order {
    pub fn new(new: NewOrder, now: Timestamp) -> Self {
        let own_window = new.quote.pay_within_seconds.map(|seconds| Duration::from_secs(seconds.unsigned_abs()));
        let pay_by = now + own_window.unwrap_or(new.usual_pay_within);
        let lines = new.quote.lines.into_iter().enumerate();
        Self {
            sn: new.sn,
            member_id: new.member_id,
            status: OrderStatus::PendingPayment,
            version: 0,
            currency: new.currency,
            amounts: new.quote.amounts,
            coupon: new.coupon,
            points_spent: new.quote.points_spent,
            address: Some(new.address),
            note: new.note,
            pay_by,
            due_at: Some(pay_by),
            paid_at: None,
            payment_channel: None,
            completed_at: None,
            close_reason: None,
            reward_forfeited: false,
            created_at: now,
            updated_at: now,
            lines: lines.map(|(index, quoted)| Line::new(LineId::at(index), quoted)).collect(),
            parcels: Vec::new(),
            ledger: Ledger::default(),
            returns: Vec::new(),
        }
    }

    /// Each line, with what has become of its units.
    pub fn counted_lines(&self) -> Vec<(&Line, LineCounts)> {
        let mut counts: BTreeMap<LineId, LineCounts> = BTreeMap::new();
        for units in self.parcels.iter().flat_map(|parcel| &parcel.lines) {
            counts.entry(units.line_id).or_default().shipped += units.quantity.get();
        }
        for refund in &self.ledger.refunds {
            for units in &refund.lines {
                let counts = counts.entry(units.line_id).or_default();
                counts.refunded += units.quantity.get();
                counts.restocked += if refund.restock { units.quantity.get() } else { 0 };
            }
        }
        let open_returns = self.returns.iter().filter(|it| it.status.is_open());
        for units in open_returns.flat_map(|it| &it.lines) {
            counts.entry(units.line_id).or_default().in_returns += units.quantity.get();
        }
        let mut counted = Vec::new();
        for line in &self.lines {
            counted.push((line, LineCounts { ordered: line.quantity, ..counts.remove(&line.id).unwrap_or_default() }));
        }
        counted
    }

    /// The carrier and number of the latest parcel.
    pub fn shipment(&self) -> Option<&Shipment> {
        self.parcels.last()?.shipment.as_ref()
    }

    /// Finds the lines that a request names by their SKUs.
    pub(crate) fn find_lines(&self, wanted: &[Units]) -> Result<Vec<LineUnits>, Refusal> {
        let mut found = Vec::new();
        for Units { sku, quantity } in wanted {
            let line = self.lines.iter().find(|line| line.sku == *sku);
            let line = line.ok_or_else(|| Code::UnknownSku.because(format!("the order has no line for `{sku}`")))?;
            found.push(LineUnits { line_id: line.id, sku: sku.clone(), quantity: *quantity });
        }
        Ok(found)
    }
}

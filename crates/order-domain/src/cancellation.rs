//! Paid units that may not be sent after all. They stay off the pick list until support decides.

use order_fsm::cancellation::CancellationStatus;
use order_types::{CancellationId, LocationCode, MemberId, OrderSn, RefundId, Text, Timestamp};
use serde::Serialize;

use crate::LineUnits;

#[derive(Clone, Debug, PartialEq)]
pub struct Cancellation {
    pub id: CancellationId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub status: CancellationStatus,
    pub version: i64,
    pub lines: Vec<LineUnits>,
    /// Where a packer did not find the units. Absent if the buyer asked.
    pub location: Option<LocationCode>,
    pub reason: Option<Text>,
    /// What support said with its decision.
    pub message: Option<Text>,
    /// Absent on an approved one if its whole order was refunded.
    pub refund_id: Option<RefundId>,
    pub created_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, utoipa::ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CancellationKind {
    BuyerRequest,
    ShortPick,
}

impl Cancellation {
    pub fn kind(&self) -> CancellationKind {
        if self.location.is_some() { CancellationKind::ShortPick } else { CancellationKind::BuyerRequest }
    }

    pub fn is_open(&self) -> bool {
        self.status == CancellationStatus::Requested
    }
}

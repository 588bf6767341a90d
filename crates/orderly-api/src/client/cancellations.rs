//! Calls about cancelling paid units.

use order_types::{CancellationId, IdempotencyKey, OrderSn, Page};
use reqwest::Method;

use super::{Call, Client};
use crate::cancellations::{
    CancellationChange, CancellationFilter, CancellationRequest, CancellationView, Reply, ShortPick,
};
use crate::orders::Precondition;

impl Client {
    /// Ask to cancel paid units that have not left.
    pub fn request_cancellation(
        &self,
        sn: &OrderSn,
        key: &IdempotencyKey,
        request: &CancellationRequest,
    ) -> Call<CancellationView> {
        self.call(Method::POST, &["v1", "orders", sn.as_str(), "cancellations"]).key(Some(key)).json(request)
    }

    /// List my order's cancellations.
    pub fn list_cancellations(&self, sn: &OrderSn, filter: &CancellationFilter) -> Call<Page<CancellationView>> {
        self.call(Method::GET, &["v1", "orders", sn.as_str(), "cancellations"]).query(filter)
    }

    /// Withdraw my request to cancel.
    pub fn withdraw_cancellation(&self, id: &CancellationId, precondition: &Precondition) -> Call<CancellationChange> {
        self.call(Method::POST, &["v1", "cancellations", id.as_str(), "withdraw"]).json(precondition)
    }

    /// Report units that are not on their shelf.
    pub fn report_short_pick(&self, sn: &OrderSn, key: &IdempotencyKey, report: &ShortPick) -> Call<CancellationView> {
        self.call(Method::POST, &["v1", "admin", "orders", sn.as_str(), "short-picks"]).key(Some(key)).json(report)
    }

    /// List an order's cancellations.
    pub fn inspect_cancellations(&self, sn: &OrderSn, filter: &CancellationFilter) -> Call<Page<CancellationView>> {
        self.call(Method::GET, &["v1", "admin", "orders", sn.as_str(), "cancellations"]).query(filter)
    }

    /// List cancellations.
    pub fn search_cancellations(&self, filter: &CancellationFilter) -> Call<Page<CancellationView>> {
        self.call(Method::GET, &["v1", "admin", "cancellations"]).query(filter)
    }

    /// Read a cancellation.
    pub fn inspect_cancellation(&self, id: &CancellationId) -> Call<CancellationView> {
        self.call(Method::GET, &["v1", "admin", "cancellations", id.as_str()])
    }

    /// Approve a cancellation, which refunds its units.
    pub fn approve_cancellation(&self, id: &CancellationId, reply: &Reply) -> Call<CancellationChange> {
        self.call(Method::POST, &["v1", "admin", "cancellations", id.as_str(), "approve"]).json(reply)
    }

    /// Reject a cancellation, which puts its units back on the pick list.
    pub fn reject_cancellation(&self, id: &CancellationId, reply: &Reply) -> Call<CancellationChange> {
        self.call(Method::POST, &["v1", "admin", "cancellations", id.as_str(), "reject"]).json(reply)
    }
}

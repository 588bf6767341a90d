//! Calls for operators.

use order_types::{OrderSn, Page, Paging};
use reqwest::Method;

use super::{Call, Client, Unparsed};
use crate::operations::{AuditReport, ParkedMessage, Pauses, StaffAction};

impl Client {
    /// Check that the gateway is running.
    pub fn health(&self) -> Call<Unparsed> {
        self.call(Method::GET, &["healthz"])
    }

    /// Check the books against the promises.
    pub fn run_audit(&self) -> Call<AuditReport> {
        self.call(Method::GET, &["v1", "admin", "audit"])
    }

    /// Apply any effect of one order that inventory lacks.
    pub fn resettle_order(&self, sn: &OrderSn) -> Call<()> {
        self.call(Method::POST, &["v1", "admin", "orders", sn.as_str(), "resettle"])
    }

    /// Read what is paused.
    pub fn get_pauses(&self) -> Call<Pauses> {
        self.call(Method::GET, &["v1", "admin", "pauses"])
    }

    /// Pause or resume placement and timeouts.
    pub fn put_pauses(&self, pauses: &Pauses) -> Call<Pauses> {
        self.call(Method::PUT, &["v1", "admin", "pauses"]).json(pauses)
    }

    /// List messages that no consumer could understand.
    pub fn list_parked(&self, paging: &Paging) -> Call<Page<ParkedMessage>> {
        self.call(Method::GET, &["v1", "admin", "parked-messages"]).query(paging)
    }

    /// Send a parked message back to its queue.
    pub fn replay_parked(&self, id: &str) -> Call<()> {
        self.call(Method::POST, &["v1", "admin", "parked-messages", id, "replay"])
    }

    /// Discard a parked message.
    pub fn discard_parked(&self, id: &str) -> Call<()> {
        self.call(Method::DELETE, &["v1", "admin", "parked-messages", id])
    }

    /// Read who did what to refunds, returns, webhooks, members and controls.
    pub fn list_order_actions(&self, paging: &Paging) -> Call<Page<StaffAction>> {
        self.call(Method::GET, &["v1", "admin", "actions", "orders"]).query(paging)
    }

    /// Read who did what to SKUs, promotions, coupons, shipping rates and tax.
    pub fn list_inventory_actions(&self, paging: &Paging) -> Call<Page<StaffAction>> {
        self.call(Method::GET, &["v1", "admin", "actions", "inventory"]).query(paging)
    }
}

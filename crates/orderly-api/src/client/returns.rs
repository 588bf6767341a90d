//! Calls about returns.

use order_types::{IdempotencyKey, OrderSn, Page, ReturnId, Shipment};
use reqwest::Method;

use super::{Call, Client};
use crate::cancellations::Reply;
use crate::returns::{Approval, Reception, ReturnChange, ReturnRequest, ReturnStatusFilter, ReturnView};

impl Client {
    /// Ask to return or exchange units that have been sent.
    pub fn request_return(&self, sn: &OrderSn, key: &IdempotencyKey, request: &ReturnRequest) -> Call<ReturnView> {
        self.call(Method::POST, &["v1", "orders", sn.as_str(), "returns"]).key(Some(key)).json(request)
    }

    /// List my order's returns.
    pub fn list_order_returns(&self, sn: &OrderSn, filter: &ReturnStatusFilter) -> Call<Page<ReturnView>> {
        self.call(Method::GET, &["v1", "orders", sn.as_str(), "returns"]).query(filter)
    }

    /// List my returns.
    pub fn list_returns(&self, filter: &ReturnStatusFilter) -> Call<Page<ReturnView>> {
        self.call(Method::GET, &["v1", "returns"]).query(filter)
    }

    /// Read my return.
    pub fn get_return(&self, id: &ReturnId) -> Call<ReturnView> {
        self.call(Method::GET, &["v1", "returns", id.as_str()])
    }

    /// Say how my return was sent.
    pub fn ship_return(&self, id: &ReturnId, shipment: &Shipment) -> Call<ReturnView> {
        self.call(Method::PUT, &["v1", "returns", id.as_str(), "shipment"]).json(shipment)
    }

    /// Withdraw my return.
    pub fn withdraw_return(&self, id: &ReturnId) -> Call<ReturnChange> {
        self.call(Method::POST, &["v1", "returns", id.as_str(), "withdraw"])
    }

    /// Open a return for a buyer.
    pub fn open_return(&self, sn: &OrderSn, key: &IdempotencyKey, request: &ReturnRequest) -> Call<ReturnView> {
        self.call(Method::POST, &["v1", "admin", "orders", sn.as_str(), "returns"]).key(Some(key)).json(request)
    }

    /// List an order's returns.
    pub fn inspect_returns(&self, sn: &OrderSn, filter: &ReturnStatusFilter) -> Call<Page<ReturnView>> {
        self.call(Method::GET, &["v1", "admin", "orders", sn.as_str(), "returns"]).query(filter)
    }

    /// List returns.
    pub fn search_returns(&self, filter: &ReturnStatusFilter) -> Call<Page<ReturnView>> {
        self.call(Method::GET, &["v1", "admin", "returns"]).query(filter)
    }

    /// Read a return.
    pub fn inspect_return(&self, id: &ReturnId) -> Call<ReturnView> {
        self.call(Method::GET, &["v1", "admin", "returns", id.as_str()])
    }

    /// Approve a return.
    pub fn approve_return(&self, id: &ReturnId, approval: &Approval) -> Call<ReturnChange> {
        self.call(Method::POST, &["v1", "admin", "returns", id.as_str(), "approve"]).json(approval)
    }

    /// Reject a return.
    pub fn reject_return(&self, id: &ReturnId, reply: &Reply) -> Call<ReturnChange> {
        self.call(Method::POST, &["v1", "admin", "returns", id.as_str(), "reject"]).json(reply)
    }

    /// Receive an approved return, which creates its refund or its replacement.
    pub fn receive_return(&self, id: &ReturnId, reception: &Reception) -> Call<ReturnChange> {
        self.call(Method::POST, &["v1", "admin", "returns", id.as_str(), "receive"]).json(reception)
    }
}

//! Calls that pick and ship orders.

use order_types::{OrderSn, Page, Paging};
use reqwest::Method;

use super::{Call, Client};
use crate::orders::{OrderChange, OrderView};
use crate::shipments::{Pick, ShipRequest, ShipmentChange};

impl Client {
    /// List what is to be packed, oldest payment first.
    pub fn pick_list(&self, paging: &Paging) -> Call<Page<Pick>> {
        self.call(Method::GET, &["v1", "admin", "pick-list"]).query(paging)
    }

    /// Ship a paid order.
    pub fn ship_order(&self, sn: &OrderSn, request: &ShipRequest) -> Call<OrderChange> {
        self.call(Method::POST, &["v1", "admin", "orders", sn.as_str(), "ship"]).json(request)
    }

    /// Correct a shipped order's carrier and tracking number.
    pub fn correct_shipment(&self, sn: &OrderSn, change: &ShipmentChange) -> Call<OrderView> {
        self.call(Method::PUT, &["v1", "admin", "orders", sn.as_str(), "shipment"]).json(change)
    }
}

//! Calls about locations and stock.

use order_types::{IdempotencyKey, LocationCode, Page, Sku};
use reqwest::Method;

use super::{Call, Client};
use crate::catalogue::SkuView;
use crate::stock::{
    Adjustment, AdjustmentView, LocationFilter, LocationTerms, LocationView, Locations, ShelfCount, Stocktake, Transfer,
};

impl Client {
    /// List the locations.
    pub fn list_locations(&self) -> Call<Locations> {
        self.call(Method::GET, &["v1", "admin", "locations"])
    }

    /// Create a location, or replace its terms.
    pub fn put_location(&self, code: &LocationCode, terms: &LocationTerms) -> Call<LocationView> {
        self.call(Method::PUT, &["v1", "admin", "locations", code.as_str()]).json(terms)
    }

    /// Add or remove available units.
    pub fn adjust_stock(&self, sku: &Sku, key: &IdempotencyKey, adjustment: &Adjustment) -> Call<SkuView> {
        self.call(Method::POST, &["v1", "admin", "skus", sku.as_str(), "adjustments"]).key(Some(key)).json(adjustment)
    }

    /// Read a SKU's ledger of adjustments.
    pub fn list_adjustments(&self, sku: &Sku, filter: &LocationFilter) -> Call<Page<AdjustmentView>> {
        self.call(Method::GET, &["v1", "admin", "skus", sku.as_str(), "adjustments"]).query(filter)
    }

    /// Set the stock from a count of the shelf.
    pub fn take_stock(&self, sku: &Sku, key: &IdempotencyKey, count: &ShelfCount) -> Call<Stocktake> {
        self.call(Method::POST, &["v1", "admin", "skus", sku.as_str(), "stocktakes"]).key(Some(key)).json(count)
    }

    /// Move available units to another location.
    pub fn transfer_stock(&self, sku: &Sku, key: &IdempotencyKey, transfer: &Transfer) -> Call<SkuView> {
        self.call(Method::POST, &["v1", "admin", "skus", sku.as_str(), "transfers"]).key(Some(key)).json(transfer)
    }
}

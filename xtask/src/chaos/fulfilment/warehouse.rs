//! Two locations, and the stock that comes to them and moves between them.

use std::time::Duration;

use order_types::{Code, IdempotencyKey, LocationCode, Sku};
use orderly_api::catalogue::{SkuTerms, SkuView};
use orderly_api::client::{Call, Client};
use orderly_api::files::ImportOptions;
use orderly_api::stock::{Adjustment, LocationTerms, Transfer};
use orderly_stack::requests::{self, new_key};
use serde::de::DeserializeOwned;

use crate::chaos::client::RetryingClient;

pub const MAIN: &str = "main";
pub const NORTH: &str = "north";
pub const LOCATIONS: [&str; 2] = [MAIN, NORTH];

pub const SHIRT: &str = "shirt";
pub const COAT: &str = "coat";
/// The one that can be backordered.
pub const VASE: &str = "vase";
/// With the units at each of `LOCATIONS`.
pub const OPENING_STOCK: [(&str, [i64; 2]); 3] =
    [(SHIRT, [10_000_000, 10_000_000]), (COAT, [0, 10_000_000]), (VASE, [2, 2])];

/// The same for all, so that any can be exchanged for another.
const PRICE: i64 = 1499;
const BACKORDER_LIMIT: i64 = 40;
const DELIVERIES_MAX: i64 = 40;
const PAUSE: Duration = Duration::from_millis(250);

/// Units that came to a shelf, or left it other than in a parcel.
pub struct ShelfChange {
    pub sku: Sku,
    pub location: LocationCode,
    pub delta: i64,
}

pub fn location(code: &str) -> LocationCode {
    code.parse().expect("a valid code")
}

pub fn other_than(code: &str) -> &'static str {
    if code == MAIN { NORTH } else { MAIN }
}

fn delivery(at: &str, units: i64) -> Adjustment {
    Adjustment { location: Some(location(at)), ..requests::adjustment(units) }
}

pub async fn open_locations(admin: &Client) -> anyhow::Result<()> {
    let north = LocationTerms { name: "North".parse()?, priority: 1_i64.try_into()?, address: None };
    admin.put_location(&location(NORTH), &north).send().await?;
    for (name, stock) in OPENING_STOCK {
        let sku = requests::sku(name);
        let backorder_limit = if name == VASE { BACKORDER_LIMIT } else { 0 };
        let terms = SkuTerms { backorder_limit: Some(backorder_limit.try_into()?), ..requests::sku_terms(name, PRICE) };
        admin.put_sku(&sku, &terms).send().await?;
        for (at, units) in LOCATIONS.into_iter().zip(stock).filter(|&(_, units)| units > 0) {
            admin.adjust_stock(&sku, &new_key(), &delivery(at, units)).send().await?;
        }
    }
    Ok(())
}

/// The staff who handle one story's stock.
pub struct Warehouse<'a> {
    pub client: RetryingClient<'a>,
    pub token: String,
    /// Those that were acknowledged.
    pub changes: Vec<ShelfChange>,
}

impl Warehouse<'_> {
    pub fn record(&mut self, sku: &str, at: &str, delta: i64) {
        self.changes.push(ShelfChange { sku: requests::sku(sku), location: location(at), delta });
    }

    /// Backorders are filled in the transaction that makes stock available, so no answer may show both.
    fn check_backorders_come_first(&self, shown: &SkuView) {
        let is_right = shown.backordered == 0 || shown.available == 0;
        self.client.run.check(is_right, || format!("orders wait while units are available: {shown:?}"));
    }

    pub async fn deliver(&mut self, name: &str, at: &str, units: i64) -> Option<()> {
        let sku = requests::sku(name);
        let adjustment = delivery(at, units);
        let call = self
            .client
            .call("deliver stock", &self.token, &[], |staff, key| staff.adjust_stock(&sku, key, &adjustment));
        let shown = call.await?;
        self.check_backorders_come_first(&shown);
        self.record(name, at, units);
        Some(())
    }

    /// One file brings a vase to one location, and shirts to the other.
    pub async fn deliver_by_file(&mut self, at: &str) -> Option<()> {
        let rows = [(VASE, at, 1), (SHIRT, other_than(at), 3)];
        let mut file = String::from("sku,location,delta\n");
        for (sku, at, units) in rows {
            file.push_str(&format!("{sku},{at},{units}\n"));
        }
        let call = self.client.call("deliver stock by file", &self.token, &[], |staff, key| {
            staff.import_stock(Some(key), &ImportOptions::default(), file.clone())
        });
        call.await?;
        for (sku, at, units) in rows {
            self.record(sku, at, units);
        }
        Some(())
    }

    pub async fn transfer(&mut self, name: &str, from: &str) -> Option<()> {
        let sku = requests::sku(name);
        let to = other_than(from);
        let quantity = 1_i64.try_into().expect("a valid quantity");
        let transfer = Transfer { from: location(from), to: location(to), quantity, reason: None };
        let request = |staff: &Client, key: &IdempotencyKey| staff.transfer_stock(&sku, key, &transfer);
        let shown = self.call_until_in_stock("transfer stock", name, from, request).await?;
        self.check_backorders_come_first(&shown);
        self.record(name, from, -1);
        self.record(name, to, 1);
        Some(())
    }

    /// Each time the call is refused for want of stock, delivers some and repeats the call with the same key.
    ///
    /// Giving up would leave the outcome unknown: a copy that the client hung up on could yet find the stock.
    pub async fn call_until_in_stock<T: DeserializeOwned>(
        &mut self,
        kind: &'static str,
        sku: &str,
        at: &str,
        request: impl Fn(&Client, &IdempotencyKey) -> Call<T>,
    ) -> Option<T> {
        let key = new_key();
        for deliveries in 0..DELIVERIES_MAX {
            let call = self.client.call(kind, &self.token, &[Code::OutOfStock], |staff, _| request(staff, &key));
            let answer = call.await;
            if answer.is_some() {
                return answer;
            }
            // Other orders may take these first, so the deliveries grow.
            self.deliver(sku, at, 1 + deliveries / 3).await?;
            tokio::time::sleep(PAUSE).await;
        }
        self.client.run.check(false, || format!("{kind} was still refused after {DELIVERIES_MAX} deliveries of {sku}"));
        None
    }
}

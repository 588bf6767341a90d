//! A SKU's counts at each location. There is no I/O here.

use std::collections::BTreeMap;

use order_domain::MissingUnits;
use order_store::{Json, Row};
use order_types::{LocationCode, Timestamp, UnitsByLocation};
use serde::{Deserialize, Serialize};

/// The counts at one location. Its ledger adds up to `available + reserved + sold`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Shelf {
    pub available: i64,
    pub reserved: i64,
    /// It is negative where more was returned than sold.
    pub sold: i64,
    pub unshipped: i64,
    pub shortfall: i64,
}

#[derive(Clone, Debug)]
pub struct Stock {
    /// The main location always has one.
    pub shelves: BTreeMap<LocationCode, Shelf>,
    pub backordered: i64,
    /// The time of each location's last stocktake.
    pub counted_at: BTreeMap<LocationCode, Timestamp>,
    /// What packers did not find, of all the reservations that have been posted since the row was read.
    not_found: UnitsByLocation,
}

/// The SKU's row has the sums, and the shelves other than the main one. So one row's lock covers all its locations.
#[derive(sqlx::FromRow)]
pub struct StockColumns {
    #[sqlx(flatten)]
    total: Shelf,
    elsewhere: Option<Json<BTreeMap<LocationCode, Shelf>>>,
    backordered: i64,
    counted_at: Option<Json<BTreeMap<LocationCode, Timestamp>>>,
}

/// What one line of a reservation holds of its SKU's stock.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeldStock {
    pub reserved: UnitsByLocation,
    pub sold: UnitsByLocation,
    pub unshipped: UnitsByLocation,
    pub not_found: Vec<MissingUnits>,
    pub waiting: i64,
}

impl Shelf {
    fn add(&mut self, other: &Self, times: i64) {
        self.available += other.available * times;
        self.reserved += other.reserved * times;
        self.sold += other.sold * times;
        self.unshipped += other.unshipped * times;
        self.shortfall += other.shortfall * times;
    }

    /// The units that no order holds, if a count is right. It is negative if orders hold more than there are.
    ///
    /// A sale moves units between available, reserved and unshipped, all of which are on the shelf. So it does not
    /// matter what is sold between the count and this call.
    pub fn free_after_count(&self, counted: i64, expected: Option<i64>) -> i64 {
        let on_shelf = self.available + self.reserved + self.unshipped - self.shortfall;
        self.available - self.shortfall + counted - expected.unwrap_or(on_shelf)
    }
}

impl From<StockColumns> for Stock {
    fn from(StockColumns { total, elsewhere, backordered, counted_at }: StockColumns) -> Self {
        let mut shelves = elsewhere.map(|json| json.0).unwrap_or_default();
        let mut main = total;
        for shelf in shelves.values() {
            main.add(shelf, -1);
        }
        shelves.insert(LocationCode::main(), main);
        let counted_at = counted_at.map(|json| json.0).unwrap_or_default();
        Self { shelves, backordered, counted_at, not_found: UnitsByLocation::default() }
    }
}

impl Stock {
    pub fn columns(&self) -> Row {
        let total = self.total();
        let elsewhere: BTreeMap<_, _> = self.shelves.iter().filter(|(location, _)| !location.is_main()).collect();
        Row::new()
            .set("available", total.available)
            .set("reserved", total.reserved)
            .set("sold", total.sold)
            .set("unshipped", total.unshipped)
            .set("shortfall", total.shortfall)
            .set("backordered", self.backordered)
            .set("elsewhere", (!elsewhere.is_empty()).then_some(Json(&elsewhere)))
            .set("counted_at", (!self.counted_at.is_empty()).then_some(Json(&self.counted_at)))
    }

    pub fn total(&self) -> Shelf {
        let mut total = Shelf::default();
        for shelf in self.shelves.values() {
            total.add(shelf, 1);
        }
        total
    }

    pub fn at(&self, location: &LocationCode) -> Shelf {
        self.shelves.get(location).copied().unwrap_or_default()
    }

    pub fn at_mut(&mut self, location: &LocationCode) -> &mut Shelf {
        self.shelves.entry(location.clone()).or_default()
    }

    pub fn available(&self) -> UnitsByLocation {
        self.shelves.iter().map(|(location, shelf)| (location.clone(), shelf.available)).collect()
    }

    /// Books the difference between what a line held and what it holds now.
    pub fn post(&mut self, was: &HeldStock, now: &HeldStock) {
        self.hold(was, -1);
        self.hold(now, 1);
        for missing in now.not_found.iter().skip(was.not_found.len()) {
            let is_counted_since = self.counted_at.get(&missing.location).is_some_and(|at| *at > missing.reported_at);
            if !is_counted_since {
                self.not_found.add(&missing.location, missing.quantity);
            }
        }
    }

    fn hold(&mut self, held: &HeldStock, times: i64) {
        for (location, units) in held.reserved.iter() {
            self.at_mut(location).add(&Shelf { available: -units, reserved: units, ..Shelf::default() }, times);
        }
        for (location, units) in held.sold.iter() {
            self.at_mut(location).add(&Shelf { available: -units, sold: units, ..Shelf::default() }, times);
        }
        for (location, units) in held.unshipped.iter() {
            self.at_mut(location).unshipped += units * times;
        }
        self.backordered += held.waiting * times;
    }

    /// Units that were found missing must not go back on sale when the orders that held them let go. So whatever is
    /// available first covers the shortfall. Returns the units that did.
    pub fn write_off_shortfall(&mut self) -> UnitsByLocation {
        for (location, units) in std::mem::take(&mut self.not_found).iter() {
            // An earlier stocktake may have found the same units missing, and they must not be written off twice.
            let shelf = self.at_mut(location);
            shelf.shortfall = shelf.shortfall.max(units);
        }
        let mut written_off = UnitsByLocation::default();
        for (location, shelf) in &mut self.shelves {
            let units = shelf.shortfall.min(shelf.available).max(0);
            shelf.available -= units;
            shelf.shortfall -= units;
            written_off.add(location, units);
        }
        written_off
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(millis: i64) -> Timestamp {
        Timestamp::from_millis(millis).unwrap()
    }

    fn post_short_pick(stock: &mut Stock, reported_at: Timestamp) {
        let one = UnitsByLocation::at_main(1);
        let paid = HeldStock { sold: one.clone(), unshipped: one, ..HeldStock::default() };
        let not_found = vec![MissingUnits { location: LocationCode::main(), quantity: 1, reported_at }];
        stock.post(&paid, &HeldStock { not_found, ..HeldStock::default() });
    }

    #[test]
    fn a_short_pick_is_not_written_off_if_its_shelf_has_been_counted_since() {
        for (counted_at, written_off) in [(4, 1), (6, 0)] {
            let total = Shelf { available: 2, reserved: 0, sold: 1, unshipped: 1, shortfall: 0 };
            let mut stock = Stock::from(StockColumns { total, elsewhere: None, backordered: 0, counted_at: None });
            stock.counted_at.insert(LocationCode::main(), time(counted_at));
            post_short_pick(&mut stock, time(5));
            assert_eq!(stock.write_off_shortfall().total(), written_off);
            assert_eq!(stock.total().available, 3 - written_off);
        }
    }

    /// The units written off when two paid orders each report their one unit missing, and the counts afterwards.
    fn after_two_short_picks(shortfall: i64) -> (i64, Shelf) {
        let total = Shelf { available: 0, reserved: 0, sold: 3, unshipped: 3, shortfall };
        let mut stock = Stock::from(StockColumns { total, elsewhere: None, backordered: 0, counted_at: None });
        post_short_pick(&mut stock, time(5));
        post_short_pick(&mut stock, time(5));
        (stock.write_off_shortfall().total(), stock.total())
    }

    #[test]
    fn each_short_pick_of_a_batch_is_written_off_once_whatever_a_stocktake_found() {
        for (shortfall, left) in [(0, 0), (1, 0), (2, 0), (3, 1)] {
            let shelf = Shelf { available: 0, reserved: 0, sold: 1, unshipped: 1, shortfall: left };
            assert_eq!(after_two_short_picks(shortfall), (2, shelf), "a shortfall of {shortfall}");
        }
    }
}

//! Which locations a cart's units come from. The check and the choice are one step, so they cannot disagree.

use order_types::{LocationCode, UnitsByLocation};

/// What can be sold of a SKU.
#[derive(Clone, Debug)]
pub enum Supply {
    /// Any number.
    Untracked,
    Tracked {
        available: UnitsByLocation,
        /// How many more units may wait for stock.
        backorder_room: i64,
    },
}

/// Where one line's units come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allotment {
    pub on_shelf: UnitsByLocation,
    pub waiting: i64,
}

/// The first line that cannot be had, and the most units that it could have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub index: usize,
    pub at_most: i64,
}

impl Supply {
    fn covers(&self, location: &LocationCode, quantity: i64) -> bool {
        match self {
            Self::Untracked => true,
            Self::Tracked { available, .. } => available.at(location) >= quantity,
        }
    }
}

/// The first location that covers the whole cart gets it. Otherwise each line draws on the locations in turn.
///
/// Each line is a distinct SKU's supply and a quantity. The locations are in order of priority, and there is at least one.
pub fn allocate(lines: &[(&Supply, i64)], locations: &[LocationCode]) -> Result<Vec<Allotment>, Shortage> {
    let covers_all =
        |location: &LocationCode| lines.iter().all(|(supply, quantity)| supply.covers(location, *quantity));
    let locations = match locations.iter().find(|location| covers_all(location)) {
        Some(location) => std::slice::from_ref(location),
        None => locations,
    };
    let mut allotments = Vec::new();
    for (index, &(supply, quantity)) in lines.iter().enumerate() {
        allotments.push(draw(supply, quantity, locations).map_err(|at_most| Shortage { index, at_most })?);
    }
    Ok(allotments)
}

fn draw(supply: &Supply, quantity: i64, locations: &[LocationCode]) -> Result<Allotment, i64> {
    let mut on_shelf = UnitsByLocation::default();
    let Supply::Tracked { available, backorder_room } = supply else {
        on_shelf.add(&locations[0], quantity);
        return Ok(Allotment { on_shelf, waiting: 0 });
    };
    let mut waiting = quantity;
    for location in locations {
        let drawn = available.at(location).min(waiting);
        on_shelf.add(location, drawn);
        waiting -= drawn;
    }
    if waiting > *backorder_room {
        return Err(on_shelf.total() + backorder_room);
    }
    Ok(Allotment { on_shelf, waiting })
}

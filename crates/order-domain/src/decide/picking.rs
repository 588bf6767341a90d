//! Which of the unsent units a parcel or a cancellation can have, and from which shelves.

use order_types::{Code, LineFacts, LocationCode, Refusal, UnitsByLocation};

use crate::{LineUnits, Move, Order, Ship};

fn refuse(code: Code, units: &LineUnits, available: i64, why: &str) -> Refusal {
    let detail = format!("`{}`: {} asked for, and {available} {why}", units.sku, units.quantity.get());
    code.because(detail).with(LineFacts { available: Some(available), ..LineFacts::new(&units.sku) }.into())
}

/// Refuses units that have left, have been refunded, or are held for a cancellation.
pub fn check_are_unsent(order: &Order, lines: &[LineUnits]) -> Result<(), Refusal> {
    let counted = order.counted_lines();
    for units in lines {
        let (_, counts) = counted[units.line_id.index()];
        if units.quantity.get() > counts.unsent {
            return Err(refuse(Code::IllegalTransition, units, counts.unsent, "left to send"));
        }
        if units.quantity.get() > counts.unsent - counts.held {
            let why = "not held for a cancellation, which support has to decide first";
            return Err(refuse(Code::OnHold, units, counts.unsent - counts.held, why));
        }
    }
    Ok(())
}

pub fn lines_to_send(order: &Order, ship: &Ship) -> Result<Vec<LineUnits>, Refusal> {
    let lines = match &ship.lines {
        Some(wanted) => order.find_lines(wanted)?,
        None => order
            .lines
            .iter()
            .zip(&order.allocation.lines)
            .filter_map(|(line, stock)| line.units(stock.unsent()))
            .collect(),
    };
    check_are_unsent(order, &lines)?;
    Ok(lines)
}

/// The locations that each have all the units.
pub fn locations_with(pickable: &[UnitsByLocation], lines: &[LineUnits]) -> Vec<LocationCode> {
    let has_all = |location: &&LocationCode| {
        lines.iter().all(|units| pickable[units.line_id.index()].at(location) >= units.quantity.get())
    };
    let candidates = lines.first().into_iter().flat_map(|first| pickable[first.line_id.index()].locations());
    candidates.filter(has_all).cloned().collect()
}

/// For each line, the shelves that its units come from. With no location named, one that has them all is preferred.
pub fn choose_sources(
    pickable: &[UnitsByLocation],
    lines: &[LineUnits],
    named: Option<&LocationCode>,
) -> Result<Vec<UnitsByLocation>, Refusal> {
    let location = named.cloned().or_else(|| locations_with(pickable, lines).into_iter().next());
    let mut sources = Vec::new();
    for units in lines {
        let shelves = &pickable[units.line_id.index()];
        let quantity = units.quantity.get();
        if shelves.total() < quantity {
            return Err(refuse(Code::OutOfStock, units, shelves.total(), "on the shelf, as the rest wait for stock"));
        }
        sources.push(match &location {
            Some(location) if shelves.at(location) < quantity => {
                return Err(refuse(
                    Code::OutOfStock,
                    units,
                    shelves.at(location),
                    &format!("set aside at `{location}`"),
                ));
            }
            Some(location) => UnitsByLocation::from_iter([(location.clone(), quantity)]),
            None => shelves.first(quantity),
        });
    }
    Ok(sources)
}

impl Order {
    /// What inventory has to grant, beyond the parcel's own grants, for it to leave from the location that it names.
    pub fn moves_for(&self, ship: &Ship) -> Result<Vec<Move>, Refusal> {
        let Some(to) = &ship.location else { return Ok(Vec::new()) };
        let mut order = self.clone();
        order.take_grants(&ship.grants);
        let lines = lines_to_send(&order, ship)?;
        let pickable = order.pickable();
        choose_sources(&pickable, &lines, None)?;
        let mut moves = Vec::new();
        for units in lines {
            let mut others = pickable[units.line_id.index()].clone();
            let there = others.at(to);
            others.add(to, -there);
            for (from, quantity) in others.first((units.quantity.get() - there).max(0)).iter() {
                moves.push(Move { line_id: units.line_id, from: Some(from.clone()), to: to.clone(), quantity });
            }
        }
        Ok(moves)
    }
}

//! The lines of a cart, and how requests name the lines of an order.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Quantity, Refusal, Sku};

pub const LINES_MAX: usize = 200;

/// A line's place in its order, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, utoipa::ToSchema)]
pub struct LineId(pub i64);

impl LineId {
    pub fn at(index: usize) -> Self {
        Self(index as i64)
    }

    /// Out of range for a negative id.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

// Without `line_id` it is written as `Units` are, which keeps the fingerprints of stored keys.
/// Some units of one line of an order. Give `line_id`, or `sku` if only one line has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LineRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_id: Option<LineId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sku: Option<Sku>,
    pub quantity: Quantity,
}

impl From<Units> for LineRequest {
    fn from(units: Units) -> Self {
        Self { line_id: None, sku: Some(units.sku), quantity: units.quantity }
    }
}

pub fn check_line_count(count: usize) -> Result<(), Refusal> {
    if !(1..=LINES_MAX).contains(&count) {
        return Err(Refusal::invalid(format!("lines: expected 1 to {LINES_MAX} lines, found {count}")));
    }
    Ok(())
}

/// Some units of one SKU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Units {
    pub sku: Sku,
    pub quantity: Quantity,
}

/// Merges the lines of one SKU into the first of them, so that no check sees only a part of the demand.
pub fn merge_lines(lines: Vec<Units>) -> Result<Vec<Units>, Refusal> {
    check_line_count(lines.len())?;
    let mut merged: Vec<Units> = Vec::new();
    let mut positions = HashMap::new();
    for line in lines {
        let position = *positions.entry(line.sku.clone()).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(line),
            Some(first) => {
                first.quantity = Quantity::try_from(first.quantity.get() + line.quantity.get())
                    .map_err(|error| Refusal::invalid(format!("lines: total quantity of `{}`: {error}", line.sku)))?;
            }
        }
    }
    Ok(merged)
}

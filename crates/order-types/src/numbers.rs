//! Whole numbers with a range, and the lines of a cart.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use crate::{Refusal, Sku};

/// The largest integer that JavaScript holds exactly.
pub(crate) const SAFE_MAX: i64 = (1 << 53) - 1;

pub const LINES_MAX: usize = 200;

/// An integer from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Bounded<const MIN: i64, const MAX: i64>(i64);

pub type Quantity = Bounded<1, 100_000>;
pub type Percent = Bounded<1, 100>;
pub type Count = Bounded<0, SAFE_MAX>;
pub type Delta = Bounded<{ -SAFE_MAX }, SAFE_MAX>;
/// From one second to ten years.
pub type Seconds = Bounded<1, 315_360_000>;

impl<const MIN: i64, const MAX: i64> Bounded<MIN, MAX> {
    pub const MAX: i64 = MAX;

    pub fn get(self) -> i64 {
        self.0
    }
}

impl<const MIN: i64, const MAX: i64> TryFrom<i64> for Bounded<MIN, MAX> {
    type Error = Refusal;

    fn try_from(value: i64) -> Result<Self, Refusal> {
        if (MIN..=MAX).contains(&value) {
            Ok(Self(value))
        } else {
            Err(Refusal::invalid(format!("{value} is outside the range {MIN} to {MAX}")))
        }
    }
}

impl<const MIN: i64, const MAX: i64> std::str::FromStr for Bounded<MIN, MAX> {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        text.parse::<i64>().map_err(|_| Refusal::invalid(format!("`{text}` is not a whole number")))?.try_into()
    }
}

impl From<Seconds> for Duration {
    fn from(seconds: Seconds) -> Duration {
        Duration::from_secs(seconds.0.unsigned_abs())
    }
}

impl<const MIN: i64, const MAX: i64> utoipa::PartialSchema for Bounded<MIN, MAX> {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(MIN)).maximum(Some(MAX)).into()
    }
}

impl<const MIN: i64, const MAX: i64> utoipa::ToSchema for Bounded<MIN, MAX> {
    fn name() -> std::borrow::Cow<'static, str> {
        format!("Integer{MIN}To{MAX}").replace('-', "Minus").into()
    }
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
    if !(1..=LINES_MAX).contains(&lines.len()) {
        return Err(Refusal::invalid(format!("lines: expected 1 to {LINES_MAX} lines, found {}", lines.len())));
    }
    let mut merged: Vec<Units> = Vec::new();
    let mut positions = HashMap::new();
    for line in lines {
        let position = *positions.entry(line.sku.clone()).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(line),
            Some(first) => {
                first.quantity = Quantity::try_from(first.quantity.0 + line.quantity.0)
                    .map_err(|error| Refusal::invalid(format!("lines: total quantity of `{}`: {error}", line.sku)))?;
            }
        }
    }
    Ok(merged)
}

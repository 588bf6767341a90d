//! Whole numbers with a range.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use crate::Refusal;

/// The largest integer that JavaScript holds exactly.
pub(crate) const SAFE_MAX: i64 = (1 << 53) - 1;

/// An integer from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Bounded<const MIN: i64, const MAX: i64>(i64);

pub type Quantity = Bounded<1, 100_000>;
pub type Percent = Bounded<1, 100>;
pub type Count = Bounded<0, SAFE_MAX>;
pub type Delta = Bounded<{ -SAFE_MAX }, SAFE_MAX>;
/// Up to 100 tonnes.
pub type Grams = Bounded<0, 100_000_000>;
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

//! Money as whole minor units, with checked arithmetic only.

use serde::{Deserialize, Serialize};

use crate::numbers::SAFE_MAX;
use crate::text::checked_string;
use crate::{Count, Refusal};

/// An amount in the currency's minor unit, from 0 to 2^53 - 1.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    sqlx::Type,
    utoipa::ToSchema,
)]
#[serde(try_from = "i64")]
#[sqlx(transparent)]
pub struct Money(i64);

impl Money {
    pub const ZERO: Self = Self(0);

    pub fn minor_units(self) -> i64 {
        self.0
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn plus(self, other: Self) -> Result<Self, Refusal> {
        Self::in_range(self.0.checked_add(other.0))
    }

    pub fn minus(self, other: Self) -> Result<Self, Refusal> {
        Self::in_range(self.0.checked_sub(other.0))
    }

    pub fn times(self, factor: i64) -> Result<Self, Refusal> {
        Self::in_range(self.0.checked_mul(factor))
    }

    pub fn total(amounts: impl IntoIterator<Item = Self>) -> Result<Self, Refusal> {
        amounts.into_iter().try_fold(Self::ZERO, Self::plus)
    }

    fn in_range(amount: Option<i64>) -> Result<Self, Refusal> {
        let amount = amount.filter(|amount| (0..=SAFE_MAX).contains(amount));
        amount.map(Self).ok_or_else(|| Refusal::invalid(format!("an amount is outside the range 0 to {SAFE_MAX}")))
    }
}

impl TryFrom<i64> for Money {
    type Error = Refusal;

    fn try_from(amount: i64) -> Result<Self, Refusal> {
        Count::try_from(amount).map(|amount| Self(amount.get()))
    }
}

impl std::fmt::Display for Money {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

checked_string!(
    /// An ISO 4217 code, such as `CNY`.
    Currency,
    "a currency is a three-letter ISO 4217 code, such as CNY",
    |text| (text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| text.to_uppercase())
);

impl Currency {
    /// The number of decimals in this currency's minor unit, if ISO 4217 gives it one.
    pub fn exponent(&self) -> Option<u32> {
        iso_currency::Currency::from_code(&self.0)?.exponent().map(u32::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_refuses_to_leave_the_range() {
        let most = Money::try_from(SAFE_MAX).unwrap();
        assert!(most.plus(Money(1)).is_err());
        assert!(most.times(100_000).is_err());
        assert!(Money::ZERO.minus(Money(1)).is_err());
        for text in ["-1", "9007199254740992", "1.5", "\"1\""] {
            assert!(serde_json::from_str::<Money>(text).is_err(), "{text}");
        }
    }
}

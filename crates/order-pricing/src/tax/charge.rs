//! Amounts with the taxes on them, as orders and refunds store them. A new field needs a default.

use std::collections::BTreeMap;

use order_types::{Country, Money, Refusal, TaxName, TaxPercent};
use serde::{Deserialize, Serialize};

use crate::quote::is_default;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TaxRate {
    pub name: TaxName,
    pub percent: TaxPercent,
}

/// One tax on one line, or on one part of the shipping fee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaxShare {
    pub rate: TaxRate,
    pub amount: Money,
}

/// A net amount, and the taxes that stack on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub net: Money,
    /// In the order of their rates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub taxes: Vec<TaxShare>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RateTotal {
    pub rate: TaxRate,
    pub net: Money,
    pub amount: Money,
}

/// The sums of some charges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaxTotals {
    pub rates: Vec<RateTotal>,
    /// The net that has any rate on it. Where taxes stack, it is less than the sum of the rates' nets.
    pub taxed_net: Money,
}

/// How an order was taxed, apart from the shares of its lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taxation {
    pub prices_include_tax: bool,
    pub is_exempt: bool,
    /// Set if an exemption took the tax out of prices that include it, so that they depend on the address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_restated: bool,
    /// Whose rates applied, or would have but for the exemption.
    pub country: Option<Country>,
    /// The shipping fee, in a part for each set of rates. It is empty if the order has no tax.
    pub shipping: Vec<Charge>,
    pub totals: TaxTotals,
}

impl TaxShare {
    pub fn total(shares: &[Self]) -> Money {
        Money::capped_total(shares.iter().map(|share| share.amount))
    }
}

impl Charge {
    pub fn untaxed(net: Money) -> Self {
        Self { net, taxes: Vec::new() }
    }

    /// The audit reads damaged orders too, so taxes past the gross leave a net of nothing.
    pub fn within(gross: Money, taxes: &[TaxShare]) -> Self {
        Self { net: gross.minus(TaxShare::total(taxes)).unwrap_or_default(), taxes: taxes.to_vec() }
    }

    pub fn tax(&self) -> Money {
        TaxShare::total(&self.taxes)
    }

    pub fn gross(&self) -> Money {
        Money::capped_total([self.net, self.tax()])
    }

    pub fn rates(&self) -> impl Iterator<Item = &TaxRate> {
        self.taxes.iter().map(|share| &share.rate)
    }

    /// The rates together.
    pub fn percent(&self) -> TaxPercent {
        TaxPercent::total(self.rates().map(|rate| rate.percent))
    }

    /// For a part of this charge. It is a refusal if that has more net, or more of any tax.
    pub fn minus(&self, part: &Self) -> Result<Self, Refusal> {
        let mut left = Self { net: self.net.minus(part.net)?, taxes: self.taxes.clone() };
        for (share, taken) in left.taxes.iter_mut().zip(&part.taxes) {
            share.amount = share.amount.minus(taken.amount)?;
        }
        Ok(left)
    }
}

impl TaxTotals {
    pub fn of<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> Self {
        let mut by_rate: BTreeMap<&TaxRate, RateTotal> = BTreeMap::new();
        let mut taxed_net = Money::ZERO;
        for charge in charges.into_iter().filter(|charge| !charge.taxes.is_empty()) {
            taxed_net = Money::capped_total([taxed_net, charge.net]);
            for TaxShare { rate, amount } in &charge.taxes {
                let nothing = || RateTotal { rate: rate.clone(), net: Money::ZERO, amount: Money::ZERO };
                let total = by_rate.entry(rate).or_insert_with(nothing);
                total.net = Money::capped_total([total.net, charge.net]);
                total.amount = Money::capped_total([total.amount, *amount]);
            }
        }
        Self { rates: by_rate.into_values().collect(), taxed_net }
    }

    pub fn tax(&self) -> Money {
        Money::capped_total(self.rates.iter().map(|total| total.amount))
    }
}

impl Taxation {
    pub fn shipping_tax(&self) -> Money {
        Money::capped_total(self.shipping.iter().map(Charge::tax))
    }
}

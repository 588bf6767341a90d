//! Figures about the shop over a range of time.

use std::collections::BTreeMap;

use order_types::{Currency, Day, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Days {
    /// In the shop's time zone; 30 days before `to` if left out.
    pub from: Option<Day>,
    /// Excluded; tomorrow if left out.
    pub to: Option<Day>,
    /// The amounts are of the money in this currency only; the shop's if left out.
    pub currency: Option<Currency>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub currency: Currency,
    /// The other currencies in which money moved during the range. Ask again with each for its amounts.
    pub other_currencies: Vec<Currency>,
    pub time_zone: String,
    /// Orders placed in the range, in any currency, by the status that they have now.
    pub orders_by_status: BTreeMap<String, i64>,
    pub days: Vec<DayFigures>,
    pub attention: Attention,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DayFigures {
    pub date: Day,
    pub orders: i64,
    /// All money received, including what was then refunded.
    pub takings: i64,
    pub refunds: i64,
}

/// As of now, whatever the range.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Attention {
    pub failed_refunds: i64,
    pub overpaid_refunds: i64,
    pub open_returns: i64,
    /// Buyers' requests and short picks that wait for a decision.
    pub open_cancellations: i64,
    pub parked_messages: i64,
    pub late_shipments: i64,
    pub failed_deliveries: i64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Period {
    pub from: Option<Timestamp>,
    /// Excluded.
    pub to: Option<Timestamp>,
}

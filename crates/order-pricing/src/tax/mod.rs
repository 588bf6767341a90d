//! Tax: which rates apply to a cart, what they come to, and what a refund gives back of them.

mod apply;
mod charge;
mod exemption;
mod places;
mod refund;
mod rounding;
mod table;

pub(crate) use apply::{apply_tax, restate_fees};
pub use charge::{Charge, RateTotal, TaxRate, TaxShare, TaxTotals, Taxation};
pub use exemption::net_of;
pub use refund::share_refund;
pub use rounding::charge_again;
pub use table::{ApplicableRates, TaxRule, TaxTable, TaxedAt};

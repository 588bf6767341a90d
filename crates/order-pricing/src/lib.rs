//! What a cart costs and what a refund gives back, as pure functions of facts that the caller has read.

mod coupon;
mod quote;
mod refund;
mod shares;
mod shipping;

pub use coupon::{Coupon, Discount};
pub use quote::{Amounts, Cart, CartLine, Offer, Quote, QuotedLine, Sale, price};
pub use refund::{Claim, Paid, PaidLine, Plan, Refunded, RefundedUnits, refund_share};
pub use shares::{portion, spread};
pub use shipping::{ShippingRate, ShippingRates, ShippingRule};

#[cfg(test)]
mod tests;

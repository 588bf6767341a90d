//! What a cart costs, as a pure function of facts that the caller has read.

mod coupon;
mod quote;
mod shares;
mod shipping;

pub use coupon::{Coupon, Discount};
pub use quote::{Amounts, Cart, CartLine, Offer, Quote, QuotedLine, Sale, price};
pub use shares::{portion, spread};
pub use shipping::{ShippingRate, ShippingRates, ShippingRule};

#[cfg(test)]
mod tests;

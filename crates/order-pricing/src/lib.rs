//! What a cart costs, as a pure function of facts that the caller has read.

mod allocation;
mod cart;
mod coupon;
mod delivery;
mod offer;
mod quote;
mod shares;
mod shipping;
mod shipping_places;

pub use allocation::Supply;
pub use cart::{Cart, CartLine, Purpose};
pub use coupon::{Coupon, Discount};
pub use offer::{Offer, Sale};
pub use quote::{Amounts, Quote, QuotedLine, price};
pub use shares::{portion, spread};
pub use shipping::{Consignment, MethodFee, ShippingRate, ShippingRates, ShippingRule};

#[cfg(test)]
mod tests;

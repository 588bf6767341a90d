//! Promotions, coupons and points.

pub mod accounts;
pub mod automatic;
pub mod coupons;
pub mod points;
mod terms;

//! Coupons and points.

pub mod accounts;
pub mod coupons;
pub mod points;

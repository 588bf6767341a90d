//! Coupons and points. Inventory does the work.

pub mod routes;

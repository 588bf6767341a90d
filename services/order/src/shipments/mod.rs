//! Packing and shipping orders.

mod import;
pub mod routes;

//! Returns.

mod exchange;
pub mod routes;
mod steps;
mod views;

//! Refunds.

pub mod routes;
mod views;

//! Cancelling paid units before they leave.

pub mod routes;
mod views;

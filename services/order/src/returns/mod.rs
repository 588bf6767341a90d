//! Returns.

pub mod routes;
mod views;

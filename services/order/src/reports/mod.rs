//! Summaries and exports.

mod orders_export;
pub mod routes;
mod summary;
mod transactions_export;

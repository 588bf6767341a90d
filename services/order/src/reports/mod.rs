//! Summaries, the tax report and exports.

mod orders_export;
pub mod routes;
mod summary;
mod tax_entries;
mod tax_export;
mod tax_report;
mod transactions_export;

//! What inventory holds for each order: taken when it is placed, and then kept in step with its targets.

pub mod batches;
pub mod consumer;
mod counters;
pub mod holding;
mod pricing_context;
pub mod purchases;
pub mod reserve;
pub mod store;
pub mod targets;

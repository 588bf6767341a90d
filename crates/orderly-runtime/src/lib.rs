//! What every service does around its work: settings, logs, traces, metrics, probes and a clean stop.

mod database;
mod ops;
mod runtime;
mod secret;
pub mod telemetry;

pub use database::{Database, InventoryDatabase, OrdersDatabase};
pub use runtime::{Pace, Runtime, main};
pub use secret::{Secret, StrongSecret};

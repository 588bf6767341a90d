//! Webhooks: the shop's endpoints, and a queue of deliveries for each, both in MySQL.

mod courier;
pub mod deliveries;
pub mod endpoints;
mod guard;

pub use courier::{Courier, dispatch};
pub use deliveries::{enqueue, prune};

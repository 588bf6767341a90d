//! Placing orders, in two commits: one in inventory, and one here.

pub mod placer;
pub mod quotes;
mod requests;
pub mod routes;
pub mod unplaced;

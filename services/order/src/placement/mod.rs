//! Placing orders, in two commits: one in inventory, and one here.

pub mod placer;
pub mod quotes;
pub mod routes;
pub mod unplaced;

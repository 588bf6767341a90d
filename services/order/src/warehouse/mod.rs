//! Locations, deliveries, counts and transfers. Inventory does the work.

mod import;
pub mod routes;

//! The tax table and members' exemptions. Inventory does the work.

pub mod routes;
pub mod views;

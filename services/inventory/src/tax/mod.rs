//! The tax table, and the members whom staff have exempted.

pub mod exemptions;
mod reading;
pub mod table;

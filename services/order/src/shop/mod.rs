//! The shop's own terms.

pub mod currency;
pub mod routes;

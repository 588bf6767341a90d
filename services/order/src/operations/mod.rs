//! Operators' controls, and what they watch.

pub mod gauges;
pub mod parked;
pub mod routes;

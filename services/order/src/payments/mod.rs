//! Payments. The payment service does the work.

pub mod routes;

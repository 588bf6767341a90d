//! The audit: recomputes what the promises imply from the ledgers, on a live shop.
//!
//! Orders are read a page at a time, each page from one snapshot, so nothing is locked and memory is bounded.

pub mod daily;
mod money;
mod orders;
mod reservations;
mod run;

pub use run::run;

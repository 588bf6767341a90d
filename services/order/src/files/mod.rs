//! CSV files going out to, and coming in from, people's spreadsheets.

mod download;
pub mod orders;
pub mod shipments;
pub mod skus;
mod table;
pub mod transactions;

pub use table::{ImportOptions, Upload};

//! CSV files going out to, and coming in from, people's spreadsheets.

pub mod download;
mod table;

pub use table::{Column, Row, Table, Upload, identifier};

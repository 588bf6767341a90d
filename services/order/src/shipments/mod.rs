//! Packing and shipping orders.

mod file;
mod import;
mod pick_list;
pub mod routes;
mod sending;

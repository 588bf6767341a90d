//! MySQL persistence: who gets to make a change, and the records that only that winner writes.
//!
//! [`cas`] is the heart of the crate. [`Db`], [`sql()`], [`batch`] and [`keys`] serve either database;
//! the other modules are the write side of the orders database.

pub mod actions;
pub mod batch;
pub mod cas;
mod cause;
mod coded;
mod connect;
mod db;
mod error;
pub mod events;
pub mod keys;
pub mod orders;
pub mod payments;
pub mod pinned;
pub mod placements;
pub mod receipts;
pub mod refunds;
pub mod returns;
pub mod schema;
mod server;
mod sql;
mod tx;

pub use cause::Cause;
pub use coded::Coded;
pub use db::{Conn, Db};
pub use error::{Error, Result};
pub use server::ServerSettings;
pub use sql::{Direction, Param, Sql, insert, sql, update_each};
pub use sqlx::types::Json;
pub use tx::Tx;

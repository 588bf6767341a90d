//! Where the orders database is.

use anyhow::Context;
use order_store::{Database, PoolSettings};
use orderly_runtime::Secret;

use crate::migrations::SCHEMA;

#[derive(clap::Args)]
pub struct OrdersDatabase {
    /// The orders database, as mysql://user:password@host:3306/name
    #[arg(long, env = "ORDERLY_ORDERS_DATABASE_URL", hide_env_values = true)]
    orders_database_url: Secret,
    #[command(flatten)]
    pool: PoolSettings,
}

impl OrdersDatabase {
    pub fn open(&self) -> anyhow::Result<Database> {
        self.pool.open(&SCHEMA, &self.orders_database_url).context("ORDERLY_ORDERS_DATABASE_URL")
    }
}

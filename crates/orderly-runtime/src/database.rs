//! Reaching a service's database, and making sure that its schema is new enough.

use std::time::Duration;

use anyhow::{Context, bail};
use order_store::Db;
use order_store::schema::Schema;
use secrecy::ExposeSecret;

use crate::{Runtime, Secret};

#[derive(clap::Args)]
pub struct OrdersDatabase {
    /// The orders database, as mysql://user:password@host:3306/name
    #[arg(long, env = "ORDERLY_ORDERS_DATABASE_URL", hide_env_values = true)]
    orders_database_url: Secret,
    #[command(flatten)]
    pool: Pool,
}

#[derive(clap::Args)]
pub struct InventoryDatabase {
    /// The inventory database, as mysql://user:password@host:3306/name
    #[arg(long, env = "ORDERLY_INVENTORY_DATABASE_URL", hide_env_values = true)]
    inventory_database_url: Secret,
    #[command(flatten)]
    pool: Pool,
}

#[derive(clap::Args)]
struct Pool {
    /// The most connections that one replica opens to MySQL
    #[arg(long, env = "ORDERLY_DATABASE_CONNECTIONS", default_value_t = 16, value_parser = clap::value_parser!(u32).range(4..))]
    database_connections: u32,
}

impl OrdersDatabase {
    pub fn open(&self) -> anyhow::Result<Database> {
        self.pool.open(Schema::Orders, &self.orders_database_url).context("ORDERLY_ORDERS_DATABASE_URL")
    }
}

impl InventoryDatabase {
    pub fn open(&self) -> anyhow::Result<Database> {
        self.pool.open(Schema::Inventory, &self.inventory_database_url).context("ORDERLY_INVENTORY_DATABASE_URL")
    }
}

impl Pool {
    fn open(&self, schema: Schema, url: &Secret) -> anyhow::Result<Database> {
        Ok(Database { schema, db: Db::new(url.expose_secret(), self.database_connections)? })
    }
}

pub struct Database {
    schema: Schema,
    db: Db,
}

impl Database {
    pub async fn migrate(self) -> anyhow::Result<()> {
        self.schema.migrate(&self.db).await.context("cannot migrate the database")?;
        tracing::info!(schema = ?self.schema, "the database is up to date");
        Ok(())
    }

    /// Waits for MySQL without limit, and refuses a schema that is too old. Readiness follows it from then on.
    pub async fn ready(self, runtime: &Runtime) -> anyhow::Result<Db> {
        loop {
            match self.schema.first_missing(&self.db).await {
                Ok(None) => break,
                Ok(Some(missing)) => {
                    bail!("the database lacks migration {missing}: run this program's `migrate` command")
                }
                Err(error) => tracing::warn!(%error, "waiting for the database"),
            }
            if !runtime.rest(Duration::from_secs(1)).await {
                bail!("stopped before the database answered");
            }
        }
        runtime.depend_on(self.db.clone());
        Ok(self.db)
    }
}

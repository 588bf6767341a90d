//! The migrations of both databases, embedded in the binaries.

mod backfills;

use sqlx::Executor;
use sqlx::migrate::{Migrate, MigrateError, Migrator};

use crate::{Db, Error, Result, sql};

#[derive(Clone, Copy, Debug)]
pub enum Schema {
    Orders,
    Inventory,
}

impl Schema {
    fn migrator(self) -> Migrator {
        let mut migrator = match self {
            Self::Orders => sqlx::migrate!("../../migrations/orders"),
            Self::Inventory => sqlx::migrate!("../../migrations/inventory"),
        };
        // During a rolling upgrade the database is a step ahead of the old binaries.
        migrator.set_ignore_missing(true);
        migrator
    }

    /// Applies what is missing, under a lock, so two runs at once are safe.
    pub async fn migrate(self, db: &Db) -> Result<()> {
        self.run_sql_files(db).await.map_err(Error::internal)?;
        backfills::run_all(db).await
    }

    async fn run_sql_files(self, db: &Db) -> Result<(), MigrateError> {
        // The lock ends with this connection, however the run ends.
        let mut connection = db.pool.acquire().await?.detach();
        connection.lock().await?;
        connection.ensure_migrations_table("_sqlx_migrations").await?;
        // MySQL cannot roll back half a migration, so each is written to be run again, and an interrupted one is.
        connection.execute("DELETE FROM _sqlx_migrations WHERE NOT success").await?;
        self.migrator().set_locking(false).run(&mut connection).await
    }

    /// The first migration that this binary needs and the database lacks.
    pub async fn first_missing(self, db: &Db) -> Result<Option<String>> {
        let mut conn = db.conn().await?;
        let ledger = "SELECT COUNT(*) FROM information_schema.tables \
                      WHERE table_schema = DATABASE() AND table_name = '_sqlx_migrations'";
        let applied: Vec<Vec<u8>> = match sql(ledger).scalar::<i64>(&mut conn).await? {
            0 => Vec::new(),
            _ => sql("SELECT checksum FROM _sqlx_migrations WHERE success").scalars(&mut conn).await?,
        };
        let migrator = self.migrator();
        let missing = migrator.iter().find(|migration| !applied.iter().any(|sum| **sum == *migration.checksum));
        match missing {
            Some(migration) => Ok(Some(format!("{} ({})", migration.version, migration.description))),
            None => backfills::first_pending(&mut conn).await,
        }
    }
}

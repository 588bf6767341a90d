//! Settings that give stored numbers their meaning, such as the currency. The database remembers them.

use order_types::Actor;

use crate::{Db, Result, Statement, Tx, query};

/// The value that the stored data was written under. In a new database, that becomes `value`.
pub async fn read_or_pin(db: &Db, name: &str, value: &str) -> Result<String> {
    let conn = &mut db.conn().await?;
    let read = || query("SELECT value FROM pinned_settings WHERE name = ?").bind(name);
    if let Some(stored) = read().scalars(conn).await?.pop() {
        return Ok(stored);
    }
    query("INSERT IGNORE INTO pinned_settings (name, value) VALUES (?, ?)").bind(name).bind(value).run(conn).await?;
    read().scalar(conn).await
}

pub async fn change(tx: &mut Tx, name: &str, value: &str) -> Result<()> {
    query("REPLACE INTO pinned_settings (name, value) VALUES (?, ?)").bind(name).bind(value).run(tx).await?;
    tx.note_action(&Actor::system(), "change_setting", &format!("{name}={value}")).await
}

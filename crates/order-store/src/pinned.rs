//! Settings that give stored numbers their meaning, such as the currency. The database remembers them.

use crate::{Cause, Db, Result, Tx, sql};

/// The value that the stored data was written under. In a new database, that becomes `value`.
pub async fn read_or_pin(db: &Db, name: &str, value: &str) -> Result<String> {
    let mut conn = db.conn().await?;
    let read = || sql("SELECT value FROM pinned_settings WHERE name = ?").bind(name);
    if let Some(stored) = read().scalars(&mut conn).await?.pop() {
        return Ok(stored);
    }
    sql("INSERT IGNORE INTO pinned_settings (name, value) VALUES (?, ?)").bind(name).bind(value).run(&mut conn).await?;
    read().scalar(&mut conn).await
}

pub async fn change(tx: &mut Tx, name: &str, value: &str) -> Result<()> {
    sql("REPLACE INTO pinned_settings (name, value) VALUES (?, ?)").bind(name).bind(value).run(tx).await?;
    tx.note_action(&Cause::system(), "change_setting", &format!("{name}={value}")).await
}

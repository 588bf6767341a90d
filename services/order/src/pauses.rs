//! Switches for an operator to throw while a payment provider is down. They hold for every replica at once.

use order_store::{Cause, Conn, Result, Tx, sql};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pauses {
    /// New orders get 503. Repeats of placed ones are still answered.
    pub placement: bool,
    /// Unpaid orders stay open past `pay_by`.
    pub timeouts: bool,
}

pub async fn read(conn: &mut Conn) -> Result<Pauses> {
    let paused: Vec<String> = sql("SELECT work FROM pauses").scalars(conn).await?;
    let has = |work| paused.iter().any(|name| name == work);
    Ok(Pauses { placement: has("placement"), timeouts: has("timeouts") })
}

pub async fn write(tx: &mut Tx, pauses: Pauses, cause: &Cause) -> Result<()> {
    if read(tx).await?.timeouts && !pauses.timeouts {
        // What the channels said before the pause is old, so each timeout asks them again.
        sql("UPDATE orders SET asked_at = NULL WHERE due_at <= ? AND asked_at IS NOT NULL")
            .bind(tx.now())
            .run(tx)
            .await?;
    }
    for (work, is_paused) in [("placement", pauses.placement), ("timeouts", pauses.timeouts)] {
        let (statement, action) = match is_paused {
            true => ("INSERT IGNORE INTO pauses (work) VALUES (?)", "pause"),
            false => ("DELETE FROM pauses WHERE work = ?", "resume"),
        };
        if sql(statement).bind(work).run(tx).await? > 0 {
            tx.note_action(cause, action, work).await?;
        }
    }
    Ok(())
}

//! Switches for an operator to throw while a payment provider is down. They hold for every replica at once.

use order_store::{Conn, Result, Statement, Tx, query};
use order_types::Actor;
use orderly_api::operations::Pauses;

use crate::deadlines;

pub async fn read(conn: &mut Conn) -> Result<Pauses> {
    let paused: Vec<String> = query("SELECT work FROM pauses").scalars(conn).await?;
    let has = |work| paused.iter().any(|name| name == work);
    Ok(Pauses { placement: has("placement"), timeouts: has("timeouts") })
}

pub async fn write(tx: &mut Tx, pauses: &Pauses, actor: &Actor) -> Result<()> {
    // What the channels said before the pause is old.
    if read(tx).await?.timeouts && !pauses.timeouts {
        deadlines::forget_questions(tx).await?;
    }
    for (work, is_paused) in [("placement", pauses.placement), ("timeouts", pauses.timeouts)] {
        let (statement, action) = match is_paused {
            true => ("INSERT IGNORE INTO pauses (work) VALUES (?)", "pause"),
            false => ("DELETE FROM pauses WHERE work = ?", "resume"),
        };
        if query(statement).bind(work).run(tx).await? > 0 {
            tx.note_action(actor, action, work).await?;
        }
    }
    Ok(())
}

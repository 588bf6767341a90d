//! Who did what, for staff's writes that leave their actor in no history or ledger. Each database has its own log.

use order_types::{Cursor, Page, Paging, Timestamp};

use crate::{Cause, Conn, Direction, Result, Tx, sql};

#[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct StaffAction {
    pub id: String,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub at: Timestamp,
}

impl Tx {
    pub async fn note_action(&mut self, cause: &Cause, action: &str, subject: &str) -> Result<()> {
        let note = sql("INSERT INTO staff_actions (actor, action, subject, at) VALUES (?, ?, ?, ?)");
        note.bind(&cause.actor).bind(action).bind(subject).bind(self.now()).run(self).await.map(drop)
    }
}

pub async fn list(conn: &mut Conn, paging: &Paging) -> Result<Page<StaffAction>> {
    let query = sql("SELECT CAST(id AS CHAR) AS id, actor, action, subject, at FROM staff_actions a WHERE TRUE");
    let position = |row: &StaffAction| Cursor { at: row.at, id: row.id.clone() };
    query.page(conn, paging, ("at", "a.id", Direction::NewestFirst), position).await
}

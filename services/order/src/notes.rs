//! Staff's notes on an order. Members never see them, and they do not change the order's version.

use order_store::keys::{self, Keyed};
use order_store::{Cause, Conn, Direction, Result, Tx, orders, sql};
use order_types::{Cursor, Label, NoteId, OrderSn, Page, Paging, Timestamp};

#[derive(serde::Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct Note {
    id: NoteId,
    text: Label,
    actor: String,
    created_at: Timestamp,
}

pub async fn add(tx: &mut Tx, sn: &OrderSn, text: &Label, keyed: Option<&Keyed>, cause: &Cause) -> Result<Note> {
    let order = orders::load(tx, sn, None).await?;
    let note = Note { id: NoteId::generate(), text: text.clone(), actor: cause.actor.clone(), created_at: tx.now() };
    if let Some(keyed) = keyed
        && let Some(earlier) = keys::claim(tx, keyed, note.id.as_str()).await?
    {
        // The text is compared here and left out of the key's fingerprint, which erasure would not find.
        let same = sql("SELECT * FROM order_notes WHERE id = ? AND text = ?").bind(earlier).bind(text);
        return Ok(same.optional(tx).await?.ok_or_else(keys::reused)?);
    }
    let row =
        sql("INSERT INTO order_notes (id, order_sn, member_id, text, actor, created_at) VALUES (?, ?, ?, ?, ?, ?)");
    row.bind(&note.id)
        .bind(sn)
        .bind(order.member_id)
        .bind(text)
        .bind(&note.actor)
        .bind(note.created_at)
        .run(tx)
        .await?;
    Ok(note)
}

pub async fn list(conn: &mut Conn, sn: &OrderSn, paging: &Paging) -> Result<Page<Note>> {
    orders::load(conn, sn, None).await?;
    let position = |note: &Note| Cursor { at: note.created_at, id: note.id.to_string() };
    let query = sql("SELECT * FROM order_notes WHERE order_sn = ?").bind(sn);
    query.page(conn, paging, ("created_at", "id", Direction::NewestFirst), position).await
}

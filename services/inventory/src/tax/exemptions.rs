//! The members whom staff have exempted from tax.

use std::collections::{BTreeSet, HashSet};

use order_store::{Conn, Result, SqlBuilder, Statement, Tx, query};
use order_types::{Actor, MemberId, Refusal};
use orderly_api::tax::TaxExemption;
use orderly_proto::tax::PutExemption;

pub async fn put(
    tx: &mut Tx,
    PutExemption { member_id, reason }: &PutExemption,
    actor: &Actor,
) -> Result<TaxExemption> {
    let replace = query("REPLACE INTO tax_exemptions (member_id, reason, actor, created_at) VALUES (?, ?, ?, ?)");
    replace.bind(member_id).bind(reason).bind(actor.name()).bind(tx.now()).run(tx).await?;
    tx.note_action(actor, "put_tax_exemption", member_id.as_str()).await?;
    view(tx, member_id).await
}

pub async fn view(conn: &mut Conn, member: &MemberId) -> Result<TaxExemption> {
    let found = query("SELECT * FROM tax_exemptions WHERE member_id = ?").bind(member).optional(conn).await?;
    Ok(found.ok_or_else(|| Refusal::not_found("tax exemption for", member))?)
}

pub async fn remove(tx: &mut Tx, member: &MemberId, actor: &Actor) -> Result<()> {
    if query("DELETE FROM tax_exemptions WHERE member_id = ?").bind(member).run(tx).await? > 0 {
        tx.note_action(actor, "remove_tax_exemption", member.as_str()).await?;
    }
    Ok(())
}

pub async fn among(conn: &mut Conn, members: &BTreeSet<&MemberId>) -> Result<HashSet<MemberId>> {
    let select = SqlBuilder::new("SELECT member_id FROM tax_exemptions FORCE INDEX (PRIMARY) WHERE member_id IN ");
    Ok(select.list(members).scalars(conn).await?.into_iter().collect())
}

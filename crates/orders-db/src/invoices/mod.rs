//! Invoices and credit notes. No statement changes or deletes one.

mod issuing;
pub(crate) mod rows;
pub mod sellers;
pub mod series;

use chrono_tz::Tz;
use order_domain::invoice::Invoice;
use order_store::{Conn, Result, Sort, SqlBuilder, query};
use order_types::{Cursor, InvoiceId, InvoiceKind, Page, Paging, Principal, Refusal};
use orderly_api::invoices::{InvoiceFilter, InvoiceView};

pub use self::issuing::{issue_due, issue_missing};
use self::rows::SummaryRow;
use crate::Scope;

/// Another buyer's is indistinguishable from none.
pub async fn load(conn: &mut Conn, id: &InvoiceId, viewer: &Principal) -> Result<Invoice> {
    let found = rows::fetch(conn, query("SELECT * FROM invoices WHERE id = ?").bind(id)).await?.pop();
    Ok(found.filter(|found| viewer.may_see(&found.member_id)).ok_or_else(|| Refusal::not_found("invoice", id))?)
}

pub async fn list(conn: &mut Conn, viewer: &Principal, filter: &InvoiceFilter, zone: Tz) -> Result<Page<InvoiceView>> {
    let select = SqlBuilder::new(
        "SELECT id, kind, serial, order_sn, member_id, subject, currency, total, tax, paid_at, issued_at FROM invoices",
    );
    let index = if filter.order_sn.is_some() { " FORCE INDEX (by_order)" } else { " FORCE INDEX (by_payment)" };
    let scope = Scope { viewer, order: filter.order_sn.as_ref() };
    let select = scope.narrow(conn, select.push(index).push(" WHERE TRUE")).await?;
    let select = select
        .push_if(" AND kind = ", filter.kind.map(InvoiceKind::name))
        .push_if(" AND paid_at >= ", filter.from.map(|from| from.time_in(&zone)))
        .push_if(" AND paid_at < ", filter.to.map(|to| to.time_in(&zone)));
    let paging = Paging { limit: filter.limit, cursor: filter.cursor.clone() };
    let position = |row: &SummaryRow| Cursor { at: row.paid_at, id: row.id.to_string() };
    Ok(select.page(conn, &paging, Sort::newest_first("paid_at", "id"), position).await?.map(|row| row.view()))
}

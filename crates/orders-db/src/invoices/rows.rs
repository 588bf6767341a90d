//! The `invoices` table.

use order_domain::invoice::{Document, Invoice};
use order_store::{Conn, Json, Result, Row, Statement};
use order_types::{Currency, InvoiceId, InvoiceKind, MemberId, Money, OrderSn, Timestamp};
use orderly_api::invoices::InvoiceView;

/// Every column but the document.
#[derive(sqlx::FromRow)]
pub struct SummaryRow {
    pub id: InvoiceId,
    #[sqlx(try_from = "String")]
    kind: InvoiceKind,
    serial: i64,
    order_sn: OrderSn,
    member_id: MemberId,
    subject: String,
    currency: Currency,
    total: Money,
    tax: Money,
    pub paid_at: Timestamp,
    issued_at: Timestamp,
}

#[derive(sqlx::FromRow)]
pub struct InvoiceRow {
    #[sqlx(flatten)]
    pub summary: SummaryRow,
    document: Json<Document>,
}

impl SummaryRow {
    pub fn view(&self) -> InvoiceView {
        InvoiceView {
            id: self.id.clone(),
            number: self.kind.number(self.serial),
            kind: self.kind,
            order_sn: self.order_sn.clone(),
            refund_id: self.subject.parse().ok(),
            currency: self.currency.clone(),
            total: self.total,
            tax: self.tax,
            paid_at: self.paid_at,
            issued_at: self.issued_at,
        }
    }
}

impl From<InvoiceRow> for Invoice {
    fn from(row: InvoiceRow) -> Self {
        let SummaryRow { id, kind, serial, order_sn, member_id, subject, paid_at, issued_at, .. } = row.summary;
        let refund_id = subject.parse().ok();
        Self { id, kind, serial, order_sn, member_id, refund_id, paid_at, issued_at, document: row.document.0 }
    }
}

pub async fn fetch(conn: &mut Conn, select: impl Statement) -> Result<Vec<Invoice>> {
    Ok(select.all::<InvoiceRow>(conn).await?.into_iter().map(Invoice::from).collect())
}

/// Every column but the document.
pub fn columns(invoice: &Invoice) -> Row {
    Row::new()
        .set("id", &invoice.id)
        .set("kind", invoice.kind.name())
        .set("serial", invoice.serial)
        .set("order_sn", &invoice.order_sn)
        .set("member_id", &invoice.member_id)
        .set("subject", invoice.subject())
        .set("currency", &invoice.document.currency)
        .set("total", invoice.document.total())
        .set("tax", invoice.document.tax())
        .set("paid_at", invoice.paid_at)
        .set("issued_at", invoice.issued_at)
}

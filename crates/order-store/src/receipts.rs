//! Money that has arrived. It is always recorded, once, whatever became of its order.

use order_types::{Code, Currency, MemberId, Money, OrderSn, PaymentId, ReceiptId, Timestamp};

use crate::{Conn, Result, Tx, insert, sql};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Receipt {
    pub id: ReceiptId,
    pub payment_id: PaymentId,
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub channel: String,
    pub transaction_id: String,
    pub amount: Money,
    pub currency: Currency,
    /// The sum of its refunds. A failed one still counts, as its money is still owed.
    pub committed: Money,
    pub received_at: Timestamp,
}

pub async fn create(tx: &mut Tx, receipts: &[Receipt]) -> Result<()> {
    let statement = "INSERT INTO receipts (id, payment_id, order_sn, member_id, channel, transaction_id, amount, \
                     currency, committed, received_at) VALUES ?";
    insert(tx, statement, receipts, |row, new| {
        let row = row.bind(&new.id).bind(&new.payment_id).bind(&new.order_sn).bind(&new.member_id).bind(&new.channel);
        row.bind(&new.transaction_id).bind(new.amount).bind(&new.currency).bind(new.committed).bind(new.received_at)
    })
    .await
}

pub async fn load(conn: &mut Conn, id: &ReceiptId) -> Result<Receipt> {
    sql("SELECT * FROM receipts WHERE id = ?").bind(id).one(conn).await
}

pub async fn by_transactions(conn: &mut Conn, ids: &[&str]) -> Result<Vec<Receipt>> {
    let query = sql("SELECT * FROM receipts FORCE INDEX (by_transaction) WHERE transaction_id IN (?)");
    query.list(ids.iter().copied()).all(conn).await
}

/// The cap on refunds: every refund passes through this conditional update first.
pub(crate) async fn commit_to_refund(tx: &mut Tx, receipt: &ReceiptId, amount: Money) -> Result<()> {
    let raise = sql("UPDATE receipts SET committed = committed + ? WHERE id = ? AND committed + ? <= amount");
    match raise.bind(amount).bind(receipt).bind(amount).run(tx).await? {
        0 => Err(Code::RefundExceedsPaid.because(format!("less than {amount} is left of the payment")).into()),
        _ => Ok(()),
    }
}

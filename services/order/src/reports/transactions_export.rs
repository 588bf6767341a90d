//! Every receipt, refund and refund that came back, in the order in which the money moved.

use axum::response::Response;
use order_store::{Db, Result};
use order_types::{Page, Paging};
use orderly_api::reports::Period;
use orders_db::reports::transactions::{self, Transaction};

use crate::csv::download::{Cell, download, money, money_out, optional, text};

const COLUMNS: [&str; 12] = [
    "at",
    "kind",
    "amount",
    "currency",
    "channel",
    "order_sn",
    "payment_id",
    "transaction_id",
    "refund_id",
    "provider_refund_id",
    "reason",
    "offline_reference",
];

pub async fn export(db: Db, period: Period) -> Result<Response> {
    download("transactions", COLUMNS, move |paging| page(db.clone(), period, paging)).await
}

async fn page(db: Db, period: Period, paging: Paging) -> Result<Page<[Cell; 12]>> {
    Ok(transactions::list(&mut db.conn().await?, &period, &paging).await?.map(cells))
}

fn cells(row: Transaction) -> [Cell; 12] {
    let kind = match row.refund_id {
        None => "payment",
        Some(_) if row.is_reversal => "refund_reversal",
        Some(_) => "refund",
    };
    [
        text(row.at),
        text(kind),
        if kind == "refund" { money_out(row.amount, &row.currency) } else { money(row.amount, &row.currency) },
        text(row.currency),
        text(row.channel),
        text(row.order_sn),
        text(row.payment_id),
        text(row.transaction_id),
        optional(row.refund_id),
        optional(row.provider_id),
        optional(row.reason),
        optional(row.offline_reference),
    ]
}

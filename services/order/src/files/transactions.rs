//! Every receipt, refund and refund that came back, in the order in which the money moved.

use axum::response::Response;
use order_store::{Db, Direction, Result, sql};
use order_types::{Currency, Cursor, Money, Page, Paging, Timestamp};

use super::download::{Cell, download, money, money_out, optional, text};

#[derive(Clone, Copy, serde::Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Period {
    from: Option<Timestamp>,
    /// Excluded.
    to: Option<Timestamp>,
}

#[derive(sqlx::FromRow)]
struct Movement {
    id: String,
    at: Timestamp,
    amount: Money,
    currency: Currency,
    channel: String,
    order_sn: String,
    payment_id: String,
    transaction_id: String,
    /// Set on refunds only.
    refund_id: Option<String>,
    is_reversal: bool,
    reason: Option<String>,
    provider_id: Option<String>,
    offline_reference: Option<String>,
}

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

/// Takes a page of each kind from the same cursor, and keeps the earlier of what they hold.
async fn page(db: Db, Period { from, to }: Period, paging: Paging) -> Result<Page<[Cell; 12]>> {
    let receipts = "SELECT id, received_at AS at, amount, currency, channel, order_sn, payment_id, transaction_id, \
                    NULL AS refund_id, FALSE AS is_reversal, NULL AS reason, NULL AS provider_id, NULL AS offline_reference \
                    FROM receipts f FORCE INDEX (by_time) WHERE TRUE";
    let refunds = "SELECT f.id, moved_at AS at, x.amount, x.currency, r.channel, r.order_sn, r.payment_id, transaction_id, \
                   refund_id, is_reversal, reason, f.provider_id, IF(is_offline, offline_reference, NULL) AS offline_reference \
                   FROM refund_movements f FORCE INDEX (by_time) STRAIGHT_JOIN refunds x ON x.id = refund_id \
                   STRAIGHT_JOIN receipts r ON r.id = x.receipt_id WHERE TRUE";
    let position = |row: &Movement| Cursor { at: row.at, id: row.id.clone() };
    let (mut conn, mut rows, mut has_more) = (db.conn().await?, Vec::new(), false);
    for (select, time) in [(receipts, "received_at"), (refunds, "moved_at")] {
        let mut query = sql(select);
        for (comparison, bound) in [(" >= ?", from), (" < ?", to)] {
            query = bound
                .into_iter()
                .fold(query, |query, bound| query.push(" AND ").push(time).push(comparison).bind(bound));
        }
        let page = query.page(&mut conn, &paging, (time, "f.id", Direction::OldestFirst), position).await?;
        has_more |= page.next_cursor.is_some();
        rows.extend(page.items);
    }
    rows.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
    has_more |= rows.len() > paging.size();
    rows.truncate(paging.size());
    Ok(Page { next_cursor: rows.last().filter(|_| has_more).map(position), items: rows }.map(cells))
}

fn cells(row: Movement) -> [Cell; 12] {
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

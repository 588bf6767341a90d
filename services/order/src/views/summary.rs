//! The shop's days in figures, and what is waiting for a person.

use std::collections::BTreeMap;

use order_fsm::Status;
use order_fsm::delivery::DeliveryStatus;
use order_fsm::order::OrderStatus;
use order_fsm::refund::RefundStatus;
use order_store::{Coded, Conn, Result, returns, sql};
use order_types::{Currency, Day, Refusal, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::settings::Rules;

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Days {
    /// In the shop's time zone; 30 days before `to` if left out.
    from: Option<Day>,
    /// Excluded; tomorrow if left out.
    to: Option<Day>,
}

#[derive(Serialize, ToSchema)]
pub struct Summary {
    currency: Currency,
    time_zone: &'static str,
    /// Orders placed in the range, by the status that they have now.
    orders_by_status: BTreeMap<&'static str, i64>,
    days: Vec<DayFigures>,
    attention: Attention,
}

#[derive(Serialize, ToSchema)]
struct DayFigures {
    date: Day,
    orders: i64,
    /// All money received, including what was then refunded.
    takings: i64,
    refunds: i64,
}

/// As of now, whatever the range.
#[derive(Serialize, ToSchema)]
struct Attention {
    failed_refunds: i64,
    overpaid_refunds: i64,
    open_returns: i64,
    parked_messages: i64,
    late_shipments: i64,
    failed_deliveries: i64,
}

pub async fn summary(conn: &mut Conn, rules: &Rules, range: Days) -> Result<Summary> {
    let (zone, now) = (&rules.time_zone, Timestamp::now());
    let to = range.to.unwrap_or(Day(now.utc().with_timezone(zone).date_naive()).plus(1));
    let from = range.from.unwrap_or(to.plus(-30));
    let length = (to.0 - from.0).num_days();
    if !(1..=366).contains(&length) {
        return Err(Refusal::invalid("to: must be 1 to 366 days after `from`; it is itself excluded").into());
    }
    let mut orders_by_status: BTreeMap<_, _> = OrderStatus::ALL.iter().map(|status| (status.name(), 0)).collect();
    let mut days = Vec::new();
    for date in (0..length).map(|offset| from.plus(offset)) {
        let during = |query| sql(query).bind(date.start_in(zone)).bind(date.plus(1).start_in(zone));
        let placed = "SELECT status, COUNT(*) FROM orders FORCE INDEX (by_status) \
                      WHERE created_at >= ? AND created_at < ? AND status IN (?) GROUP BY status";
        let placed = during(placed).list(OrderStatus::ALL.iter().map(|status| status.code()).collect::<Vec<_>>());
        let mut orders = 0;
        for (Coded(status), count) in placed.all::<(Coded<OrderStatus>, i64)>(conn).await? {
            *orders_by_status.entry(status.name()).or_default() += count;
            orders += count;
        }
        let takings = "SELECT CAST(COALESCE(SUM(amount), 0) AS SIGNED) FROM receipts WHERE received_at >= ? AND received_at < ? AND currency = ?";
        let refunds = "SELECT CAST(COALESCE(SUM(IF(is_reversal, -amount, amount)), 0) AS SIGNED) FROM refund_movements \
                       STRAIGHT_JOIN refunds r ON r.id = refund_id WHERE moved_at >= ? AND moved_at < ? AND currency = ?";
        let takings = during(takings).bind(&rules.currency).scalar(conn).await?;
        days.push(DayFigures {
            date,
            orders,
            takings,
            refunds: during(refunds).bind(&rules.currency).scalar(conn).await?,
        });
    }
    let attention = attention(conn, now - rules.ship_within_seconds.into()).await?;
    Ok(Summary { currency: rules.currency.clone(), time_zone: zone.name(), orders_by_status, days, attention })
}

async fn attention(conn: &mut Conn, late_before: Timestamp) -> Result<Attention> {
    let count =
        |table, codes: Vec<u8>| sql("SELECT COUNT(*) FROM ").push(table).push(" WHERE status IN (?)").list(codes);
    let unshipped = count("orders", vec![OrderStatus::PendingShipment.code()]);
    Ok(Attention {
        failed_refunds: count("refunds", vec![RefundStatus::Failed.code()]).scalar(conn).await?,
        overpaid_refunds: sql("SELECT COUNT(*) FROM refunds WHERE needs_review = TRUE").scalar(conn).await?,
        open_returns: count("returns", returns::open_codes()).scalar(conn).await?,
        parked_messages: sql("SELECT COUNT(*) FROM parked_messages").scalar(conn).await?,
        late_shipments: unshipped.push(" AND paid_at < ?").bind(late_before).scalar(conn).await?,
        failed_deliveries: count("webhook_deliveries", vec![DeliveryStatus::Failed.code()]).scalar(conn).await?,
    })
}

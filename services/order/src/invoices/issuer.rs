//! Follows the event log and issues what is due, so that no payment or refund ever waits for a number.

use std::collections::HashSet;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use order_domain::Order;
use order_domain::events::EventType;
use order_store::batch::BATCH_MAX;
use order_store::{Error, Result, Tx, log};
use order_types::OrderSn;
use orderly_runtime::Pace;
use orders_db::events::{self, INVOICES_READER, LoggedEvent};
use orders_db::invoices;
use orders_db::parked::{self, Parking};

use crate::app::App;

const OCCASIONS: [EventType; 2] = [EventType::OrderPaid, EventType::RefundSucceeded];

/// An order that cannot be invoiced is parked, and holds up no other. An outage parks nothing.
pub async fn follow_log(app: App) -> Result<Pace> {
    let Some(turn) = log::take_turn(&app.db, INVOICES_READER, Duration::ZERO).await? else { return Ok(Pace::Rest) };
    let (mut events, _) = events::split(&turn.entries);
    let mut seen = HashSet::new();
    events.retain(|logged| OCCASIONS.iter().any(|kind| kind.name() == logged.event.kind));
    events.retain(|logged| seen.insert(logged.event.data.order_sn.clone()));

    let mut failures: Vec<(&LoggedEvent<'_>, String)> = Vec::new();
    for events in events.chunks(BATCH_MAX) {
        let sns = events.iter().map(|logged| logged.event.data.order_sn.clone()).collect();
        for (logged, outcome) in events.iter().zip(issue_for(&app, sns).await) {
            match outcome {
                Ok(()) => {}
                Err(error @ Error::Internal(_)) => failures.push((logged, error.to_string())),
                Err(error) => return Err(error),
            }
        }
    }
    let mut parking = Vec::new();
    for (logged, reason) in &failures {
        tracing::error!(order_sn = logged.event.data.order_sn.as_str(), reason, "an order cannot be invoiced");
        parking.push(Parking { queue: INVOICES_READER, reason, body: logged.json.as_bytes() });
    }
    if !parking.is_empty() {
        app.db.transact(|tx| parked::add(tx, &parking).boxed()).await?;
    }
    turn.finish(&mut app.db.conn().await?).await?;
    Ok(Pace::again_if(turn.is_full))
}

/// Answers each of the orders, which are distinct, in turn.
pub async fn issue_for(app: &App, sns: Vec<OrderSn>) -> Vec<Result<()>> {
    let read = async |sn| app.orders.find(sn).await?.ok_or_else(|| Error::internal("an event names no order"));
    let found: Vec<Result<Order>> = join_all(sns.into_iter().map(read)).await;
    let readable: Vec<&Order> = found.iter().flatten().collect();
    let mut outcomes =
        app.db.transact_each(&readable, |tx, orders| issue_in(app, tx, orders).boxed()).await.into_iter();
    let outcome = |order: &Result<Order>| match order {
        Ok(_) => outcomes.next().expect("an outcome for each order"),
        Err(error) => Err(error.clone()),
    };
    found.iter().map(outcome).collect()
}

async fn issue_in(app: &App, tx: &mut Tx, orders: &[&Order]) -> Result<Vec<Result<()>>> {
    invoices::issue_due(tx, orders, app.rules.time_zone).await?;
    Ok(vec![Ok(()); orders.len()])
}

//! Passing inventory's grants on to their orders, which is how backordered units reach the pick list.

use order_domain::Action;
use order_store::batch::BATCH_MAX;
use order_store::{Error, Result};
use order_types::{Actor, Code};
use orderly_proto::common::Empty;
use orderly_runtime::Pace;
use orders_db::commands::Request;

use crate::app::App;

/// Inventory offers a grant again until the order's target says that it was taken.
pub async fn deliver(app: App) -> Result<Pace> {
    let due = app.inventory.lease_due_grants(&Empty {}, &Actor::system()).await?.items;
    let sns: Vec<_> = due.iter().map(|open| open.order_sn.clone()).collect();
    let requests =
        due.into_iter().map(|open| Request::new(open.order_sn, Action::TakeGrants(open.grants), Actor::system()));
    for (sn, outcome) in sns.iter().zip(app.commands.run_batch(requests.collect()).await) {
        match outcome {
            Ok(_) => {}
            // Its placement has yet to commit, or never will.
            Err(Error::Refused(refusal)) if refusal.code == Code::NotFound => {}
            Err(error) => tracing::warn!(order_sn = sn.as_str(), %error, "an order has not taken its new stock"),
        }
    }
    Ok(Pace::again_if(sns.len() >= BATCH_MAX))
}

/// So that whoever has just booked a delivery finds its orders on the pick list. The job is the guarantee.
pub async fn deliver_briefly(app: &App) {
    // A task of its own, as a delivery that is dropped midway would leave its grants leased.
    let _ = tokio::time::timeout(super::BRIEFLY, tokio::spawn(deliver(app.clone()))).await;
}

//! The gateway's door to the write path. Commands that arrive together share a transaction and a call to inventory.

use std::sync::Arc;

use futures::FutureExt;
use order_domain::{Action, Command, Order, RefundScope};
use order_store::batch::{QueueLimits, Writer};
use order_store::{Db, Error, Locking, Result};
use order_types::{Actor, Keyed, OrderSn, Units};
use orderly_proto::inventory::InventoryClient;
use orders_db::commands::{self, Applied, Request};

use crate::stock;

const QUEUE: QueueLimits = QueueLimits { requests: 2048, bytes: 16 << 20 };

pub struct Commands(Writer<Request, Applied>);

impl Commands {
    pub fn start(db: Db, inventory: InventoryClient) -> Self {
        Self(Writer::start("commands", QUEUE, &db.clone(), move |requests, locking| {
            run_together(db.clone(), inventory.clone(), requests, locking).boxed()
        }))
    }

    pub async fn run(&self, sn: OrderSn, command: Command, actor: Actor) -> Result<Applied> {
        let heap_bytes = heap_bytes(&command.action);
        self.0.submit(Request::new(sn, command, actor), heap_bytes).await
    }

    /// For a command that makes a refund or a return. Gives the order, and the id of what this key has made.
    pub async fn run_once(&self, sn: OrderSn, command: Command, actor: Actor, keyed: Keyed) -> Result<(Order, String)> {
        let heap_bytes = heap_bytes(&command.action);
        let applied = self.0.submit(Request { sn, command, actor, keyed: Some(keyed) }, heap_bytes).await?;
        Ok((applied.order, applied.new_id.ok_or_else(|| Error::internal("a keyed command made nothing"))?))
    }

    pub async fn run_batch(&self, requests: Vec<Request>) -> Vec<Result<Applied>> {
        self.0.run_batch(requests).await
    }
}

/// Inventory is told before the answers go out, so that a member who cancels and reorders has the coupon back.
async fn run_together(
    db: Db,
    inventory: InventoryClient,
    requests: Vec<Arc<Request>>,
    locking: Locking,
) -> Vec<Result<Applied>> {
    let mut answers = commands::run(&db, &requests, locking).await;
    let targets = answers.iter_mut().flatten().filter_map(|applied| applied.stock_target.take()).collect();
    stock::send_briefly(&inventory, targets, &requests[0].actor).await;
    answers
}

/// Only a list of units can be large. Any other command holds a few short texts at most.
fn heap_bytes(action: &Action) -> usize {
    match action {
        Action::Refund { scope: RefundScope::Lines { units, .. }, .. } | Action::RequestReturn { units, .. } => {
            units.iter().map(|units| size_of::<Units>() + units.sku.as_str().len()).sum()
        }
        _ => 0,
    }
}

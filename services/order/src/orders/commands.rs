//! The gateway's door to the write path. Commands that arrive together share a transaction and a call to inventory.

use futures::FutureExt;
use order_domain::{Command, Order, StockTarget};
use order_store::batch::{Batcher, QueueLimits, Writer};
use order_store::{Db, Error, Result};
use order_types::{Actor, Keyed, OrderSn};
use orderly_proto::inventory::InventoryClient;
use orders_db::commands::{self, Applied, Request};

use crate::stock;

/// About what a line takes, with its SKU.
const BYTES_A_LINE: usize = 256;
const QUEUE: QueueLimits = QueueLimits { requests: 2048, bytes: 16 << 20 };

/// Inventory is told before a command is answered, so that a member who cancels and reorders has the coupon back.
pub struct Commands {
    writer: Writer<Request, Applied>,
    /// A batch of its own, so that a command with nothing to tell inventory never waits for it.
    targets: Batcher<(StockTarget, Actor), ()>,
    inventory: InventoryClient,
}

impl Commands {
    pub fn start(db: Db, inventory: InventoryClient) -> Self {
        let writer = Writer::start("commands", QUEUE, &db.clone(), move |requests, locking| {
            let db = db.clone();
            async move { commands::run(&db, &requests, locking).await }.boxed()
        });
        let client = inventory.clone();
        let targets = Batcher::start("stock targets", QUEUE, move |targets| tell_inventory(client.clone(), targets));
        Self { writer, targets, inventory }
    }

    pub async fn run(&self, sn: OrderSn, command: Command, actor: Actor) -> Result<Applied> {
        self.submit(Request::new(sn, command, actor)).await
    }

    /// For a command that makes something, such as a refund. Gives the order, and the id of what this key has made.
    pub async fn run_once(&self, sn: OrderSn, command: Command, actor: Actor, keyed: Keyed) -> Result<(Order, String)> {
        let applied = self.submit(Request { sn, command, actor, keyed: Some(keyed) }).await?;
        Ok((applied.order, applied.new_id.ok_or_else(|| Error::internal("a keyed command made nothing"))?))
    }

    pub async fn run_batch(&self, requests: Vec<Request>) -> Vec<Result<Applied>> {
        let Some(actor) = requests.first().map(|request| request.actor.clone()) else { return Vec::new() };
        let mut answers = self.writer.run_batch(requests).await;
        let targets = answers.iter_mut().flatten().filter_map(|applied| applied.stock_target.take()).collect();
        stock::send_briefly(&self.inventory, targets, &actor).await;
        answers
    }

    pub async fn submit(&self, request: Request) -> Result<Applied> {
        let actor = request.actor.clone();
        let heap_bytes = request.command.action.line_count() * BYTES_A_LINE;
        let mut applied = self.writer.submit(request, heap_bytes).await?;
        if let Some(target) = applied.stock_target.take() {
            let heap_bytes = size_of_val(target.lines.as_slice());
            let told = self.targets.submit_sized((target, actor), heap_bytes);
            // The command has been carried out, and its event tells inventory whatever becomes of this.
            let _ = tokio::time::timeout(stock::BRIEFLY, told).await;
        }
        Ok(applied)
    }
}

async fn tell_inventory(inventory: InventoryClient, requests: Vec<(StockTarget, Actor)>) -> Vec<Result<()>> {
    let (targets, actors): (Vec<StockTarget>, Vec<Actor>) = requests.into_iter().unzip();
    stock::send_briefly(&inventory, targets, &actors[0]).await;
    vec![Ok(()); actors.len()]
}

//! Finds the numbers that were reserved and got no order, because a gateway died, stalled, or lost its buyer.

use futures::FutureExt;
use order_store::Result;
use order_store::batch::BATCH_MAX;
use order_types::Actor;
use orderly_proto::common::Empty;
use orderly_proto::inventory::BatchIds;
use orderly_runtime::Pace;
use orders_db::placements;

use crate::app::App;

/// Past this, more batches may be waiting.
const MANY_BATCHES: usize = 32;

/// A list is deleted only once each of its numbers has an order or a tombstone.
pub async fn check(app: App) -> Result<Pace> {
    let batches = app.inventory.list_unchecked_batches(&Empty {}, &Actor::system()).await?;
    if batches.ids.is_empty() {
        return Ok(Pace::Rest);
    }
    let numbers: Vec<_> = batches.placements.iter().map(|it| (&it.order_sn, &it.member_id)).collect();
    for numbers in numbers.chunks(BATCH_MAX) {
        app.db.transact(|tx| placements::abandon_unplaced(tx, numbers).boxed()).await?;
    }
    let pace = Pace::again_if(batches.ids.len() > MANY_BATCHES);
    app.inventory.delete_batches(&BatchIds { ids: batches.ids }, &Actor::system()).await?;
    Ok(pace)
}

//! Reading the SKUs that are asked for together in one call to inventory.

use order_store::Result;
use order_store::batch::{Batcher, QueueLimits, or_fail_all};
use order_types::{Actor, Refusal, Sku};
use orderly_api::catalogue::SkuView;
use orderly_proto::catalogue::SkuCodes;
use orderly_proto::inventory::InventoryClient;

const QUEUE: QueueLimits = QueueLimits { requests: 8192, bytes: 16 << 20 };

pub struct SkuReader(Batcher<(Sku, Actor), SkuView>);

impl SkuReader {
    pub fn start(inventory: InventoryClient) -> Self {
        Self(Batcher::start("SKU reads", QUEUE, move |requests| read_together(inventory.clone(), requests)))
    }

    pub async fn read(&self, sku: Sku, actor: Actor) -> Result<SkuView> {
        let heap_bytes = sku.as_str().len();
        self.0.submit_sized((sku, actor), heap_bytes).await
    }
}

async fn read_together(inventory: InventoryClient, requests: Vec<(Sku, Actor)>) -> Vec<Result<SkuView>> {
    let (skus, actors): (Vec<Sku>, Vec<Actor>) = requests.into_iter().unzip();
    let wanted = SkuCodes { skus };
    let found = inventory.get_skus(&wanted, &actors[0]).await;
    let answers = found.map(|found| wanted.skus.iter().map(|sku| pick(&found.items, sku)).collect());
    or_fail_all(actors.len(), answers)
}

fn pick(found: &[SkuView], sku: &Sku) -> Result<SkuView> {
    Ok(found.iter().find(|view| view.sku == *sku).ok_or_else(|| Refusal::not_found("SKU", sku))?.clone())
}

//! Reading orders by number. The reads that arrive together share one snapshot, which begins after them all.

use std::sync::Arc;

use futures::FutureExt;
use order_domain::Order;
use order_store::batch::{Batcher, QueueLimits, together_or_alone};
use order_store::{Db, Locking, Result};
use order_types::{OrderSn, Principal, Refusal};
use orders_db::orders;

const QUEUE: QueueLimits = QueueLimits { requests: 16_384, bytes: 16 << 20 };

#[derive(Clone)]
pub struct OrderReader(Arc<Batcher<OrderSn, Option<Order>>>);

impl OrderReader {
    pub fn start(db: Db) -> Self {
        Self(Arc::new(Batcher::start("order reads", QUEUE, move |sns| read_each(db.clone(), sns))))
    }

    pub async fn find(&self, sn: OrderSn) -> Result<Option<Order>> {
        self.0.submit(sn).await
    }

    /// Another buyer's order is indistinguishable from none.
    pub async fn read(&self, sn: OrderSn, viewer: &Principal) -> Result<Order> {
        let order = self.find(sn.clone()).await?.filter(|order| viewer.may_see(&order.member_id));
        Ok(order.ok_or_else(|| Refusal::not_found("order", sn))?)
    }
}

async fn read_each(db: Db, sns: Vec<OrderSn>) -> Vec<Result<Option<Order>>> {
    together_or_alone(&sns, |sns| read_together(&db, sns)).await
}

async fn read_together(db: &Db, sns: &[OrderSn]) -> Result<Vec<Result<Option<Order>>>> {
    let wanted = Vec::from_iter(sns);
    let found = db.read(|tx| orders::load_all(tx, &wanted, Locking::None).boxed()).await?;
    Ok(sns.iter().map(|sn| Ok(found.get(sn).cloned())).collect())
}

//! Reading orders by number. The reads that arrive together share one snapshot, which begins after them all.

use std::sync::Arc;

use futures::FutureExt;
use order_domain::Order;
use order_store::batch::{Batcher, QueueLimits, or_fail_all};
use order_store::{Db, Error, Locking, Result};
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

/// An order that cannot be read fails only its own request.
async fn read_each(db: Db, sns: Vec<OrderSn>) -> Vec<Result<Option<Order>>> {
    let together = read_together(&db, &sns).await;
    if sns.len() == 1 || !matches!(together, Err(Error::Internal(_))) {
        return or_fail_all(sns.len(), together);
    }
    let mut answers = Vec::new();
    for sn in sns.chunks(1) {
        answers.extend(or_fail_all(1, read_together(&db, sn).await));
    }
    answers
}

async fn read_together(db: &Db, sns: &[OrderSn]) -> Result<Vec<Result<Option<Order>>>> {
    let wanted = Vec::from_iter(sns);
    let found = db.read(|tx| orders::load_all(tx, &wanted, Locking::None).boxed()).await?;
    Ok(sns.iter().map(|sn| Ok(found.get(sn).cloned())).collect())
}

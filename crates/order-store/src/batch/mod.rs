//! Sharing one transaction, or one call, among the requests that arrive together.

mod batcher;
mod writer;

use futures::future::BoxFuture;

pub use batcher::{Batcher, QueueLimits};
pub use writer::Writer;

use crate::tx::Lent;
use crate::{Db, Error, Result};

pub const BATCH_MAX: usize = 128;

/// Answers each request of a batch with the one error that stopped them all.
pub fn or_fail_all<A>(count: usize, answers: Result<Vec<Result<A>>>) -> Vec<Result<A>> {
    answers.unwrap_or_else(|error| (0..count).map(|_| Err(error.clone())).collect())
}

impl Db {
    /// Runs `work`, which answers each item in order, as one transaction. If that fails and the database is not
    /// to blame, each item gets a transaction of its own, so that one faulty item never fails its neighbours.
    pub async fn transact_each<'env, Q, A>(
        &self,
        items: &'env [Q],
        work: impl for<'tx> Fn(&'tx mut Lent<'env>, &'env [Q]) -> BoxFuture<'tx, Result<Vec<Result<A>>>>,
    ) -> Vec<Result<A>> {
        if items.is_empty() {
            return Vec::new();
        }
        let together = self.transact(|tx| work(tx, items)).await;
        if items.len() == 1 || matches!(together, Ok(_) | Err(Error::Unavailable(_))) {
            return or_fail_all(items.len(), together);
        }
        let mut answers = Vec::new();
        for item in items.chunks(1) {
            let alone = self.transact(|tx| work(tx, item)).await;
            answers.extend(or_fail_all(1, alone));
        }
        answers
    }
}

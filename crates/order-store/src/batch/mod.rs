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

/// Runs `work`, which answers each item in order. If that fails and no outage is to blame, each item is run by itself,
/// so that one faulty item never fails its neighbours.
pub async fn together_or_alone<'a, Q, A, F>(items: &'a [Q], work: impl Fn(&'a [Q]) -> F) -> Vec<Result<A>>
where
    F: Future<Output = Result<Vec<Result<A>>>>,
{
    if items.is_empty() {
        return Vec::new();
    }
    let together = work(items).await;
    if items.len() == 1 || matches!(together, Ok(_) | Err(Error::Unavailable(_))) {
        return or_fail_all(items.len(), together);
    }
    let mut answers = Vec::new();
    for item in items.chunks(1) {
        answers.extend(or_fail_all(1, work(item).await));
    }
    answers
}

impl Db {
    /// One transaction for all the items, or else one for each.
    pub async fn transact_each<'env, Q, A>(
        &self,
        items: &'env [Q],
        work: impl for<'tx> Fn(&'tx mut Lent<'env>, &'env [Q]) -> BoxFuture<'tx, Result<Vec<Result<A>>>>,
    ) -> Vec<Result<A>> {
        let work = &work;
        together_or_alone(items, |items| self.transact(move |tx| work(tx, items))).await
    }
}

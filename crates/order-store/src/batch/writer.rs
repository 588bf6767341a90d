//! Batches of writes that never wait for one request's locked row.

use std::sync::Arc;

use futures::future::BoxFuture;
use tokio::sync::Semaphore;

use super::{Batcher, QueueLimits};
use crate::{Db, Error, Locking, Result};

type Work<Q, A> = dyn Fn(Vec<Arc<Q>>, Locking) -> BoxFuture<'static, Vec<Result<A>>> + Send + Sync;

/// A batch skips the rows that others hold, and answers their requests with [`Error::Locked`]. Each of those then
/// waits for its row by itself.
pub struct Writer<Q, A> {
    batcher: Batcher<Arc<Q>, A>,
    work: Arc<Work<Q, A>>,
    /// Waiting requests may not take every connection, or the batches would get none.
    waiting_room: Arc<Semaphore>,
}

impl<Q: Send + Sync + 'static, A: Send + 'static> Writer<Q, A> {
    pub fn start(
        name: &'static str,
        limits: QueueLimits,
        db: &Db,
        work: impl Fn(Vec<Arc<Q>>, Locking) -> BoxFuture<'static, Vec<Result<A>>> + Send + Sync + 'static,
    ) -> Self {
        let work: Arc<Work<Q, A>> = Arc::new(work);
        let batch_work = work.clone();
        let batcher = Batcher::start(name, limits, move |requests| batch_work(requests, Locking::SkipLocked));
        Self { batcher, work, waiting_room: db.waiting_room.clone() }
    }

    /// `heap_bytes` is about how much memory the request holds.
    pub async fn submit(&self, request: Q, heap_bytes: usize) -> Result<A> {
        let request = Arc::new(request);
        let bytes = size_of::<Q>() + heap_bytes;
        match self.batcher.submit_sized(request.clone(), bytes).await {
            Err(Error::Locked) => {
                let _bytes = self.batcher.take_bytes(bytes)?;
                self.run_alone(request).await
            }
            answer => answer,
        }
    }

    /// For a caller that brings a whole batch, and so has no use for the queue.
    pub async fn run_batch(&self, requests: Vec<Q>) -> Vec<Result<A>> {
        let requests: Vec<Arc<Q>> = requests.into_iter().map(Arc::new).collect();
        let mut answers = (self.work)(requests.clone(), Locking::SkipLocked).await;
        for (request, answer) in requests.into_iter().zip(&mut answers) {
            if matches!(answer, Err(Error::Locked)) {
                *answer = self.run_alone(request).await;
            }
        }
        answers
    }

    async fn run_alone(&self, request: Arc<Q>) -> Result<A> {
        let seat = tokio::time::timeout(Db::LOCK_WAIT_MAX, self.waiting_room.acquire()).await;
        let _seat = seat.map_err(|_| self.batcher.shed())?;
        (self.work)(vec![request], Locking::Wait).await.pop().expect("an answer for the request")
    }
}

//! Consuming in batches. A message is acknowledged once it is handled or parked, and never before.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use lapin::message::Delivery;
use lapin::options::BasicAckOptions;
use order_types::{Error, Result};
use orderly_runtime::{Pace, Runtime, background_failures};

use crate::link::in_time;
use crate::{Broker, Link, Outgoing, Queue, Route};

const BATCH_MAX: usize = 128;
const RETRY_PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Message(Arc<Delivery>);

impl Message {
    pub fn body(&self) -> &[u8] {
        &self.0.data
    }

    pub fn header(&self, name: &str) -> Option<String> {
        Some(self.0.properties.headers().as_ref()?.inner().get(name)?.as_long_string()?.to_string())
    }
}

impl Broker {
    /// Feeds a queue to `handle`, which answers each message in order, and reconnects without limit.
    /// A message that fails for a passing reason is tried until it succeeds; any other failure parks it.
    pub fn consume<F>(
        &self,
        runtime: &Runtime,
        queue: Queue,
        handle: impl Fn(Vec<Message>) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Vec<Result<()>>> + Send,
    {
        let consumer = Arc::new(Consumer { broker: self.clone(), runtime: runtime.clone(), queue, handle });
        runtime.every(queue.name(), Duration::ZERO, move || consumer.clone().run());
    }
}

struct Consumer<H> {
    broker: Broker,
    runtime: Runtime,
    queue: Queue,
    handle: H,
}

impl<H: Fn(Vec<Message>) -> F, F: Future<Output = Vec<Result<()>>>> Consumer<H> {
    async fn run(self: Arc<Self>) -> Result<Pace> {
        let link = self.broker.connect(None).await?;
        in_time(link.channel.basic_qos(4 * BATCH_MAX as u16, Default::default())).await?;
        let name = self.broker.name_of(self.queue.name());
        let deliveries = in_time(link.channel.basic_consume(name, "".into(), Default::default(), Default::default()));
        let batches = deliveries.await?.ready_chunks(BATCH_MAX).take_until(self.runtime.stopping());
        let mut batches = std::pin::pin!(batches);
        while let Some(batch) = batches.next().await {
            let batch = in_time(std::future::ready(batch.into_iter().collect::<lapin::Result<Vec<_>>>())).await?;
            let Some(last) = batch.last().map(|delivery| delivery.delivery_tag) else { continue };
            if !self.finish(&link, batch.into_iter().map(|delivery| Message(Arc::new(delivery))).collect()).await? {
                break;
            }
            in_time(link.channel.basic_ack(last, BasicAckOptions { multiple: true })).await?;
        }
        match self.runtime.is_stopping() {
            true => Ok(Pace::Rest),
            false => Err(Error::unavailable("RabbitMQ ended the consumer")),
        }
    }

    /// Says whether every message is done with. If not, the service is stopping and the broker keeps them.
    async fn finish(&self, link: &Link, mut messages: Vec<Message>) -> Result<bool> {
        loop {
            let outcomes = (self.handle)(messages.clone()).await;
            let mut failure = None;
            for (message, outcome) in std::mem::take(&mut messages).into_iter().zip(outcomes) {
                match outcome {
                    Ok(()) => {}
                    Err(error) if error.is_transient() || self.queue == Queue::Parked => {
                        failure = Some(error);
                        messages.push(message);
                    }
                    Err(error) => self.park(link, &message, &error.to_string()).await?,
                }
            }
            let Some(error) = failure else { return Ok(true) };
            tracing::warn!(queue = self.queue.name(), %error, "messages failed and will be tried again");
            background_failures(self.queue.name()).increment(1);
            if !self.runtime.rest(RETRY_PAUSE).await {
                return Ok(false);
            }
        }
    }

    async fn park(&self, link: &Link, message: &Message, reason: &str) -> Result<()> {
        link.publish(&[Outgoing { to: Route::Parked { from: self.queue, reason }, body: message.body() }]).await?;
        tracing::error!(queue = self.queue.name(), reason, "parked a message");
        Ok(())
    }
}

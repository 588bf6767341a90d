//! One connection to the broker. After any error it is thrown away and another is made.

use std::time::Duration;

use lapin::options::BasicPublishOptions;
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Confirmation, Connection};
use order_domain::events::EventType;
use order_types::{Error, Result};

use crate::{Broker, Queue};

const TIMEOUT: Duration = Duration::from_secs(5);

pub struct Link {
    broker: Broker,
    pub(crate) channel: Channel,
    _connection: Connection,
}

pub enum Route<'a> {
    /// The events exchange, under one of [`EventType`]'s names.
    Event(&'a str),
    Queue(Queue),
    /// The deadlines queue, after this long.
    Delayed(Duration),
    Parked {
        from: Queue,
        reason: &'a str,
    },
}

pub struct Outgoing<'a> {
    pub to: Route<'a>,
    pub body: &'a [u8],
}

pub(crate) async fn in_time<T>(call: impl Future<Output = lapin::Result<T>>) -> Result<T> {
    match tokio::time::timeout(TIMEOUT, call).await {
        Ok(outcome) => outcome.map_err(|error| Error::unavailable(error).context("RabbitMQ")),
        Err(_) => Err(Error::unavailable(format!("RabbitMQ: no answer in {TIMEOUT:?}"))),
    }
}

impl Broker {
    /// Connects and declares the topology, with a queue for `delay` if one is given.
    pub async fn connect(&self, delay: Option<Duration>) -> Result<Link> {
        let connection = in_time(Connection::connect_uri(self.uri.clone(), Default::default())).await?;
        let channel = in_time(connection.create_channel()).await?;
        in_time(channel.confirm_select(Default::default())).await?;
        in_time(self.declare(&channel)).await?;
        if let Some(delay) = delay {
            in_time(self.declare_delay(&channel, delay)).await?;
        }
        Ok(Link { broker: self.clone(), channel, _connection: connection })
    }
}

impl Link {
    /// Succeeds only once the broker has taken charge of every message.
    pub async fn publish(&self, messages: &[Outgoing<'_>]) -> Result<()> {
        if self.try_publish(messages).await?.is_empty() {
            Ok(())
        } else {
            Err(Error::unavailable("RabbitMQ rejected a message"))
        }
    }

    /// Returns the indexes of the messages that were rejected. RabbitMQ rejects a message if any one of its queues
    /// does, and still delivers it to the others.
    pub async fn try_publish(&self, messages: &[Outgoing<'_>]) -> Result<Vec<usize>> {
        let sends = messages.iter().map(|message| async { self.send(message).await?.await });
        let answers = in_time(futures::future::try_join_all(sends)).await?;
        let mut rejected = Vec::new();
        for (index, answer) in answers.into_iter().enumerate() {
            match answer {
                Confirmation::Ack(None) => {}
                Confirmation::Nack(None) => rejected.push(index),
                // Connecting again declares the queue.
                _ => return Err(Error::unavailable("RabbitMQ has no queue for a message")),
            }
        }
        Ok(rejected)
    }

    async fn send(&self, message: &Outgoing<'_>) -> lapin::Result<lapin::PublisherConfirm> {
        let mut properties = BasicProperties::default().with_delivery_mode(2);
        let mut exchange = "".into();
        let mut mandatory = true;
        let key = match message.to {
            Route::Event(name) => {
                exchange = self.broker.name_of("events");
                // Only the shop's own consumers, if it has any, take the other events.
                mandatory = EventType::FOR_INVENTORY.iter().any(|event| event.name() == name);
                properties = properties.with_content_type("application/cloudevents+json".into());
                name.into()
            }
            Route::Queue(queue) => self.broker.name_of(queue.name()),
            Route::Delayed(delay) => self.broker.delay_queue(delay),
            Route::Parked { from, reason } => {
                let mut headers = FieldTable::default();
                let reason: String = reason.chars().take(500).collect();
                headers.insert("queue".into(), AMQPValue::LongString(from.name().into()));
                headers.insert("reason".into(), AMQPValue::LongString(reason.into()));
                properties = properties.with_headers(headers);
                self.broker.name_of(Queue::Parked.name())
            }
        };
        let options = BasicPublishOptions { mandatory, ..Default::default() };
        self.channel.basic_publish(exchange, key, options, message.body, properties).await
    }
}

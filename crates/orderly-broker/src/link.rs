//! One connection to the broker. After any error it is thrown away and another is made.

use std::time::Duration;

use lapin::options::BasicPublishOptions;
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Confirmation, Connection};
use order_store::events::EventType;
use order_store::{Error, Result};

use crate::{Broker, Queue};

const PATIENCE: Duration = Duration::from_secs(5);

pub struct Link {
    broker: Broker,
    pub(crate) channel: Channel,
    _connection: Connection,
}

pub enum Target<'a> {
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
    pub to: Target<'a>,
    pub body: &'a [u8],
}

pub(crate) async fn in_time<T>(call: impl Future<Output = lapin::Result<T>>) -> Result<T> {
    match tokio::time::timeout(PATIENCE, call).await {
        Ok(outcome) => outcome.map_err(|error| Error::Unavailable(format!("RabbitMQ: {error}"))),
        Err(_) => Err(Error::Unavailable(format!("RabbitMQ: no answer in {PATIENCE:?}"))),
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
        let confirm_all = async {
            let sends = messages.iter().map(|message| async { self.send(message).await?.await });
            futures::future::try_join_all(sends).await
        };
        match in_time(confirm_all).await?.iter().all(|answer| matches!(answer, Confirmation::Ack(None))) {
            true => Ok(()),
            false => Err(Error::Unavailable("RabbitMQ refused a message, or has no queue for it".into())),
        }
    }

    async fn send(&self, message: &Outgoing<'_>) -> lapin::Result<lapin::PublisherConfirm> {
        let mut properties = BasicProperties::default().with_delivery_mode(2);
        let (mut exchange, mut mandatory) = ("".into(), true);
        let key = match message.to {
            Target::Event(name) => {
                exchange = self.broker.name_of("events");
                // Only the shop's own consumers, if it has any, take the other events.
                mandatory = EventType::FOR_INVENTORY.iter().any(|event| event.name() == name);
                properties = properties.with_content_type("application/cloudevents+json".into());
                name.into()
            }
            Target::Queue(queue) => self.broker.name_of(queue.name()),
            Target::Delayed(delay) => self.broker.delay_queue(delay),
            Target::Parked { from, reason } => {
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

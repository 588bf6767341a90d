//! The broker as the first release left it.

use lapin::options::{BasicGetOptions, ExchangeDeclareOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, Connection, ExchangeKind};

use super::read_list;
use crate::support::*;

/// RabbitMQ with the release's queues and their messages, and a subscriber to every later event.
pub struct OldBroker {
    channel: Channel,
    subscriber_queue: String,
    _connection: Connection,
}

impl OldBroker {
    pub async fn load(namespace: &str) -> Self {
        let connection = Connection::connect(&urls().amqp(), Default::default()).await.unwrap();
        let channel = connection.create_channel().await.unwrap();
        channel.confirm_select(Default::default()).await.unwrap();
        let exchange = format!("{namespace}.events");
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        channel
            .exchange_declare(exchange.as_str().into(), ExchangeKind::Topic, durable, Default::default())
            .await
            .unwrap();
        let inventory_queue = format!("{namespace}.inventory");
        let deadlines_queue = format!("{namespace}.deadlines");
        declare_quorum_queue(&channel, &inventory_queue).await;
        declare_quorum_queue(&channel, &deadlines_queue).await;

        for message in read_list("broker.json") {
            if message["queue"] == "inventory" {
                let routing_key = text(&message, "routing_key");
                bind(&channel, &inventory_queue, &exchange, routing_key).await;
                publish(&channel, &exchange, routing_key, text(&message, "body")).await;
            } else {
                // This is where a delay queue sends its message once the delay has passed.
                publish(&channel, "", &deadlines_queue, text(&message, "body")).await;
            }
        }

        let private = QueueDeclareOptions { exclusive: true, ..Default::default() };
        let declared = channel.queue_declare("".into(), private, Default::default()).await.unwrap();
        let subscriber_queue = declared.name().to_string();
        bind(&channel, &subscriber_queue, &exchange, "#").await;
        Self { channel, subscriber_queue, _connection: connection }
    }

    pub async fn next_event(&self) -> Option<Value> {
        let queue = self.subscriber_queue.as_str();
        let message = self.channel.basic_get(queue.into(), BasicGetOptions { no_ack: true }).await.unwrap()?;
        Some(serde_json::from_slice(&message.data).unwrap())
    }
}

async fn declare_quorum_queue(channel: &Channel, queue: &str) {
    let mut arguments = FieldTable::default();
    arguments.insert("x-queue-type".into(), AMQPValue::LongString("quorum".into()));
    arguments.insert("x-delivery-limit".into(), AMQPValue::LongInt(-1));
    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
    channel.queue_declare(queue.into(), durable, arguments).await.unwrap();
}

async fn bind(channel: &Channel, queue: &str, exchange: &str, pattern: &str) {
    channel
        .queue_bind(queue.into(), exchange.into(), pattern.into(), Default::default(), Default::default())
        .await
        .unwrap();
}

async fn publish(channel: &Channel, exchange: &str, routing_key: &str, body: &str) {
    let sent = channel.basic_publish(
        exchange.into(),
        routing_key.into(),
        Default::default(),
        body.as_bytes(),
        Default::default(),
    );
    assert!(sent.await.unwrap().await.unwrap().is_ack());
}

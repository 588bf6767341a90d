//! Two readers of the event log: RabbitMQ, and the feed.

mod feed;
pub mod publisher;
pub mod routes;

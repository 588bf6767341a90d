//! Calls about webhooks, and the feed of events.

use order_types::{DeliveryId, IdempotencyKey, Page, Paging, WebhookId};
use reqwest::Method;

use super::{Call, Client};
use crate::events::{EventPage, EventQuery};
use crate::orders::Precondition;
use crate::webhooks::{Delivery, DeliveryStatusFilter, Webhook, WebhookRequest, WebhookSecret};

impl Client {
    /// Add a webhook.
    pub fn create_webhook(&self, key: Option<&IdempotencyKey>, request: &WebhookRequest) -> Call<WebhookSecret> {
        self.call(Method::POST, &["v1", "admin", "webhooks"]).key(key).json(request)
    }

    /// List webhooks.
    pub fn list_webhooks(&self, paging: &Paging) -> Call<Page<Webhook>> {
        self.call(Method::GET, &["v1", "admin", "webhooks"]).query(paging)
    }

    /// Delete a webhook.
    pub fn delete_webhook(&self, id: &WebhookId) -> Call<()> {
        self.call(Method::DELETE, &["v1", "admin", "webhooks", id.as_str()])
    }

    /// Make a new secret; the old one also signs for 24 hours.
    pub fn rotate_webhook_secret(&self, id: &WebhookId, precondition: &Precondition) -> Call<WebhookSecret> {
        self.call(Method::POST, &["v1", "admin", "webhooks", id.as_str(), "rotate-secret"]).json(precondition)
    }

    /// Read a webhook's delivery log.
    pub fn list_deliveries(&self, id: &WebhookId, filter: &DeliveryStatusFilter) -> Call<Page<Delivery>> {
        self.call(Method::GET, &["v1", "admin", "webhooks", id.as_str(), "deliveries"]).query(filter)
    }

    /// Send a delivery again.
    pub fn redeliver(&self, id: &DeliveryId) -> Call<Delivery> {
        self.call(Method::POST, &["v1", "admin", "deliveries", id.as_str(), "redeliver"])
    }

    /// Read the feed of events.
    pub fn list_events(&self, query: &EventQuery) -> Call<EventPage> {
        self.call(Method::GET, &["v1", "admin", "events"]).query(query)
    }
}

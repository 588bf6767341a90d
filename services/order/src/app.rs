//! What handlers and background jobs share.

use std::sync::Arc;

use order_store::Db;
use orderly_broker::Broker;
use orderly_proto::inventory::InventoryClient;
use orderly_proto::payment::PaymentsClient;
use orderly_runtime::Runtime;

use crate::http::{RateLimit, Tokens};
use crate::live::Watchers;
use crate::placement::{Placer, SoldOut};
use crate::settings::{Rules, Settings};
use crate::webhooks::Courier;

#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub db: Db,
    pub broker: Broker,
    pub inventory: InventoryClient,
    pub payments: PaymentsClient,
    pub rules: Rules,
    pub tokens: Tokens,
    pub rate_limit: RateLimit,
    pub placer: Placer,
    pub sold_out: Arc<SoldOut>,
    pub courier: Courier,
    pub watchers: Watchers,
    /// Audits take turns, so that they cannot crowd out orders.
    pub audit_turn: tokio::sync::Mutex<()>,
}

impl App {
    pub async fn start(runtime: &Runtime, settings: &Settings) -> anyhow::Result<Self> {
        let (broker, tokens) = (settings.broker.broker()?, Tokens::new(&settings.tokens)?);
        let (inventory, payments) = (settings.inventory.client(&settings.secrets)?, settings.payments()?);
        let rate_limit = RateLimit::start(runtime, &settings.rate, &settings.broker.namespace).await?;
        let db = settings.database.open()?.ready(runtime).await?;
        crate::currency::check(runtime, &db, &settings.rules.currency).await?;
        let rules = settings.rules.clone();
        let sold_out = Arc::<SoldOut>::default();
        let placer = Placer::start(db.clone(), inventory.clone(), rules.clone(), sold_out.clone());
        Ok(Self(Arc::new(Parts {
            courier: Courier::new(settings.webhooks_allow_private)?,
            watchers: Watchers::new(runtime.clone()),
            audit_turn: Default::default(),
            db,
            broker,
            inventory,
            payments,
            rules,
            tokens,
            rate_limit,
            placer,
            sold_out,
        })))
    }
}

impl std::ops::Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

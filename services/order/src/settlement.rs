//! Telling inventory directly how orders stand. Events do the same, and inventory takes repeats in any order.

use std::time::Duration;

use order_store::orders::{self, Order};
use order_store::{Cause, Error, Result};
use order_types::OrderSn;
use orderly_proto::inventory::{InventoryClient, Report, SettleBatch};

use crate::app::App;

const PATIENCE: Duration = Duration::from_secs(1);

pub fn report(order: Order) -> Report {
    let close_reason = order.closed_by();
    let Order { sn, member_id, status, refunded_lines, reward_forfeited, .. } = order;
    Report { order_sn: sn, member_id, status, refunded_lines, close_reason, reward_forfeited }
}

/// Answers each report in order.
pub async fn send(inventory: &InventoryClient, items: Vec<Report>, cause: &Cause) -> Result<Vec<Result<()>>> {
    let answers = inventory.settle(&SettleBatch { items }, cause).await?.items.into_iter();
    Ok(answers.map(|answer| answer.failure.map_or(Ok(()), |failure| Err(Error::from(failure)))).collect())
}

pub async fn hurry(inventory: &InventoryClient, reports: Vec<Report>, cause: &Cause) {
    if !reports.is_empty() {
        try_briefly(async { send(inventory, reports, cause).await?.into_iter().collect() }).await;
    }
}

/// A failure is only logged, as the event and the background pass are the guarantee.
async fn try_briefly(call: impl Future<Output = Result<()>>) {
    let outcome = tokio::time::timeout(PATIENCE, call).await;
    if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::Unavailable(format!("no answer in {PATIENCE:?}")))) {
        tracing::warn!(%error, "inventory will hear of a change later");
    }
}

impl App {
    pub async fn settle(&self, sn: &OrderSn, cause: &Cause) -> Result<()> {
        let order = orders::load(&mut self.db.conn().await?, sn, None).await?;
        let outcome = send(&self.inventory, vec![report(order)], cause).await?.into_iter().collect();
        self.sold_out.clear();
        outcome
    }

    /// Called after a commit and before its answer, so that a member who cancels and reorders has the coupon back.
    pub async fn settle_soon(&self, sn: &OrderSn, cause: &Cause) {
        try_briefly(self.settle(sn, cause)).await;
    }
}

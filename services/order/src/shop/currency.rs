//! The shop's currency. Prices are stored as bare numbers, so it changes only on purpose.

use anyhow::ensure;
use order_store::{Db, Result, Tx, outlast_outage, pinned};
use order_types::{Actor, Currency};
use orderly_api::operations::Pauses;
use orderly_runtime::Runtime;
use orders_db::pauses;

const SETTING: &str = "ORDERLY_CURRENCY";

pub async fn check(runtime: &Runtime, db: &Db, currency: &Currency) -> anyhow::Result<()> {
    let stored = outlast_outage(runtime, async || pinned::read_or_pin(db, SETTING, currency.as_str()).await).await?;
    ensure!(
        stored == currency.as_str(),
        "{SETTING} is {currency}, but this shop's prices, fees and coupons are in {stored}, and would not be converted. \
         To change it on purpose, stop every gateway and run `orderly-order set-currency {currency}`"
    );
    Ok(())
}

/// Also pauses new orders, so that nothing sells before it has been repriced.
pub async fn change(tx: &mut Tx, currency: &Currency) -> Result<()> {
    pinned::change(tx, SETTING, currency.as_str()).await?;
    let paused = Pauses { placement: true, ..pauses::read(tx).await? };
    pauses::write(tx, &paused, &Actor::system()).await
}

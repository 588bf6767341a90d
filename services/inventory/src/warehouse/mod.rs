//! Stock that comes and goes by other ways than orders: deliveries, counts and transfers.

mod bookings;
pub mod import;

use order_store::{Conn, Error, Result, Tx, keys};
use order_types::{Actor, Refusal, Text};
use orderly_api::catalogue::SkuView;
use orderly_api::stock::Stocktake;
use orderly_proto::stock::{AdjustStock, AdjustmentPage, LedgerFilter, TakeStock, TransferStock};

use self::bookings::Bookings;
use crate::catalogue::skus;
use crate::stock::{ledger, locations};

pub async fn adjust(
    tx: &mut Tx,
    AdjustStock { keyed, sku, adjustment }: &AdjustStock,
    actor: &Actor,
) -> Result<SkuView> {
    if keys::take(tx, keyed, sku.as_str()).await?.is_none() {
        let mut bookings = Bookings::lock(tx, sku, actor).await?;
        let location = bookings.locations.find_or_main(adjustment.location.as_ref())?;
        bookings.add(sku, &location, adjustment.delta.get(), adjustment.reason.as_ref().map(Text::as_str))?;
        bookings.save(tx).await?;
    }
    skus::view(tx, sku).await
}

pub async fn take(tx: &mut Tx, TakeStock { keyed, sku, count }: &TakeStock, actor: &Actor) -> Result<Stocktake> {
    let mut bookings = Bookings::lock(tx, sku, actor).await?;
    let location = bookings.locations.find_or_main(count.location.as_ref())?;
    let mut delta = bookings.count(sku, &location, count)?;
    let mut shortfall = bookings.shelf(sku, &location).shortfall;
    match keys::take(tx, keyed, &serde_json::json!([delta, shortfall]).to_string()).await? {
        Some(earlier) => (delta, shortfall) = serde_json::from_str(&earlier).map_err(Error::internal)?,
        None => bookings.save(tx).await?,
    }
    Ok(Stocktake { sku: skus::view(tx, sku).await?, delta, shortfall })
}

pub async fn transfer(
    tx: &mut Tx,
    TransferStock { keyed, sku, transfer }: &TransferStock,
    actor: &Actor,
) -> Result<SkuView> {
    if keys::take(tx, keyed, sku.as_str()).await?.is_some() {
        return skus::view(tx, sku).await;
    }
    let mut bookings = Bookings::lock(tx, sku, actor).await?;
    let from = bookings.locations.find(&transfer.from).map_err(|refusal| refusal.in_field("from"))?.clone();
    let to = bookings.locations.find(&transfer.to).map_err(|refusal| refusal.in_field("to"))?.clone();
    if from == to {
        return Err(Refusal::invalid("it is the same location as `from`").in_field("to").into());
    }
    let reason = transfer.reason.as_ref().map_or_else(|| format!("transfer from {from} to {to}"), Text::to_string);
    bookings.add(sku, &from, -transfer.quantity.get(), Some(&reason))?;
    bookings.add(sku, &to, transfer.quantity.get(), Some(&reason))?;
    bookings.save(tx).await?;
    skus::view(tx, sku).await
}

pub async fn read_ledger(
    conn: &mut Conn,
    LedgerFilter { sku, paging, location }: &LedgerFilter,
) -> Result<AdjustmentPage> {
    skus::view(conn, sku).await?;
    let location = match location {
        Some(typed) => Some(locations::list(conn).await?.find_or_main(Some(typed))?),
        None => None,
    };
    ledger::list(conn, sku, location.as_ref(), paging).await
}

//! The shipping table.

use std::collections::HashSet;

use order_pricing::{ShippingRate, rate_for};
use order_store::{Cause, Conn, Json, Result, Tx, sql};
use order_types::{Money, Refusal};
use orderly_proto::catalogue::{ShippingRow, ShippingTable};
use orderly_proto::inventory::{Parcel, ShippingFee};

/// The table is read whole for every batch of orders.
const ROWS_MAX: usize = 1000;

fn rate(row: &ShippingRow) -> ShippingRate {
    ShippingRate {
        country: row.country.clone(),
        region: row.region.clone().map(String::from),
        deliverable: row.deliverable.unwrap_or(true),
        fee: row.fee.unwrap_or_default(),
        free_from: row.free_from,
    }
}

fn check(rows: &[ShippingRow]) -> Result<(), Refusal> {
    if rows.len() > ROWS_MAX {
        return Err(Refusal::invalid(format!("rates: at most {ROWS_MAX} rows")));
    }
    let mut seen = HashSet::new();
    for (index, row) in rows.iter().enumerate() {
        let fault = if row.region.is_some() && row.country.is_none() {
            "a region needs its country"
        } else if row.fee.is_none() && row.deliverable != Some(false) {
            "give a fee, or `deliverable: false`"
        } else if !seen.insert(rate(row).key()) {
            "an earlier row has the same country and region"
        } else {
            continue;
        };
        return Err(Refusal::invalid(format!("rates[{index}]: {fault}")));
    }
    Ok(())
}

pub async fn put(tx: &mut Tx, table: &ShippingTable, cause: &Cause) -> Result<()> {
    check(&table.rates)?;
    sql("REPLACE INTO shipping_table (id, rates) VALUES (1, ?)").bind(Json(&table.rates)).run(tx).await?;
    tx.note_action(cause, "put_shipping_rates", "").await
}

pub async fn table(conn: &mut Conn) -> Result<ShippingTable> {
    let stored = sql("SELECT rates FROM shipping_table WHERE id = 1").scalars::<Json<_>>(conn).await?.pop();
    Ok(ShippingTable { rates: stored.map(|json| json.0).unwrap_or_default() })
}

pub async fn rates(conn: &mut Conn) -> Result<Vec<ShippingRate>> {
    Ok(table(conn).await?.rates.iter().map(rate).collect())
}

pub async fn fee(conn: &mut Conn, parcel: &Parcel) -> Result<ShippingFee> {
    let rates = rates(conn).await?;
    Ok(ShippingFee {
        fee: rate_for(&rates, &parcel.destination)?.map_or(Money::ZERO, |rate| rate.fee_for(parcel.goods)),
    })
}

//! Storing and reading the shipping table.

use std::sync::{Arc, Mutex};

use order_places::CheckedAddress;
use order_pricing::{Consignment, ShippingRate, ShippingRates, ShippingRule};
use order_store::{Conn, Error, Json, Result, Statement, Tx, query};
use order_types::{Actor, Count, Label, Refusal, ShippingMethod};
use orderly_api::shipping::{ShippingRow, ShippingTable};
use orderly_api::stock::Locations;
use orderly_proto::inventory::{ShippingFee, ShippingQuery};

use crate::stock::locations;

/// The table is read whole for every batch of orders.
const ROWS_MAX: usize = 1000;

fn rule(row: &ShippingRow) -> ShippingRule<'_> {
    let rate = ShippingRate {
        deliverable: row.deliverable.unwrap_or(true),
        fee: row.fee.unwrap_or_default(),
        free_from: row.free_from,
    };
    ShippingRule {
        method: row.method.clone().unwrap_or_else(ShippingMethod::standard),
        pickup_at: row.pickup_at.clone(),
        country: row.country.as_deref(),
        region: row.region.as_deref(),
        max_grams: row.max_grams.map(Count::get),
        rate,
    }
}

/// Returns the row with its country as a code, and its location as the shop spells it.
fn check_row(row: &ShippingRow, locations: &Locations, earlier: &mut ShippingRates) -> Result<ShippingRow, Refusal> {
    let country = row.country.as_deref().map(CheckedAddress::country).transpose()?;
    if let Some(region) = &row.region {
        region.parse::<Label>().map_err(|refusal| refusal.in_field("region"))?;
    }
    if row.region.is_some() && country.is_none() {
        return Err(Refusal::invalid("a region needs its country"));
    }
    if row.fee.is_none() && row.deliverable != Some(false) {
        return Err(Refusal::invalid("give a fee, or `deliverable: false`"));
    }
    let pickup_at = row.pickup_at.as_ref().map(|typed| locations.find(typed).cloned()).transpose();
    let pickup_at = pickup_at.map_err(|refusal| refusal.in_field("pickup_at"))?;
    if pickup_at.is_some() && row.method.is_none() {
        return Err(Refusal::invalid("a pickup needs its own `method`"));
    }
    let checked = ShippingRow { country: country.map(String::from), pickup_at, ..row.clone() };
    earlier.add(rule(&checked))?;
    Ok(checked)
}

pub async fn put(tx: &mut Tx, table: &ShippingTable, actor: &Actor) -> Result<ShippingTable> {
    if table.rates.len() > ROWS_MAX {
        return Err(Refusal::invalid(format!("at most {ROWS_MAX} rows")).in_field("rates").into());
    }
    let locations = locations::list(tx).await?;
    let mut earlier = ShippingRates::default();
    let mut rates = Vec::new();
    for (index, row) in table.rates.iter().enumerate() {
        rates.push(
            check_row(row, &locations, &mut earlier).map_err(|refusal| refusal.in_field(&format!("rates[{index}]")))?,
        );
    }
    query("REPLACE INTO shipping_table (id, rates) VALUES (1, ?)").bind(Json(&rates)).run(tx).await?;
    tx.note_action(actor, "put_shipping_rates", "").await?;
    Ok(ShippingTable { rates })
}

async fn stored_json(conn: &mut Conn) -> Result<String> {
    let stored = query("SELECT rates FROM shipping_table WHERE id = 1").scalars(conn).await?.pop();
    Ok(stored.unwrap_or_else(|| "[]".to_owned()))
}

fn parse(json: &str) -> Result<Vec<ShippingRow>> {
    serde_json::from_str(json).map_err(Error::internal)
}

pub async fn table(conn: &mut Conn) -> Result<ShippingTable> {
    Ok(ShippingTable { rates: parse(&stored_json(conn).await?)? })
}

/// The last table that was read. Its places are looked up again only when its text changes, so it is never stale.
static LAST_READ: Mutex<Option<(String, Arc<ShippingRates>)>> = Mutex::new(None);

pub async fn rates(conn: &mut Conn) -> Result<Arc<ShippingRates>> {
    let json = stored_json(conn).await?;
    let mut last_read = LAST_READ.lock().expect("no panic under this lock");
    if let Some((_, rates)) = last_read.as_ref().filter(|(known, _)| *known == json) {
        return Ok(rates.clone());
    }
    let mut rates = ShippingRates::default();
    for row in parse(&json)? {
        // Stored rows that disagree are not an error: the first holds.
        let _ = rates.add(rule(&row));
    }
    let rates = Arc::new(rates);
    *last_read = Some((json, rates.clone()));
    Ok(rates)
}

pub async fn fee(conn: &mut Conn, asked: &ShippingQuery) -> Result<ShippingFee> {
    let consignment = Consignment { destination: Some(&asked.destination), grams: asked.grams, goods: asked.goods };
    let rates = rates(conn).await?;
    // The shop may have dropped or renamed the order's method since.
    let method = Some(&asked.method).filter(|method| rates.has_method(method));
    Ok(ShippingFee { fee: rates.choose(method, consignment)?.fee })
}

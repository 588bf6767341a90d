//! The `locations` table. A location is never deleted, so one that was found once still exists.

use order_store::{Conn, Result, Statement, Tx, query};
use order_types::{Actor, Code, Refusal};
use orderly_api::stock::{LocationView, Locations};
use orderly_proto::stock::PutLocation;

/// A SKU's counts at all of them lie in one row.
const LOCATIONS_MAX: usize = 100;

pub async fn list(conn: &mut Conn) -> Result<Locations> {
    Ok(Locations { items: query("SELECT * FROM locations ORDER BY priority, code").all(conn).await? })
}

pub async fn put(tx: &mut Tx, PutLocation { code, terms }: &PutLocation, actor: &Actor) -> Result<LocationView> {
    // Writers take turns, so that two of them cannot both pass the checks.
    query("SELECT code FROM locations WHERE code = 'main' FOR UPDATE").scalars::<String>(tx).await?;
    let locations = list(tx).await?;
    match locations.find(code) {
        Ok(found) if found != code => {
            return Err(Code::AlreadyExists.because(format!("location `{found}` differs only in letter case")).into());
        }
        Err(_) if locations.items.len() >= LOCATIONS_MAX => {
            return Err(Refusal::invalid(format!("a shop is limited to {LOCATIONS_MAX} locations")).into());
        }
        _ => {}
    }
    let view = LocationView {
        code: code.clone(),
        name: terms.name.to_string(),
        priority: terms.priority.get(),
        address: terms.address.clone(),
    };
    let put = query(
        "INSERT INTO locations (code, name, priority, address) VALUES (?, ?, ?, ?) AS new \
         ON DUPLICATE KEY UPDATE name = new.name, priority = new.priority, address = new.address",
    );
    put.bind(code).bind(&view.name).bind(view.priority).bind(&view.address).run(tx).await?;
    tx.note_action(actor, "put_location", code.as_str()).await?;
    Ok(view)
}

//! Whom invoices name as the seller, and since when.

use order_store::{Conn, Error, Json, Result, Statement, Tx, log, query};
use order_types::{Actor, Seller, Timestamp};

use crate::events::INVOICES_READER;

/// Oldest first.
pub struct Sellers(Vec<(Timestamp, Json<Seller>)>);

impl Sellers {
    pub async fn load(conn: &mut Conn) -> Result<Self> {
        Ok(Self(query("SELECT since, seller FROM sellers ORDER BY id").all(conn).await?))
    }

    pub fn present(&self) -> Option<&Seller> {
        self.0.last().map(|(_, seller)| &seller.0)
    }

    /// `None` for a time before invoicing began.
    pub fn at(&self, time: Timestamp) -> Option<&Seller> {
        self.0.iter().rfind(|(since, _)| *since <= time).map(|(_, seller)| &seller.0)
    }
}

pub async fn put(tx: &mut Tx, seller: &Seller, actor: &Actor) -> Result<()> {
    if Sellers::load(tx).await?.present() == Some(seller) {
        return Ok(());
    }
    match log::add_reader(tx, INVOICES_READER).await {
        Ok(()) | Err(Error::Duplicate) => {}
        Err(error) => return Err(error),
    }
    // The time is read after the reader has its place, so every order that is paid from then on lies ahead of it.
    query("INSERT INTO sellers (since, seller) VALUES (UTC_TIMESTAMP(3), ?)").bind(Json(seller)).run(tx).await?;
    tx.note_action(actor, "put_seller", seller.tax_id.as_str()).await
}

//! The tables that every cart is priced by. They are read again only after a change, so they are never stale.

use std::sync::{Arc, Mutex, MutexGuard};

use order_pricing::{Promotions, TaxTable};
use order_store::{Conn, Result, Statement, Tx, query};
use order_types::Currency;

use crate::catalogue::shipping::{self, RatesByCurrency};
use crate::promotions::automatic;
use crate::tax;

pub struct PricingTables {
    edition: String,
    /// The currency of every term that names none.
    pub shop_currency: Currency,
    pub shipping: RatesByCurrency,
    pub promotions: Promotions,
    pub tax: TaxTable,
}

fn last_read() -> MutexGuard<'static, Option<Arc<PricingTables>>> {
    static LAST_READ: Mutex<Option<Arc<PricingTables>>> = Mutex::new(None);
    LAST_READ.lock().expect("no panic under this lock")
}

impl PricingTables {
    pub async fn load(conn: &mut Conn, shop_currency: &Currency) -> Result<Arc<Self>> {
        // The edition is read first, so the tables are at least as new as it is.
        let edition: String = query("SELECT edition FROM pricing_edition WHERE id = 1").scalar(conn).await?;
        let known = last_read().clone();
        if let Some(tables) = known.filter(|it| it.edition == edition && it.shop_currency == *shop_currency) {
            return Ok(tables);
        }
        let tables = Arc::new(Self {
            edition,
            shop_currency: shop_currency.clone(),
            shipping: shipping::load_rates(conn, shop_currency).await?,
            promotions: automatic::load_live(conn).await?,
            tax: tax::table::load(conn).await?,
        });
        *last_read() = Some(tables.clone());
        Ok(tables)
    }
}

/// Every transaction that changes one of the tables calls this first, which also makes them take turns.
pub async fn begin_change(tx: &mut Tx) -> Result<()> {
    // A counter could repeat a value after the database is restored.
    let edition = uuid::Uuid::new_v4().to_string();
    query("UPDATE pricing_edition SET edition = ? WHERE id = 1").bind(edition).run(tx).await?;
    Ok(())
}

//! The catalogue: SKUs and their sales.

use order_fsm::Status;
use order_fsm::reservation::ReservationStatus;
use order_pricing::{Offer, Sale};
use order_store::{Cause, Conn, Direction, Result, Sql, Tx, sql};
use order_types::normalize::lookalike_key;
use order_types::{Count, Cursor, Money, Refusal, Seconds, Sku, Timestamp};
use orderly_proto::catalogue::{PutSale, PutSku, SaleView, SkuFilter, SkuPage, SkuView};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct SkuRow {
    pub sku: Sku,
    pub name: String,
    pub price: Money,
    pub on_sale: bool,
    pub reward_points: i64,
    pub pay_within_seconds: Option<i64>,
    pub limit_per_member: Option<i64>,
    pub available: i64,
    pub reserved: i64,
    pub sold: i64,
    pub unshipped: i64,
    pub shortfall: i64,
    pub sale_price: Option<Money>,
    pub sale_starts_at: Option<Timestamp>,
    pub sale_ends_at: Option<Timestamp>,
    pub sale_quantity: Option<i64>,
    pub sale_limit_per_member: Option<i64>,
    pub sale_taken: i64,
    pub created_at: Timestamp,
    /// The database's clock when the row was read.
    pub now: Timestamp,
}

impl SkuRow {
    pub fn offer(&self) -> Offer {
        let &Self { price, on_sale, available, reward_points, limit_per_member, pay_within_seconds, .. } = self;
        let (sku, name, sale) = (self.sku.clone(), self.name.clone(), self.sale());
        Offer { sku, name, price, on_sale, available, reward_points, limit_per_member, pay_within_seconds, sale }
    }

    fn sale(&self) -> Option<Sale> {
        Some(Sale {
            price: self.sale_price?,
            starts_at: self.sale_starts_at?,
            ends_at: self.sale_ends_at?,
            quantity: self.sale_quantity,
            limit_per_member: self.sale_limit_per_member,
            taken: self.sale_taken,
        })
    }
}

impl From<SkuRow> for SkuView {
    fn from(row: SkuRow) -> Self {
        let running = row.offer().running_sale(row.now).is_some();
        let sale = row.sale().map(|Sale { price, starts_at, ends_at, quantity, limit_per_member, taken }| SaleView {
            price,
            starts_at,
            ends_at,
            quantity,
            limit_per_member,
            taken,
            running,
        });
        Self {
            sku: row.sku,
            name: row.name,
            price: row.price,
            on_sale: row.on_sale,
            reward_points: row.reward_points,
            pay_within_seconds: row.pay_within_seconds,
            limit_per_member: row.limit_per_member,
            available: row.available,
            reserved: row.reserved,
            sold: row.sold,
            unshipped: row.unshipped,
            shortfall: row.shortfall,
            sale,
        }
    }
}

pub fn select() -> Sql {
    // A prepared statement finds columns by their old places, so `*`, which a migration may widen, comes last.
    sql("SELECT UTC_TIMESTAMP(3) AS now, skus.* FROM skus")
}

pub async fn lock(tx: &mut Tx, sku: &Sku) -> Result<SkuRow> {
    let row = select().push(" WHERE sku = ? FOR UPDATE").bind(sku).optional(tx).await?;
    Ok(row.ok_or_else(|| Refusal::not_found("SKU", sku))?)
}

pub async fn view(conn: &mut Conn, sku: &Sku) -> Result<SkuView> {
    let row: Option<SkuRow> = select().push(" WHERE sku = ?").bind(sku).optional(conn).await?;
    Ok(row.ok_or_else(|| Refusal::not_found("SKU", sku))?.into())
}

pub async fn list(conn: &mut Conn, filter: &SkuFilter) -> Result<SkuPage> {
    let query = select().push(if filter.on_sale_only { " WHERE on_sale" } else { " WHERE TRUE" });
    let position = |row: &SkuRow| Cursor { at: row.created_at, id: row.sku.to_string() };
    Ok(query.page(conn, &filter.paging, ("created_at", "sku", Direction::NewestFirst), position).await?.map(Into::into))
}

/// Stock is not among the columns, so an edit cannot erase a sale.
pub async fn put(tx: &mut Tx, PutSku { sku, terms }: &PutSku, cause: &Cause) -> Result<SkuView> {
    let statement = "INSERT INTO skus (sku, name, price, reward_points, pay_within_seconds, limit_per_member, on_sale, \
                     created_at, lookalike_key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) AS new ON DUPLICATE KEY UPDATE name = new.name, \
                     price = new.price, reward_points = new.reward_points, pay_within_seconds = new.pay_within_seconds, \
                     limit_per_member = new.limit_per_member";
    let row = sql(statement).bind(sku).bind(&terms.name).bind(terms.price);
    let row = row.bind(terms.reward_points.map_or(0, Count::get)).bind(terms.pay_within_seconds.map(Seconds::get));
    let row = row.bind(terms.limit_per_member.map(Count::get)).bind(terms.on_sale.unwrap_or(true)).bind(tx.now());
    row.bind(lookalike_key(sku.as_str())).filter(", on_sale = ?", terms.on_sale).run(tx).await?;
    tx.note_action(cause, "put_sku", sku.as_str()).await?;
    view(tx, sku).await
}

pub async fn put_sale(tx: &mut Tx, PutSale { sku, terms }: &PutSale, cause: &Cause) -> Result<SkuView> {
    let terms = terms.as_ref();
    if terms.is_some_and(|terms| terms.ends_at <= terms.starts_at) {
        return Err(Refusal::invalid("ends_at: must be after starts_at").into());
    }
    lock(tx, sku).await?;
    let starts_at = terms.map(|terms| terms.starts_at);
    // Counted afresh, so that removing a sale and putting it back does not sell its units twice.
    let taken = "SELECT CAST(COALESCE(SUM(quantity), 0) AS SIGNED) FROM reservation_lines l \
                 STRAIGHT_JOIN reservations r ON r.order_sn = l.order_sn WHERE sku = ? AND sale = ? AND status <> ?";
    let taken: i64 = sql(taken).bind(sku).bind(starts_at).bind(ReservationStatus::Released.code()).scalar(tx).await?;
    let update = "UPDATE skus SET sale_price = ?, sale_starts_at = ?, sale_ends_at = ?, sale_quantity = ?, \
                  sale_limit_per_member = ?, sale_taken = ? WHERE sku = ?";
    let update =
        sql(update).bind(terms.map(|terms| terms.price)).bind(starts_at).bind(terms.map(|terms| terms.ends_at));
    let update = update.bind(terms.and_then(|terms| terms.quantity).map(Count::get));
    update.bind(terms.and_then(|terms| terms.limit_per_member).map(Count::get)).bind(taken).bind(sku).run(tx).await?;
    tx.note_action(cause, if terms.is_some() { "put_sale" } else { "remove_sale" }, sku.as_str()).await?;
    view(tx, sku).await
}

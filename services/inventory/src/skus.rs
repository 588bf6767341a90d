//! The catalogue: SKUs and their terms.

use order_pricing::{Offer, Sale};
use order_store::{Cause, Conn, Direction, Error, Result, Sql, Tx, sql};
use order_types::normalize::lookalike_key;
use order_types::{Code, Count, Cursor, Money, Refusal, Seconds, Sku, Timestamp};
use orderly_proto::catalogue::{PatchSku, PutSku, SaleView, SkuFilter, SkuPage, SkuView};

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
    pub version: i64,
    /// These stay after a sale is removed, as does `sale_taken`, so that putting it back does not sell its units twice.
    pub sale_id: Option<Timestamp>,
    pub sale_starts_at: Option<Timestamp>,
    pub sale_price: Option<Money>,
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

    pub fn sale(&self) -> Option<Sale> {
        Some(Sale {
            id: self.sale_id?,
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
        let sale = row.sale().map(|Sale { price, starts_at, ends_at, quantity, limit_per_member, taken, .. }| {
            SaleView { price, starts_at, ends_at, quantity, limit_per_member, taken, running }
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
            version: row.version,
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
pub async fn put(tx: &mut Tx, PutSku { sku, terms, only_if_new }: &PutSku, cause: &Cause) -> Result<SkuView> {
    let insert = "INSERT INTO skus (sku, name, price, reward_points, pay_within_seconds, limit_per_member, on_sale, \
                  created_at, lookalike_key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let replace = " AS new ON DUPLICATE KEY UPDATE name = new.name, price = new.price, \
                   reward_points = new.reward_points, pay_within_seconds = new.pay_within_seconds, \
                   limit_per_member = new.limit_per_member, version = skus.version + 1";
    let row = sql(insert).bind(sku).bind(&terms.name).bind(terms.price);
    let row = row.bind(terms.reward_points.map_or(0, Count::get)).bind(terms.pay_within_seconds.map(Seconds::get));
    let row = row.bind(terms.limit_per_member.map(Count::get)).bind(terms.on_sale.unwrap_or(true));
    let row = row.bind(tx.now()).bind(lookalike_key(sku.as_str()));
    let statement = if *only_if_new { row } else { row.push(replace).filter(", on_sale = ?", terms.on_sale) };
    match statement.run(tx).await {
        Err(Error::Duplicate) => return Err(Code::AlreadyExists.because(format!("SKU `{sku}` exists")).into()),
        outcome => outcome?,
    };
    tx.note_action(cause, "put_sku", sku.as_str()).await?;
    view(tx, sku).await
}

pub async fn patch(tx: &mut Tx, patch: &PatchSku, cause: &Cause) -> Result<SkuView> {
    let row = lock(tx, &patch.sku).await?;
    Refusal::check_version("SKU", row.version, patch.expected_version)?;
    let update = sql("UPDATE skus SET version = version + 1")
        .filter(", name = ?", patch.name.as_ref())
        .filter(", price = ?", patch.price)
        .filter(", reward_points = ?", patch.reward_points.map(Count::get))
        .filter(", on_sale = ?", patch.on_sale)
        .filter(", pay_within_seconds = ?", patch.pay_within.as_ref().map(|new| new.seconds.map(Seconds::get)))
        .filter(", limit_per_member = ?", patch.limit_per_member.as_ref().map(|new| new.units.map(Count::get)));
    update.push(" WHERE sku = ?").bind(&patch.sku).run(tx).await?;
    tx.note_action(cause, "patch_sku", patch.sku.as_str()).await?;
    view(tx, &patch.sku).await
}

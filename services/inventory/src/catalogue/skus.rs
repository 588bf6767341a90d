//! The catalogue: SKUs and their terms.

use order_pricing::{Offer, Sale};
use order_store::{
    Conn, Error, Locking, Result, Row, Sort, SqlBuilder, Statement, Table, Tx, Value, insert_rows_with, update_rows,
};
use order_types::normalize::lookalike_key;
use order_types::{Actor, Code, Count, Cursor, Money, Refusal, Seconds, Sku, Timestamp};
use orderly_api::catalogue::{SaleView, SkuView};
use orderly_proto::catalogue::{PatchSku, PutSku, SkuFilter, SkuPage};

pub const SKUS: Table = Table { name: "skus", key: "sku" };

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
    /// Set once a limit is on its way. See [`SkuRow::records_purchases`].
    pub will_be_limited: bool,
    pub created_at: Timestamp,
    /// The database's clock when the row was read.
    pub now: Timestamp,
}

impl SkuRow {
    pub fn offer(&self) -> Offer {
        let &Self { price, on_sale, available, reward_points, limit_per_member, pay_within_seconds, .. } = self;
        let sku = self.sku.clone();
        let name = self.name.clone();
        let sale = self.sale();
        Offer { sku, name, price, on_sale, available, reward_points, limit_per_member, pay_within_seconds, sale }
    }

    /// Whether every purchase of it is entered in `reservation_lines`, where limits look for them.
    pub fn records_purchases(&self) -> bool {
        self.will_be_limited || self.limit_per_member.is_some()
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

pub fn select() -> SqlBuilder {
    // A prepared statement finds columns by their old places, so `*`, which a migration may widen, comes last.
    SqlBuilder::new("SELECT UTC_TIMESTAMP(3) AS now, skus.* FROM skus")
}

pub async fn load_all(conn: &mut Conn, skus: &[&Sku], locking: Locking) -> Result<Vec<SkuRow>> {
    select().push(" FORCE INDEX (PRIMARY) WHERE sku IN ").list(skus).push(locking.clause()).all(conn).await
}

async fn load(conn: &mut Conn, sku: &Sku, locking: Locking) -> Result<SkuRow> {
    let row = load_all(conn, &[sku], locking).await?.pop();
    Ok(row.ok_or_else(|| Refusal::not_found("SKU", sku))?)
}

pub async fn lock(tx: &mut Tx, sku: &Sku) -> Result<SkuRow> {
    load(tx, sku, Locking::Wait).await
}

pub async fn view(conn: &mut Conn, sku: &Sku) -> Result<SkuView> {
    Ok(load(conn, sku, Locking::None).await?.into())
}

pub async fn list(conn: &mut Conn, filter: &SkuFilter) -> Result<SkuPage> {
    let query = select().push(if filter.on_sale_only { " WHERE on_sale" } else { " WHERE TRUE" });
    let position = |row: &SkuRow| Cursor { at: row.created_at, id: row.sku.to_string() };
    let page = query.page(conn, &filter.paging, Sort::newest_first("created_at", "sku"), position).await?;
    Ok(page.map(SkuView::from))
}

/// The transaction holds the row.
pub async fn update(tx: &mut Tx, sku: &Sku, columns: Row) -> Result<()> {
    update_rows(tx, SKUS, vec![(Value::of(sku), columns)]).await
}

/// Stock is not among the columns, so an edit cannot erase a sale.
pub async fn put(tx: &mut Tx, PutSku { sku, terms, only_if_new }: &PutSku, actor: &Actor) -> Result<SkuView> {
    let row = Row::new()
        .set("sku", sku)
        .set("name", &terms.name)
        .set("price", terms.price)
        .set("reward_points", terms.reward_points.map_or(0, Count::get))
        .set("pay_within_seconds", terms.pay_within_seconds.map(Seconds::get))
        .set("limit_per_member", terms.limit_per_member.map(Count::get))
        .set("created_at", tx.now())
        .set("lookalike_key", lookalike_key(sku.as_str()));
    let replace = " AS new ON DUPLICATE KEY UPDATE name = new.name, price = new.price, \
                   reward_points = new.reward_points, pay_within_seconds = new.pay_within_seconds, \
                   limit_per_member = new.limit_per_member, version = skus.version + 1";
    match insert_rows_with(tx, "INSERT INTO skus", vec![row], if *only_if_new { "" } else { replace }).await {
        Err(Error::Duplicate) => return Err(Code::AlreadyExists.because(format!("SKU `{sku}` exists")).into()),
        outcome => outcome?,
    }
    if let Some(on_sale) = terms.on_sale {
        update(tx, sku, Row::new().set("on_sale", on_sale)).await?;
    }
    tx.note_action(actor, "put_sku", sku.as_str()).await?;
    view(tx, sku).await
}

pub async fn patch(tx: &mut Tx, patch: &PatchSku, actor: &Actor) -> Result<SkuView> {
    let row = lock(tx, &patch.sku).await?;
    Refusal::check_version("SKU", row.version, patch.expected_version)?;
    let pay_within = patch.pay_within.as_ref().map(|new| new.seconds.map(Seconds::get));
    let limit = patch.limit_per_member.as_ref().map(|new| new.units.map(Count::get));
    let columns = Row::new()
        .set("version", row.version + 1)
        .set("name", patch.name.as_ref().map_or(row.name.as_str(), |name| name.as_str()))
        .set("price", patch.price.unwrap_or(row.price))
        .set("reward_points", patch.reward_points.map_or(row.reward_points, Count::get))
        .set("on_sale", patch.on_sale.unwrap_or(row.on_sale))
        .set("pay_within_seconds", pay_within.unwrap_or(row.pay_within_seconds))
        .set("limit_per_member", limit.unwrap_or(row.limit_per_member));
    update(tx, &patch.sku, columns).await?;
    tx.note_action(actor, "patch_sku", patch.sku.as_str()).await?;
    view(tx, &patch.sku).await
}

//! SKUs, sales, stock and the shipping table.

use order_store::keys::Keyed;
use order_types::{Count, Delta, Label, Money, Page, Paging, Seconds, Sku, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub type SkuPage = Page<SkuView>;
pub type AdjustmentPage = Page<AdjustmentView>;

pair!(SkuPage { items, next_cursor });
pair!(AdjustmentPage { items, next_cursor });

messages! {
    struct SkuRef { sku: Sku }

    #[derive(Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct SkuTerms {
        name: Label,
        price: Money,
        /// Points that each unit earns on completion.
        reward_points: Option<Count>,
        pay_within_seconds: Option<Seconds>,
        /// Units in one member's orders that are not closed, less refunded ones.
        limit_per_member: Option<Count>,
        /// False takes the SKU off sale. Left out, it stays as it is, and a new SKU is on sale.
        on_sale: Option<bool>,
    }

    struct PutSku { sku: Sku, terms: SkuTerms, only_if_new: bool }

    /// An absent term stays as it is.
    struct PatchSku {
        sku: Sku,
        expected_version: Option<Count>,
        name: Option<Label>,
        price: Option<Money>,
        reward_points: Option<Count>,
        on_sale: Option<bool>,
        pay_within: Option<NewPaymentWindow>,
        limit_per_member: Option<NewLimit>,
    }

    struct NewPaymentWindow { seconds: Option<Seconds> }
    struct NewLimit { units: Option<Count> }

    #[derive(Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct SaleTerms {
        price: Money,
        starts_at: Timestamp,
        ends_at: Timestamp,
        /// Units at the sale price.
        quantity: Option<Count>,
        /// Units that one member may buy in this sale.
        limit_per_member: Option<Count>,
    }

    struct PutSale { sku: Sku, terms: Option<SaleTerms> }

    #[derive(Serialize, ToSchema)]
    #[schema(as = Sale)]
    struct SaleView {
        price: Money,
        starts_at: Timestamp,
        ends_at: Timestamp,
        quantity: Option<i64>,
        limit_per_member: Option<i64>,
        /// Units bought in this sale by orders that are not closed, less refunded ones.
        taken: i64,
        /// Whether it sets the price now.
        running: bool,
    }

    #[derive(Serialize, ToSchema)]
    #[schema(as = StockedSku)]
    struct SkuView {
        sku: Sku,
        name: String,
        price: Money,
        on_sale: bool,
        reward_points: i64,
        pay_within_seconds: Option<i64>,
        limit_per_member: Option<i64>,
        available: i64,
        reserved: i64,
        sold: i64,
        /// The part of `sold` that waits to be shipped.
        unshipped: i64,
        /// Units that orders hold and the last stocktake did not find. The next units to become available cover them.
        shortfall: i64,
        sale: Option<SaleView>,
        /// Rises when the terms are saved, but not with stock or sales.
        version: i64,
    }

    struct SkuFilter { paging: Paging, on_sale_only: bool }

    #[derive(Serialize, Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct Adjustment { delta: Delta, reason: Option<Text> }

    struct AdjustStock { keyed: Keyed, sku: Sku, adjustment: Adjustment }

    #[derive(Serialize, Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct ShelfCount {
        /// Every unit on the shelf, those that wait for payment or shipping included.
        counted: Count,
        /// `available + reserved + unshipped - shortfall` when the count began. With it, shipping may go on meanwhile.
        expected: Option<Count>,
        reason: Option<Text>,
    }

    struct TakeStock { keyed: Keyed, sku: Sku, count: ShelfCount }

    #[derive(Serialize, ToSchema)]
    struct Stocktake {
        sku: SkuView,
        /// The change to `available`.
        delta: i64,
        /// Units that orders are waiting for and the shelf does not have.
        shortfall: i64,
    }

    struct ImportRow { row: i64, sku: Sku, name: Label, price: Money, stock: Option<Count> }
    struct ImportSkus { rows: Vec<ImportRow>, dry_run: bool }

    #[derive(Serialize, ToSchema)]
    struct Imported { created: i64, updated: i64, items: Vec<SkuView>, warnings: Vec<ImportWarning> }

    /// Where an import did less, or other, than the file may have meant.
    #[derive(Serialize, ToSchema)]
    struct ImportWarning {
        /// As a spreadsheet counts it.
        row: i64,
        column: String,
        code: WarningCode,
        detail: String,
    }

    struct LedgerFilter { sku: Sku, paging: Paging }

    #[derive(Serialize, ToSchema, sqlx::FromRow)]
    #[schema(as = StockEntry)]
    struct AdjustmentView { id: String, delta: i64, reason: Option<String>, actor: String, created_at: Timestamp }

    #[derive(Serialize, Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct ShippingRow {
        /// An ISO 3166-1 code or a name. Left out for every other country.
        country: Option<String>,
        /// An ISO 3166-2 code or a name, which may be the shop's own. Left out for the rest of the country.
        region: Option<String>,
        /// False refuses the destination.
        deliverable: Option<bool>,
        fee: Option<Money>,
        /// The cost of the goods, after discounts, from which shipping is free.
        free_from: Option<Money>,
    }

    /// With no rows, shipping is free everywhere. With any, a destination that matches none is refused.
    #[derive(Default, Serialize, Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct ShippingTable { rates: Vec<ShippingRow> }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WarningCode {
    /// The SKU exists, so the row's stock was not applied.
    StockIgnored,
    /// A new SKU differs from another only in letter case, width, spaces or leading zeros.
    SimilarSku,
    /// The column names a term of a SKU that the import does not set.
    ColumnIgnored,
}

//! SKUs, sales, stock and the shipping table.

use order_types::{Count, Keyed, Label, Money, Page, Paging, Seconds, Sku};
use orderly_api::catalogue::{
    Adjustment, AdjustmentView, ImportWarning, Imported, SaleTerms, SaleView, ShelfCount, ShippingRow, ShippingTable,
    SkuTerms, SkuView, Stocktake,
};

pub type SkuPage = Page<SkuView>;
pub type AdjustmentPage = Page<AdjustmentView>;

pair!(SkuPage { items, next_cursor });
pair!(AdjustmentPage { items, next_cursor });
pair!(SkuTerms { name, price, reward_points, pay_within_seconds, limit_per_member, on_sale });
pair!(SaleTerms { price, starts_at, ends_at, quantity, limit_per_member });
pair!(SaleView { price, starts_at, ends_at, quantity, limit_per_member, taken, running });
pair!(SkuView {
    sku,
    name,
    price,
    on_sale,
    reward_points,
    pay_within_seconds,
    limit_per_member,
    available,
    reserved,
    sold,
    unshipped,
    shortfall,
    sale,
    version
});
pair!(Adjustment { delta, reason });
pair!(ShelfCount { counted, expected, reason });
pair!(Stocktake { sku, delta, shortfall });
pair!(Imported { created, updated, items, warnings });
pair!(ImportWarning { row, column, code, detail });
pair!(AdjustmentView { id, delta, reason, actor, created_at });
pair!(ShippingRow { country, region, deliverable, fee, free_from });
pair!(ShippingTable { rates });

messages! {
    struct SkuCodes { skus: Vec<Sku> }
    struct SkuList { items: Vec<SkuView> }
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
    struct PutSale { sku: Sku, terms: Option<SaleTerms> }
    struct SkuFilter { paging: Paging, on_sale_only: bool }
    struct AdjustStock { keyed: Keyed, sku: Sku, adjustment: Adjustment }
    struct TakeStock { keyed: Keyed, sku: Sku, count: ShelfCount }
    struct ImportRow { row: i64, sku: Sku, name: Label, price: Money, stock: Option<Count> }
    struct ImportSkus { rows: Vec<ImportRow>, dry_run: bool }
    struct LedgerFilter { sku: Sku, paging: Paging }
}

//! SKUs, sales and the shipping table.

use order_types::{Count, Currency, Grams, Label, Money, Page, Paging, Seconds, Sku, TaxClass};
use orderly_api::catalogue::{ImportWarning, Imported, Prices, SaleTerms, SaleView, ShelfView, SkuTerms, SkuView};
use orderly_api::shipping::{ShippingRow, ShippingTable};

pub type SkuPage = Page<SkuView>;

pair!(SkuPage { items, next_cursor });
pair!(SkuTerms {
    name,
    price,
    reward_points,
    pay_within_seconds,
    limit_per_member,
    on_sale,
    grams,
    requires_shipping,
    tracked,
    backorder_limit,
    prices,
    tax_class
});
pair!(SaleTerms { price, currency, starts_at, ends_at, quantity, limit_per_member });
pair!(SaleView { price, currency, starts_at, ends_at, quantity, limit_per_member, taken, running });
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
    version,
    grams,
    requires_shipping,
    tracked,
    backorder_limit,
    backordered,
    locations,
    prices,
    tax_class
});
pair!(ShelfView { location, available, reserved, unshipped, shortfall });
pair!(Imported { created, updated, items, warnings });
pair!(ImportWarning { row, column, code, detail });
pair!(ShippingRow { country, region, deliverable, fee, free_from, method, max_grams, pickup_at, currency });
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
        grams: Option<Grams>,
        requires_shipping: Option<bool>,
        tracked: Option<bool>,
        backorder_limit: Option<Count>,
        prices: Option<Prices>,
        tax_class: Option<TaxClass>,
    }
    struct NewPaymentWindow { seconds: Option<Seconds> }
    struct NewLimit { units: Option<Count> }
    struct PutSale { sku: Sku, terms: Option<SaleTerms> }
    struct SkuFilter { paging: Paging, on_sale_only: bool, priced_in: Option<Currency> }
    struct PutShipping { table: ShippingTable, shop_currency: Currency }
    struct ImportRow { row: i64, sku: Sku, name: Label, price: Money, stock: Option<Count> }
    struct ImportSkus { rows: Vec<ImportRow>, dry_run: bool }
}

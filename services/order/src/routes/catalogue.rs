//! SKUs, sales, stock and shipping fees. Inventory does the work.

use order_places::{PlaceName, find_country, find_regions};
use orderly_proto::catalogue::*;
use orderly_proto::common::Empty;

use super::prelude::*;

router![
    list_skus,
    get_sku,
    search_skus,
    inspect_sku,
    create_sku,
    put_sku,
    patch_sku,
    put_sale,
    remove_sale,
    adjust_stock,
    take_stock,
    list_adjustments,
    get_shipping_rates,
    put_shipping_rates,
];

/// A SKU as buyers see it.
#[derive(Serialize, ToSchema)]
struct Listing {
    sku: Sku,
    name: String,
    /// What a unit costs now.
    price: Money,
    currency: Currency,
    in_stock: bool,
    /// The usual price, while a sale lowers it.
    list_price: Option<Money>,
    sale_ends_at: Option<Timestamp>,
}

impl Listing {
    fn new(view: SkuView, app: &App) -> Self {
        let sale = view.sale.filter(|sale| sale.running);
        Self {
            sku: view.sku,
            name: view.name,
            price: sale.as_ref().map_or(view.price, |sale| sale.price),
            currency: app.rules.currency.clone(),
            in_stock: view.available > 0,
            list_price: sale.as_ref().map(|_| view.price),
            sale_ends_at: sale.map(|sale| sale.ends_at),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewSku {
    sku: Sku,
    name: Label,
    price: Money,
    reward_points: Option<Count>,
    pay_within_seconds: Option<Seconds>,
    limit_per_member: Option<Count>,
    on_sale: Option<bool>,
}

/// A term that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SkuChanges {
    /// Refuses with `version_conflict` if the terms have been saved since this version.
    expected_version: Option<Count>,
    name: Option<Label>,
    price: Option<Money>,
    reward_points: Option<Count>,
    on_sale: Option<bool>,
    /// Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Seconds>)]
    pay_within_seconds: Option<Option<Seconds>>,
    /// Null removes it.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Count>)]
    limit_per_member: Option<Option<Count>>,
}

/// Tells a null from a field that is left out.
fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// List what is on sale
#[utoipa::path(get, path = "/v1/skus", tag = "Catalogue", security(()), params(Paging), responses((status = 200, body = Page<Listing>)))]
async fn list_skus(app: State<App>, Query(paging): Query<Paging>) -> Answer<Page<Listing>> {
    let page = app.inventory.list_skus(&SkuFilter { paging, on_sale_only: true }, &anonymous()).await?;
    Ok(Json(page.map(|view| Listing::new(view, &app))))
}

/// Read a SKU that is on sale
#[utoipa::path(get, path = "/v1/skus/{sku}", tag = "Catalogue", security(()), responses((status = 200, body = Listing)))]
async fn get_sku(app: State<App>, Id(sku): Id<Sku>) -> Answer<Listing> {
    match app.inventory.get_sku(&SkuRef { sku }, &anonymous()).await? {
        view if view.on_sale => Ok(Json(Listing::new(view, &app))),
        view => Err(Refusal::not_found("SKU", view.sku).into()),
    }
}

/// List SKUs with their stock
#[utoipa::path(get, path = "/v1/admin/skus", tag = "Admin: catalogue", params(Paging), responses((status = 200, body = Page<SkuView>)))]
async fn search_skus(app: State<App>, staff: Staff, Query(paging): Query<Paging>) -> Answer<SkuPage> {
    Ok(Json(app.inventory.list_skus(&SkuFilter { paging, on_sale_only: false }, &staff.cause()).await?))
}

/// Read a SKU with its stock
#[utoipa::path(get, path = "/v1/admin/skus/{sku}", tag = "Admin: catalogue", responses((status = 200, body = SkuView)))]
async fn inspect_sku(app: State<App>, staff: Staff, Id(sku): Id<Sku>) -> Answer<SkuView> {
    Ok(Json(app.inventory.get_sku(&SkuRef { sku }, &staff.cause()).await?))
}

/// Create a SKU, unless it exists
#[utoipa::path(post, path = "/v1/admin/skus", tag = "Admin: catalogue", request_body = NewSku,
    responses((status = 201, body = SkuView)))]
async fn create_sku(app: State<App>, staff: Staff, Body(new): Body<NewSku>) -> Created<SkuView> {
    let NewSku { sku, name, price, reward_points, pay_within_seconds, limit_per_member, on_sale } = new;
    let terms = SkuTerms { name, price, reward_points, pay_within_seconds, limit_per_member, on_sale };
    created(app.inventory.put_sku(&PutSku { sku, terms, only_if_new: true }, &staff.cause()).await?)
}

/// Change some of a SKU's terms
#[utoipa::path(patch, path = "/v1/admin/skus/{sku}", tag = "Admin: catalogue", request_body = SkuChanges,
    responses((status = 200, body = SkuView)))]
async fn patch_sku(
    app: State<App>,
    staff: Staff,
    Id(sku): Id<Sku>,
    Body(changes): Body<SkuChanges>,
) -> Answer<SkuView> {
    let patch = PatchSku {
        sku,
        expected_version: changes.expected_version,
        name: changes.name,
        price: changes.price,
        reward_points: changes.reward_points,
        on_sale: changes.on_sale,
        pay_within: changes.pay_within_seconds.map(|seconds| NewPaymentWindow { seconds }),
        limit_per_member: changes.limit_per_member.map(|units| NewLimit { units }),
    };
    Ok(Json(app.inventory.patch_sku(&patch, &staff.cause()).await?))
}

/// Create a SKU or replace its terms, without touching its stock
#[utoipa::path(put, path = "/v1/admin/skus/{sku}", tag = "Admin: catalogue", request_body = SkuTerms,
    responses((status = 200, body = SkuView)))]
async fn put_sku(app: State<App>, staff: Staff, Name(sku): Name<Sku>, Body(terms): Body<SkuTerms>) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sku(&PutSku { sku, terms, only_if_new: false }, &staff.cause()).await?))
}

/// Set or edit a SKU's flash sale
///
/// Times that overlap the present sale's edit it, and keep its counts. Other times get `already_exists` until it ends.
#[utoipa::path(put, path = "/v1/admin/skus/{sku}/sale", tag = "Admin: catalogue", request_body = SaleTerms,
    responses((status = 200, body = SkuView)))]
async fn put_sale(app: State<App>, staff: Staff, Id(sku): Id<Sku>, Body(terms): Body<SaleTerms>) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sale(&PutSale { sku, terms: Some(terms) }, &staff.cause()).await?))
}

/// Remove a SKU's flash sale
#[utoipa::path(delete, path = "/v1/admin/skus/{sku}/sale", tag = "Admin: catalogue", responses((status = 200, body = SkuView)))]
async fn remove_sale(app: State<App>, staff: Staff, Id(sku): Id<Sku>, _: NoBody) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sale(&PutSale { sku, terms: None }, &staff.cause()).await?))
}

/// Add or remove available units
#[utoipa::path(post, path = "/v1/admin/skus/{sku}/adjustments", tag = "Admin: catalogue", params(Key), request_body = Adjustment,
    responses((status = 200, body = SkuView)))]
async fn adjust_stock(
    app: State<App>,
    staff: Staff,
    Id(sku): Id<Sku>,
    key: Key,
    Body(adjustment): Body<Adjustment>,
) -> Answer<SkuView> {
    let keyed = key.for_request(&staff.0, ("stock", &sku, &adjustment));
    let view = app.inventory.adjust_stock(&AdjustStock { keyed, sku, adjustment }, &staff.cause()).await?;
    app.sold_out.clear();
    Ok(Json(view))
}

/// Set the stock from a count of the shelf
#[utoipa::path(post, path = "/v1/admin/skus/{sku}/stocktakes", tag = "Admin: catalogue", params(Key), request_body = ShelfCount,
    responses((status = 200, body = Stocktake)))]
async fn take_stock(
    app: State<App>,
    staff: Staff,
    Id(sku): Id<Sku>,
    key: Key,
    Body(count): Body<ShelfCount>,
) -> Answer<Stocktake> {
    let keyed = key.for_request(&staff.0, ("stocktake", &sku, &count));
    let outcome = app.inventory.take_stock(&TakeStock { keyed, sku, count }, &staff.cause()).await?;
    app.sold_out.clear();
    Ok(Json(outcome))
}

/// Read a SKU's ledger of adjustments
#[utoipa::path(get, path = "/v1/admin/skus/{sku}/adjustments", tag = "Admin: catalogue", params(Paging),
    responses((status = 200, body = Page<AdjustmentView>)))]
async fn list_adjustments(
    app: State<App>,
    staff: Staff,
    Id(sku): Id<Sku>,
    Query(paging): Query<Paging>,
) -> Answer<AdjustmentPage> {
    Ok(Json(app.inventory.list_adjustments(&LedgerFilter { sku, paging }, &staff.cause()).await?))
}

/// Read the shipping table
#[utoipa::path(get, path = "/v1/admin/shipping-rates", tag = "Admin: catalogue", responses((status = 200, body = ShippingTable)))]
async fn get_shipping_rates(app: State<App>, staff: Staff) -> Answer<ShippingTable> {
    Ok(Json(app.inventory.get_shipping(&Empty {}, &staff.cause()).await?))
}

/// Replace the shipping table
#[utoipa::path(put, path = "/v1/admin/shipping-rates", tag = "Admin: catalogue", request_body = ShippingTable,
    responses((status = 200, body = SavedShippingTable)))]
async fn put_shipping_rates(
    app: State<App>,
    staff: Staff,
    Body(table): Body<ShippingTable>,
) -> Answer<SavedShippingTable> {
    let ShippingTable { rates } = app.inventory.put_shipping(&table, &staff.cause()).await?;
    let unknown_regions = rates.iter().filter_map(unknown_region).collect();
    Ok(Json(SavedShippingTable { rates, unknown_regions }))
}

#[derive(Serialize, ToSchema)]
struct SavedShippingTable {
    rates: Vec<ShippingRow>,
    /// Names that are no region of their country. Such a row matches only that name, so check these for slips.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    unknown_regions: Vec<String>,
}

fn unknown_region(row: &ShippingRow) -> Option<String> {
    let country = find_country(row.country.as_deref()?)?;
    row.region.clone().filter(|name| find_regions(&country, &PlaceName::new(name)).is_empty())
}

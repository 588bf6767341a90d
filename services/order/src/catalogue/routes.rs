//! The catalogue, for buyers and for staff.

use orderly_api::catalogue::*;
use orderly_api::files::ImportOptions;
use orderly_proto::catalogue::*;

use super::import;
use crate::csv::Upload;
use crate::http::prelude::*;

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
    import_skus
];

/// List what is on sale
#[utoipa::path(get, path = "/v1/skus", tag = "Catalogue", security(()), params(Paging), responses((status = 200, body = Page<Listing>)))]
async fn list_skus(app: State<App>, Query(paging): Query<Paging>) -> Answer<Page<Listing>> {
    let page = app.inventory.list_skus(&SkuFilter { paging, on_sale_only: true }, &anonymous()).await?;
    Ok(Json(page.map(|view| listing(view, &app))))
}

/// Read a SKU that is on sale
#[utoipa::path(get, path = "/v1/skus/{sku}", tag = "Catalogue", security(()), responses((status = 200, body = Listing)))]
async fn get_sku(app: State<App>, Id(sku): Id<Sku>) -> Answer<Listing> {
    match app.skus.read(sku, anonymous()).await? {
        view if view.on_sale => Ok(Json(listing(view, &app))),
        view => Err(Refusal::not_found("SKU", view.sku).into()),
    }
}

/// List SKUs with their stock
#[utoipa::path(get, path = "/v1/admin/skus", tag = "Admin: catalogue", params(Paging), responses((status = 200, body = Page<SkuView>)))]
async fn search_skus(app: State<App>, staff: Staff, Query(paging): Query<Paging>) -> Answer<SkuPage> {
    Ok(Json(app.inventory.list_skus(&SkuFilter { paging, on_sale_only: false }, &staff.actor()).await?))
}

/// Read a SKU with its stock
#[utoipa::path(get, path = "/v1/admin/skus/{sku}", tag = "Admin: catalogue", responses((status = 200, body = SkuView)))]
async fn inspect_sku(app: State<App>, staff: Staff, Id(sku): Id<Sku>) -> Answer<SkuView> {
    Ok(Json(app.skus.read(sku, staff.actor()).await?))
}

/// Create a SKU, unless it exists
#[utoipa::path(post, path = "/v1/admin/skus", tag = "Admin: catalogue", request_body = NewSku,
    responses((status = 201, body = SkuView)))]
async fn create_sku(app: State<App>, staff: Staff, Body(new): Body<NewSku>) -> Created<SkuView> {
    let terms = SkuTerms {
        name: new.name,
        price: new.price,
        reward_points: new.reward_points,
        pay_within_seconds: new.pay_within_seconds,
        limit_per_member: new.limit_per_member,
        on_sale: new.on_sale,
        grams: new.grams,
        requires_shipping: new.requires_shipping,
        tracked: new.tracked,
        backorder_limit: new.backorder_limit,
    };
    created(app.inventory.put_sku(&PutSku { sku: new.sku, terms, only_if_new: true }, &staff.actor()).await?)
}

/// Create a SKU or replace its terms, without touching its stock
#[utoipa::path(put, path = "/v1/admin/skus/{sku}", tag = "Admin: catalogue", request_body = SkuTerms,
    responses((status = 200, body = SkuView)))]
async fn put_sku(app: State<App>, staff: Staff, Name(sku): Name<Sku>, Body(terms): Body<SkuTerms>) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sku(&PutSku { sku, terms, only_if_new: false }, &staff.actor()).await?))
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
        grams: changes.grams,
        requires_shipping: changes.requires_shipping,
        tracked: changes.tracked,
        backorder_limit: changes.backorder_limit,
        pay_within: changes.pay_within_seconds.map(|seconds| NewPaymentWindow { seconds }),
        limit_per_member: changes.limit_per_member.map(|units| NewLimit { units }),
    };
    Ok(Json(app.inventory.patch_sku(&patch, &staff.actor()).await?))
}

/// Set or edit a SKU's flash sale
///
/// Times that overlap the present sale's edit it, and keep its counts. Other times get `already_exists` until it ends.
#[utoipa::path(put, path = "/v1/admin/skus/{sku}/sale", tag = "Admin: catalogue", request_body = SaleTerms,
    responses((status = 200, body = SkuView)))]
async fn put_sale(app: State<App>, staff: Staff, Id(sku): Id<Sku>, Body(terms): Body<SaleTerms>) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sale(&PutSale { sku, terms: Some(terms) }, &staff.actor()).await?))
}

/// Remove a SKU's flash sale
#[utoipa::path(delete, path = "/v1/admin/skus/{sku}/sale", tag = "Admin: catalogue", responses((status = 200, body = SkuView)))]
async fn remove_sale(app: State<App>, staff: Staff, Id(sku): Id<Sku>, _: NoBody) -> Answer<SkuView> {
    Ok(Json(app.inventory.put_sale(&PutSale { sku, terms: None }, &staff.actor()).await?))
}

/// Create and reprice SKUs from a CSV file
///
/// The columns are `sku,name,price,stock`. Stock counts for new SKUs only. A bad row refuses the whole file.
/// `warnings` says where the import did less than the file asked.
#[utoipa::path(post, path = "/v1/admin/imports/skus", tag = "Admin: files", params(ImportOptions),
    request_body(content = inline(Raw), content_type = "application/octet-stream", description = "A CSV file"), responses((status = 200, body = Imported)))]
async fn import_skus(app: State<App>, staff: Staff, upload: Upload) -> Answer<Imported> {
    let currency = app.rules.currency.clone();
    let file = upload.parse(move |upload| import::read(upload, &currency)).await?;
    let mut imported = app.inventory.import_skus(&file.import, &staff.actor()).await?;
    imported.warnings.splice(..0, file.warnings);
    Ok(Json(imported))
}

fn listing(view: SkuView, app: &App) -> Listing {
    let sale = view.sale.filter(|sale| sale.running);
    let is_on_shelf = !view.tracked || view.available > 0;
    let on_backorder = !is_on_shelf && view.backordered < view.backorder_limit;
    Listing {
        sku: view.sku,
        name: view.name,
        price: sale.as_ref().map_or(view.price, |sale| sale.price),
        currency: app.rules.currency.clone(),
        in_stock: is_on_shelf || on_backorder,
        on_backorder,
        requires_shipping: view.requires_shipping,
        list_price: sale.as_ref().map(|_| view.price),
        sale_ends_at: sale.map(|sale| sale.ends_at),
    }
}

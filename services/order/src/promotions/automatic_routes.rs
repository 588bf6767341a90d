//! Promotions, which apply without a code.

use orderly_api::promotions::{PromotionTerms, PromotionView};
use orderly_proto::promotions::{NewPromotion, PromotionPage, PromotionRef, SwitchPromotion};

use super::check_covered_skus;
use crate::http::prelude::*;

router![create_promotion, list_promotions, get_promotion, disable_promotion, enable_promotion];

/// Create a promotion
#[utoipa::path(post, path = "/v1/admin/promotions", tag = "Admin: promotions", params(OptionalKey), request_body = PromotionTerms,
    responses((status = 201, body = PromotionView)))]
async fn create_promotion(
    app: State<App>,
    staff: Staff,
    OptionalKey(key): OptionalKey,
    Body(mut terms): Body<PromotionTerms>,
) -> Created<PromotionView> {
    check_covered_skus(terms.skus.as_deref())?;
    let keyed = key.map(|key| key.for_request(&staff.0, ("promotion", &terms)));
    let has_amounts = terms.multi_buy.is_none();
    if has_amounts || terms.currency.is_some() {
        terms.currency = Some(app.rules.currency_or_own(terms.currency.as_ref())?);
    }
    created(app.inventory.create_promotion(&NewPromotion { terms, keyed }, &staff.actor()).await?.promotion)
}

/// List promotions
#[utoipa::path(get, path = "/v1/admin/promotions", tag = "Admin: promotions", params(Paging),
    responses((status = 200, body = Page<PromotionView>)))]
async fn list_promotions(app: State<App>, staff: Staff, Query(paging): Query<Paging>) -> Answer<PromotionPage> {
    Ok(Json(app.inventory.list_promotions(&paging, &staff.actor()).await?))
}

/// Read a promotion
#[utoipa::path(get, path = "/v1/admin/promotions/{id}", tag = "Admin: promotions", responses((status = 200, body = PromotionView)))]
async fn get_promotion(app: State<App>, staff: Staff, Id(id): Id<PromotionId>) -> Answer<PromotionView> {
    Ok(Json(app.inventory.get_promotion(&PromotionRef { id }, &staff.actor()).await?.promotion))
}

/// Switch a promotion off; orders that have it keep it
#[utoipa::path(post, path = "/v1/admin/promotions/{id}/disable", tag = "Admin: promotions", responses((status = 200, body = PromotionView)))]
async fn disable_promotion(app: State<App>, staff: Staff, Id(id): Id<PromotionId>, _: NoBody) -> Answer<PromotionView> {
    Ok(Json(app.inventory.switch_promotion(&SwitchPromotion { id, enabled: false }, &staff.actor()).await?.promotion))
}

/// Switch a promotion back on
#[utoipa::path(post, path = "/v1/admin/promotions/{id}/enable", tag = "Admin: promotions", responses((status = 200, body = PromotionView)))]
async fn enable_promotion(app: State<App>, staff: Staff, Id(id): Id<PromotionId>, _: NoBody) -> Answer<PromotionView> {
    Ok(Json(app.inventory.switch_promotion(&SwitchPromotion { id, enabled: true }, &staff.actor()).await?.promotion))
}

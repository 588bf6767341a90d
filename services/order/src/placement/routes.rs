//! Quotes and new orders.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use order_pricing::Purpose;
use orderly_api::orders::{OrderRequest, OrderView, QuoteView};
use orders_db::placements::PlacedKeys;
use tokio::sync::oneshot;

use super::placer::{Placed, Request};
use super::requests;
use crate::http::prelude::*;
use crate::http::{AcceptedLanguage, Buyer};
use crate::orders::views;

router![quote, place_order];

/// Price a cart without holding anything
#[utoipa::path(post, path = "/v1/quotes", tag = "Orders", request_body = OrderRequest, responses((status = 200, body = QuoteView)))]
async fn quote(app: State<App>, buyer: Buyer, Body(request): Body<OrderRequest>) -> Answer<QuoteView> {
    let cart = requests::cart(&request, &buyer, &app.rules, Purpose::Quote)?;
    let currency = cart.currency.clone();
    Ok(Json(views::quote(app.quotes.price(cart, buyer.member.actor()).await?, currency)))
}

/// Place an order
#[utoipa::path(post, path = "/v1/orders", tag = "Orders", params(Key), request_body = OrderRequest,
    responses((status = 201, body = OrderView)))]
async fn place_order(
    app: State<App>,
    _: QueueHasRoom,
    buyer: Buyer,
    key: Key,
    AcceptedLanguage(language): AcceptedLanguage,
    Body(request): Body<OrderRequest>,
) -> Created<OrderView> {
    let checked = requests::check(&request, &buyer, &app.rules, language);
    let member = buyer.member;
    let keyed = keyed(request, key, &member);
    let placed = match checked {
        Ok(checked) => {
            // A hang-up drops this handler, and the receiver with it.
            let (buyer, _still_connected) = oneshot::channel();
            app.placer.place(Request { keyed, checked, actor: member.actor(), buyer }).await?
        }
        // What is valid can change with an upgrade, and a repeat must still get its order.
        Err(refusal) => {
            let keys = PlacedKeys::load(&mut app.db.conn().await?, &[&keyed]).await?;
            Placed::Earlier(keys.earlier_order(&keyed).ok().flatten().ok_or(refusal)?.clone())
        }
    };
    match placed {
        Placed::Now(order) => created(views::order(*order)),
        Placed::Earlier(sn) => created(views::order(app.orders.read(sn, &member.principal()).await?)),
    }
}

/// Comes before the token's check, so that shedding an order under overload costs next to nothing.
struct QueueHasRoom;

impl FromRequestParts<App> for QueueHasRoom {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self, Problem> {
        app.placer.has_room()?;
        Ok(Self)
    }
}

/// The letter case of the country does not make another request.
fn keyed(mut request: OrderRequest, key: Key, member: &Member) -> Keyed {
    if let Some(address) = &mut request.address {
        address.country.make_ascii_uppercase();
    }
    key.for_request(&member.0, &request)
}

//! Quotes and new orders.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use order_places::CheckedAddress;
use order_pricing::Purpose;
use orderly_api::orders::{OrderRequest, OrderView, QuoteView};
use orderly_proto::inventory::Cart;
use orders_db::placements::PlacedKeys;
use tokio::sync::oneshot;

use super::placer::{Placed, Request};
use crate::http::prelude::*;
use crate::orders::views;
use crate::settings::Rules;

router![quote, place_order];

/// Price a cart without holding anything
#[utoipa::path(post, path = "/v1/quotes", tag = "Orders", request_body = OrderRequest, responses((status = 200, body = QuoteView)))]
async fn quote(app: State<App>, member: Member, Body(request): Body<OrderRequest>) -> Answer<QuoteView> {
    let CheckedRequest { cart, .. } = check(&request, &member, &app.rules)?;
    let currency = cart.currency.clone();
    let quote = app.quotes.price(Cart { purpose: Purpose::Quote, ..cart }, member.actor()).await?;
    Ok(Json(views::quote(quote, currency)))
}

/// Place an order
#[utoipa::path(post, path = "/v1/orders", tag = "Orders", params(Key), request_body = OrderRequest,
    responses((status = 201, body = OrderView)))]
async fn place_order(
    app: State<App>,
    _: QueueHasRoom,
    member: Member,
    key: Key,
    Body(request): Body<OrderRequest>,
) -> Created<OrderView> {
    let checked = check(&request, &member, &app.rules);
    let keyed = keyed(request, key, &member);
    let placed = match checked {
        Ok(CheckedRequest { cart, address, note }) => {
            // A hang-up drops this handler, and the receiver with it.
            let (buyer, _still_connected) = oneshot::channel();
            app.placer.place(Request { keyed, cart, address, note, actor: member.actor(), buyer }).await?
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

struct CheckedRequest {
    cart: Cart,
    address: Option<CheckedAddress>,
    note: Option<Text>,
}

fn check(request: &OrderRequest, member: &Member, rules: &Rules) -> Result<CheckedRequest, Refusal> {
    let address = request.address.as_ref().map(CheckedAddress::new).transpose();
    let address = address.map_err(|refusal| refusal.in_field("address"))?;
    let note = request.note.as_deref().map(str::parse::<Text>).transpose();
    let note = note.map_err(|refusal| refusal.in_field("note"))?;
    let cart = Cart {
        member_id: member.0.clone(),
        lines: merge_lines(request.lines.clone())?,
        destination: address.as_ref().map(CheckedAddress::destination),
        coupon: request.coupon.clone(),
        points: request.points.map_or(0, Count::get),
        expected_payable: request.expected_payable,
        shipping_method: request.shipping_method.clone(),
        purpose: Purpose::Order,
        currency: rules.currency_or_own(request.currency.as_ref())?,
    };
    Ok(CheckedRequest { cart, address, note })
}

/// The letter case of the country does not make another request.
fn keyed(mut request: OrderRequest, key: Key, member: &Member) -> Keyed {
    if let Some(address) = &mut request.address {
        address.country.make_ascii_uppercase();
    }
    key.for_request(&member.0, &request)
}

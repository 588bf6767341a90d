//! A member's own orders.

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::Response;
use order_fsm::order::OrderStatus;
use order_places::CheckedAddress;
use order_store::keys::Keyed;
use order_store::orders::Step;
use orderly_proto::inventory::Cart;

use super::prelude::*;
use crate::live;
use crate::placement::{self, Placed};
use crate::transitions::Command;
use crate::views::{History, OrderChange, OrderFilter, OrderView, QuoteView};

router![
    quote,
    place_order,
    list_orders,
    get_order,
    order_history,
    follow_order,
    cancel_order,
    confirm_receipt,
    change_address
];
status_filter!(ByStatus, OrderStatus);

// Its serialised form is the fingerprint of stored keys, so a new field must be skipped when it is absent.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OrderRequest {
    /// Lines of one SKU are merged.
    #[schema(min_items = 1, max_items = 200)]
    lines: Vec<Units>,
    /// Required for an order. A quote without it has no shipping fee.
    address: Option<Address>,
    coupon: Option<CouponCode>,
    /// The most points to spend. Only as many as the order needs are taken.
    points: Option<Count>,
    /// Refuses the order with `price_changed` if it comes to another amount.
    expected_payable: Option<Money>,
    #[schema(value_type = Option<Text>)]
    note: Option<String>,
}

struct CheckedRequest {
    cart: Cart,
    address: Option<CheckedAddress>,
    note: Option<Text>,
}

impl OrderRequest {
    fn check(&self, member: &Member) -> Result<CheckedRequest, Refusal> {
        let address = self.address.as_ref().map(CheckedAddress::new).transpose();
        let address = address.map_err(|refusal| refusal.in_field("address"))?;
        let note = self.note.as_deref().map(str::parse::<Text>).transpose();
        let note = note.map_err(|refusal| refusal.in_field("note"))?;
        let cart = Cart {
            member_id: member.0.clone(),
            lines: merge_lines(self.lines.clone())?,
            destination: address.as_ref().map(CheckedAddress::destination),
            coupon: self.coupon.clone(),
            points: self.points.map_or(0, Count::get),
            expected_payable: self.expected_payable,
        };
        Ok(CheckedRequest { cart, address, note })
    }

    /// The letter case of the country does not make another request.
    fn keyed(mut self, key: Key, member: &Member) -> Keyed {
        if let Some(address) = &mut self.address {
            address.country.make_ascii_uppercase();
        }
        key.for_request(&member.0, &self)
    }
}

/// Comes before the token's check, so that shedding an order under overload costs next to nothing.
struct Room;

impl FromRequestParts<App> for Room {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self, Problem> {
        Ok(app.placer.has_room().map(|()| Self)?)
    }
}

/// Price a cart without holding anything
#[utoipa::path(post, path = "/v1/quotes", tag = "Orders", request_body = OrderRequest, responses((status = 200, body = QuoteView)))]
async fn quote(app: State<App>, member: Member, Body(request): Body<OrderRequest>) -> Answer<QuoteView> {
    let CheckedRequest { cart, .. } = request.check(&member)?;
    let quote = app.inventory.price_cart(&cart, &member.cause()).await?;
    Ok(Json(QuoteView::new(quote, app.rules.currency.clone(), cart.destination.is_some())))
}

/// Place an order
#[utoipa::path(post, path = "/v1/orders", tag = "Orders", params(Key), request_body = OrderRequest,
    responses((status = 201, body = OrderView)))]
async fn place_order(
    app: State<App>,
    _: Room,
    member: Member,
    key: Key,
    Body(request): Body<OrderRequest>,
) -> Created<OrderView> {
    let checked = request.check(&member);
    let keyed = request.keyed(key, &member);
    let placed = match checked {
        Ok(CheckedRequest { cart, address, note }) => {
            let address = address.ok_or_else(|| Refusal::invalid("an order needs one").in_field("address"))?;
            // A hang-up drops this handler, and its end of the line with it.
            let (line, _our_end) = tokio::sync::oneshot::channel();
            app.placer.place(placement::Request { keyed, cart, address, note, cause: member.cause(), line }).await?
        }
        // What is valid can change with an upgrade, and a repeat must still get its order.
        Err(refusal) => Placed::Earlier(placement::earlier_order(&app.db, &keyed).await?.ok_or(refusal)?),
    };
    match placed {
        Placed::Now(order) => created(*order),
        Placed::Earlier(sn) => created(views::order(&mut app.db.conn().await?, &sn, Some(&member.0)).await?),
    }
}

/// List my orders
#[utoipa::path(get, path = "/v1/orders", tag = "Orders", params(ByStatus), responses((status = 200, body = Page<OrderView>)))]
async fn list_orders(
    app: State<App>,
    Member(member): Member,
    Query(query): Query<ByStatus>,
) -> Answer<Page<OrderView>> {
    let ByStatus { status, limit, cursor } = query;
    let filter = OrderFilter { member_id: Some(member), status, limit, cursor, ..OrderFilter::default() };
    Ok(Json(views::search(&mut app.db.conn().await?, &filter).await?))
}

/// Read my order
#[utoipa::path(get, path = "/v1/orders/{sn}", tag = "Orders", responses((status = 200, body = OrderView)))]
async fn get_order(app: State<App>, member: Member, Id(sn): Id<OrderSn>) -> Answer<OrderView> {
    Ok(Json(views::order(&mut app.db.conn().await?, &sn, Some(&member.0)).await?))
}

/// Read my order's history
#[utoipa::path(get, path = "/v1/orders/{sn}/history", tag = "Orders", responses((status = 200, body = History)))]
async fn order_history(app: State<App>, member: Member, Id(sn): Id<OrderSn>) -> Answer<History> {
    Ok(Json(views::history(&mut app.db.conn().await?, &sn, Some(&member.0)).await?))
}

/// Follow my order
///
/// Server-sent events: the Order as it is now, and again whenever its version, the event's `id`, has changed.
/// Versions that follow each other quickly may be passed over. With `Last-Event-ID`, that version is not sent again.
#[utoipa::path(get, path = "/v1/orders/{sn}/events", tag = "Orders",
    responses((status = 200, body = String, content_type = "text/event-stream")))]
async fn follow_order(
    State(app): State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let seen = headers.get("last-event-id").map(|id| id.to_str().unwrap_or_default().parse::<Count>()).transpose();
    let seen = seen.map_err(|why| Refusal::invalid(format!("Last-Event-ID: {why}")))?;
    Ok(live::follow(app, sn, member.0, seen.map(Count::get)).await?)
}

/// Cancel my unpaid order
#[utoipa::path(post, path = "/v1/orders/{sn}/cancel", tag = "Orders", request_body = Option<Precondition>,
    responses((status = 200, body = OrderChange)))]
async fn cancel_order(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    OptionalBody(body): OptionalBody<Precondition>,
) -> Answer<OrderChange> {
    Ok(Json(Command::by_member(&member, &sn, body.expected_version).run(&app, Step::Cancel).await?))
}

/// Confirm that my order has arrived
#[utoipa::path(post, path = "/v1/orders/{sn}/confirm-receipt", tag = "Orders", request_body = Option<Precondition>,
    responses((status = 200, body = OrderChange)))]
async fn confirm_receipt(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    OptionalBody(body): OptionalBody<Precondition>,
) -> Answer<OrderChange> {
    Ok(Json(Command::by_member(&member, &sn, body.expected_version).run(&app, Step::ConfirmReceipt).await?))
}

/// Change my order's address, until it ships
#[utoipa::path(put, path = "/v1/orders/{sn}/address", tag = "Orders", request_body = AddressChange,
    responses((status = 200, body = OrderView)))]
async fn change_address(
    app: State<App>,
    member: Member,
    Id(sn): Id<OrderSn>,
    Body(body): Body<AddressChange>,
) -> Answer<OrderView> {
    Ok(Json(Command::by_member(&member, &sn, body.expected_version).change_address(&app, &body.address()).await?))
}

//! Placing orders, a batch at a time. Two databases take part, so the intent is recorded first.
//!
//! 1. [`claim`] stores each key as a started attempt with a new order number.
//! 2. Inventory prices each cart and takes what it needs.
//! 3. [`finish`] ends each attempt, and stores the orders of those that win.

mod claim;
mod finish;
mod sold_out;

use std::sync::Arc;

use futures::FutureExt;
use order_fsm::placement::PlacementStatus;
use order_places::CheckedAddress;
use order_pricing::Quote;
use order_store::batch::Batcher;
use order_store::keys::Keyed;
use order_store::placements::{self, Placement};
use order_store::{Cause, Db, Error, Result};
use order_types::{Code, CouponCode, OrderSn, Text};
use orderly_proto::inventory::{Cart, InventoryClient, Report, Reserve, ReserveAnswer, ReserveBatch};
use tokio::sync::oneshot;

pub use sold_out::SoldOut;

use self::claim::Claim;
use crate::settings::Rules;
use crate::settlement;
use crate::views::OrderView;

pub struct Request {
    pub keyed: Keyed,
    pub cart: Cart,
    pub address: CheckedAddress,
    pub note: Option<Text>,
    pub cause: Cause,
    /// Closes when the buyer hangs up.
    pub line: oneshot::Sender<()>,
}

pub enum Placed {
    Now(Box<OrderView>),
    /// By an earlier request with the same key.
    Earlier(OrderSn),
}

/// A started attempt, and what inventory said to it.
struct Attempt<'a> {
    request: &'a Request,
    placement: &'a Placement,
    reserved: Result<Reserved>,
}

struct Reserved {
    quote: Quote,
    coupon: Option<CouponCode>,
}

/// The order that this very request has placed before, if any.
pub async fn earlier_order(db: &Db, keyed: &Keyed) -> Result<Option<OrderSn>> {
    let earlier = placements::find(&mut db.conn().await?, &[keyed]).await?.remove(&keyed.scope());
    let placed = earlier.filter(|earlier| earlier.status == PlacementStatus::Placed);
    Ok(placed.filter(|placed| placed.fingerprint == keyed.fingerprint).map(|placed| placed.order_sn))
}

pub struct Placer(Batcher<Request, Placed>);

struct Steps {
    db: Db,
    inventory: InventoryClient,
    rules: Rules,
    sold_out: Arc<SoldOut>,
}

impl Placer {
    pub fn start(db: Db, inventory: InventoryClient, rules: Rules, sold_out: Arc<SoldOut>) -> Self {
        let steps = Arc::new(Steps { db, inventory, rules, sold_out });
        Self(Batcher::start("placements", 384, move |requests| steps.clone().run(requests)))
    }

    pub fn has_room(&self) -> Result<()> {
        self.0.has_room()
    }

    pub async fn place(&self, request: Request) -> Result<Placed> {
        self.0.submit(request).await
    }
}

impl Steps {
    async fn run(self: Arc<Self>, requests: Vec<Request>) -> Vec<Result<Placed>> {
        let claims =
            self.db.transact_each(&requests, |tx, requests| claim::claim(tx, requests, &self.sold_out).boxed()).await;
        let (mut started, mut owed) = (Vec::new(), Vec::new());
        for (request, claim) in requests.iter().zip(&claims) {
            if let Ok(Claim::Started { placement, abandoned }) = claim {
                started.push((request, placement));
                owed.extend(abandoned.clone().map(|sn| Report::never_placed(sn, placement.member_id.clone())));
            }
        }
        // What a key's earlier attempt may still hold must not stand in the way of its retry.
        settlement::hurry(&self.inventory, owed, &Cause::system()).await;

        let attempts = self.reserve(started).await;
        let finished =
            self.db.transact_each(&attempts, |tx, attempts| finish::finish(tx, attempts, &self.rules).boxed());
        let mut finished = finished.await.into_iter();
        let answer = |claim: Result<Claim>| match claim? {
            Claim::Placed(sn) => Ok(Placed::Earlier(sn)),
            Claim::Started { .. } => {
                finished.next().expect("an answer for each attempt").map(Box::new).map(Placed::Now)
            }
        };
        claims.into_iter().map(answer).collect()
    }

    /// Once a key is claimed, every retry sees this attempt. A buyer who hung up before that may have retried
    /// elsewhere and been refused, and must not get an order after all.
    async fn reserve<'a>(&self, started: Vec<(&'a Request, &'a Placement)>) -> Vec<Attempt<'a>> {
        let has_left: Vec<_> = started.iter().map(|(request, _)| request.line.is_closed()).collect();
        let awaited = started.iter().zip(&has_left).filter_map(|(&attempt, has_left)| (!has_left).then_some(attempt));
        let mut quotes = self.quotes(&awaited.collect::<Vec<_>>()).await.into_iter();
        let attempt = |((request, placement), has_left)| {
            let reserved = match has_left {
                true => Err(Code::Unavailable.because("the buyer hung up").into()),
                false => quotes.next().expect("a quote for each awaited attempt"),
            };
            Attempt { request, placement, reserved }
        };
        started.into_iter().zip(has_left).map(attempt).collect()
    }

    /// Each order number is sent once, so a refusal proves that nothing is held for it.
    async fn quotes(&self, attempts: &[(&Request, &Placement)]) -> Vec<Result<Reserved>> {
        let Some((first, _)) = attempts.first() else { return Vec::new() };
        let item = |(request, placement): &(&Request, &Placement)| Reserve {
            order_sn: placement.order_sn.clone(),
            cart: request.cart.clone(),
        };
        let batch = ReserveBatch { items: attempts.iter().map(item).collect() };
        let mut answers = self.inventory.reserve(&batch, &first.cause).await.map(|answers| answers.items.into_iter());
        let next_quote = || match answers.as_mut().map_err(|error| error.clone())?.next() {
            Some(ReserveAnswer { quote: Some(quote), coupon, .. }) => Ok(Reserved { quote, coupon }),
            Some(ReserveAnswer { failure: Some(failure), sold_out, .. }) => {
                sold_out.into_iter().for_each(|sku| self.sold_out.note_refusal(sku));
                Err(failure.into())
            }
            _ => Err(Error::internal("inventory left a cart unanswered")),
        };
        std::iter::repeat_with(next_quote).take(attempts.len()).collect()
    }
}

//! Pricing carts, and taking what they need.

use std::collections::hash_map::Entry;

use order_pricing::{Quote, QuotedLine};
use order_store::{Locking, Result, Tx};
use order_types::{Money, OrderSn, Refusal, Timestamp};
use orderly_proto::inventory::{Cart, Placement, Reserve, Reserved};

use super::holding::Reservation;
use super::pricing_context::PricingContext;
use super::{batches, purchases, store};

pub async fn price(tx: &mut Tx, carts: &[Cart], point_value: Money) -> Result<Vec<Result<Quote>>> {
    let context = PricingContext::load(tx, &Vec::from_iter(carts), point_value, Locking::None).await?;
    Ok(carts.iter().map(|cart| Ok(context.price(cart)?)).collect())
}

pub async fn reserve(tx: &mut Tx, requests: &[Reserve], point_value: Money) -> Result<Vec<Result<Reserved>>> {
    let hashes: Vec<_> = requests.iter().map(Reserve::request_hash).collect();
    let carts: Vec<_> = requests.iter().map(|request| &request.cart).collect();
    let mut context = PricingContext::load(tx, &carts, point_value, Locking::Wait).await?;
    // Read under the SKUs' locks, or a copy could miss its twin and be refused for the stock that it took.
    let mut known = store::find_requests(tx, &hashes).await?;

    let mut answers = Vec::new();
    let mut new_hashes = Vec::new();
    for (cart, hash) in carts.into_iter().zip(&hashes) {
        if let Entry::Vacant(place) = known.entry(hash.clone()) {
            match take(&mut context, cart, tx.now()) {
                Ok(reservation) => place.insert(reservation),
                Err(refusal) => {
                    answers.push(Err(refusal.into()));
                    continue;
                }
            };
            new_hashes.push(hash);
        }
        let Reservation { held, quote, coupon, .. } = &known[hash];
        answers.push(Ok(Reserved { order_sn: held.order_sn.clone(), quote: quote.clone(), coupon: coupon.clone() }));
    }
    let new: Vec<_> = new_hashes.into_iter().map(|hash| (hash, &known[hash])).collect();
    save(tx, context, &new).await?;
    Ok(answers)
}

fn take(context: &mut PricingContext, cart: &Cart, now: Timestamp) -> Result<Reservation, Refusal> {
    let quote = context.price(cart)?;
    let coupon = context.coupon_code(cart).cloned();
    let reservation = Reservation::new(OrderSn::generate(), cart.member_id.clone(), quote, coupon, now);
    context.take(&reservation);
    Ok(reservation)
}

async fn save(tx: &mut Tx, context: PricingContext, new: &[(&Vec<u8>, &Reservation)]) -> Result<()> {
    store::create(tx, new).await?;
    let reservations: Vec<&Reservation> = new.iter().map(|(_, reservation)| *reservation).collect();
    let is_limited = |line: &QuotedLine| line.sale.is_some() || context.counters.skus[&line.sku].records_purchases();
    purchases::record(tx, &reservations, is_limited).await?;
    let mut placements = Vec::new();
    for Reservation { held, .. } in reservations {
        placements.push(Placement { order_sn: held.order_sn.clone(), member_id: held.member_id.clone() });
    }
    batches::create(tx, &placements).await?;
    context.counters.save(tx).await
}

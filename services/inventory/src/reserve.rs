//! Pricing carts against the books, and taking what they need.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use order_fsm::reservation::ReservationStatus;
use order_pricing::{CartLine, Quote, ShippingRates, price};
use order_store::{Result, Tx, sql};
use order_types::{Code, CouponCode, CouponTerm, LineFacts, MemberId, Money, Refusal, Sku, Timestamp, merge_lines};
use orderly_proto::inventory::{Cart, Reserve, ReserveAnswer};

use crate::books::{Books, Wanted};
use crate::holding::Holding;
use crate::reservations::{self, Reservation};
use crate::{coupons, shipping};

/// Units in a member's open orders, with the id of the sale that priced them.
type Bought = (Option<Timestamp>, i64);

/// Everything that decides a batch of carts, so that deciding needs no I/O.
struct Desk {
    books: Books,
    rates: Arc<ShippingRates>,
    /// The stored code for each that was typed.
    coupon_codes: HashMap<CouponCode, CouponCode>,
    /// Read for limited SKUs only.
    bought: HashMap<(Sku, MemberId), Vec<Bought>>,
    coupon_uses: HashMap<(CouponCode, MemberId), i64>,
    point_value: Money,
    now: Timestamp,
}

pub async fn quote(tx: &mut Tx, cart: &Cart, point_value: Money) -> Result<Quote> {
    Ok(Desk::open(tx, &[cart], point_value, false).await?.price(cart)?)
}

pub async fn reserve(tx: &mut Tx, items: &[Reserve], point_value: Money) -> Result<Vec<Result<ReserveAnswer>>> {
    let carts: Vec<_> = items.iter().map(|item| &item.cart).collect();
    let mut desk = Desk::open(tx, &carts, point_value, true).await?;
    // Read under the SKUs' locks, or a repeat could miss its original and be refused for the stock that it took.
    let mut known = reservations::load_all(tx, &items.iter().map(|item| &item.order_sn).collect::<Vec<_>>()).await?;
    let (mut answers, mut new) = (Vec::new(), Vec::new());
    for Reserve { order_sn, cart } in items {
        let outcome = match known.get(order_sn) {
            Some(Reservation { quote: Some(quote), status, .. }) if *status != ReservationStatus::Released => {
                Ok(quote.0.clone())
            }
            Some(_) => Err(Code::Unavailable.because("this attempt took too long and was abandoned")),
            None => desk.price(cart).inspect(|quote| {
                let reservation =
                    Reservation::new(order_sn, &cart.member_id, Some(quote.clone()), desk.coupon(cart).cloned());
                desk.take(&reservation, quote);
                known.insert(order_sn.clone(), reservation);
                new.push(order_sn);
            }),
        };
        answers.push(Ok(match outcome {
            Ok(quote) => {
                ReserveAnswer { quote: Some(quote), coupon: known[order_sn].coupon.clone(), ..Default::default() }
            }
            Err(refusal) => {
                let sold_out = desk.sold_out(cart).filter(|_| refusal.code == Code::OutOfStock);
                let failure = Some(order_store::Error::from(refusal).into());
                ReserveAnswer { failure, sold_out, ..Default::default() }
            }
        }));
    }
    reservations::create(tx, &new.into_iter().map(|sn| &known[sn]).collect::<Vec<_>>()).await?;
    desk.books.save(tx).await?;
    Ok(answers)
}

impl Desk {
    async fn open(tx: &mut Tx, carts: &[&Cart], point_value: Money, lock: bool) -> Result<Self> {
        let rates = shipping::rates(tx).await?;
        let typed_codes = carts.iter().filter_map(|cart| cart.coupon.as_ref()).collect();
        let coupon_codes = coupons::stored_codes(tx, &typed_codes).await?;
        let mut wanted = Wanted { coupons: coupon_codes.values().collect(), ..Wanted::default() };
        for cart in carts {
            wanted.skus.extend(cart.lines.iter().map(|line| &line.sku));
            wanted.spenders.extend((cart.points > 0).then_some(&cart.member_id));
        }
        let books = Books::open(tx, wanted, lock).await?;
        let members: BTreeSet<_> = carts.iter().map(|cart| &cart.member_id).collect();

        let limited = books.skus.values().filter(|row| row.limit_per_member.or(row.sale_limit_per_member).is_some());
        let query = reservations::select_counted_units("l.sku, l.member_id, l.sale, ");
        let query = query.push(" AND l.sku IN (?) AND l.member_id IN (?) GROUP BY 1, 2, 3");
        let query = query.list(limited.map(|row| &row.sku).collect::<Vec<_>>()).list(&members);
        let mut bought: HashMap<_, Vec<_>> = HashMap::new();
        for (sku, member, sale, units) in query.all::<(Sku, MemberId, Option<Timestamp>, i64)>(tx).await? {
            bought.entry((sku, member)).or_default().push((sale, units));
        }

        let limited = books.coupons.values().filter(|coupon| coupon.per_member_limit.is_some());
        let query = "SELECT coupon, coupon_user, COUNT(*) FROM reservations FORCE INDEX (by_coupon) \
                     WHERE coupon IN (?) AND coupon_user IN (?) AND status NOT IN (?) GROUP BY 1, 2";
        let query = sql(query).list(limited.map(|row| &row.code).collect::<Vec<_>>()).list(&members);
        let uses = query.list(reservations::closed_codes()).all::<(CouponCode, MemberId, i64)>(tx).await?;
        let coupon_uses = uses.into_iter().map(|(code, member, uses)| ((code, member), uses)).collect();
        Ok(Self { books, rates, coupon_codes, bought, coupon_uses, point_value, now: tx.now() })
    }

    fn coupon(&self, cart: &Cart) -> Option<&CouponCode> {
        self.coupon_codes.get(cart.coupon.as_ref()?)
    }

    fn price(&self, cart: &Cart) -> Result<Quote, Refusal> {
        let member = &cart.member_id;
        let mut offers = Vec::new();
        for line in merge_lines(cart.lines.clone())? {
            let row = self.books.skus.get(&line.sku);
            let unknown = || Code::UnknownSku.because(format!("there is no SKU `{}`", line.sku));
            let row = row.ok_or_else(|| unknown().with(LineFacts::new(&line.sku).into()))?;
            offers.push((row.offer(), line.quantity.get()));
        }
        let lines = offers.iter().map(|(offer, quantity)| {
            let bought = self.bought.get(&(offer.sku.clone(), member.clone())).map_or(&[][..], Vec::as_slice);
            let in_sale = bought.iter().filter(|(sale, _)| *sale == offer.sale.as_ref().map(|sale| sale.id));
            let (bought, bought_in_sale) = (bought.iter().map(|held| held.1).sum(), in_sale.map(|held| held.1).sum());
            CartLine { offer, quantity: *quantity, bought, bought_in_sale }
        });
        let coupon = cart.coupon.as_ref().map(|typed| match self.coupon(cart) {
            Some(code) => coupons::terms(&self.books.coupons[code]),
            None => {
                let refusal = Code::CouponUnavailable.because(format!("there is no coupon `{typed}`"));
                Err(refusal.with(CouponTerm::Code.into()))
            }
        });
        let uses = self.coupon(cart).and_then(|code| self.coupon_uses.get(&(code.clone(), member.clone())));
        price(&order_pricing::Cart {
            now: self.now,
            lines: lines.collect(),
            coupon: coupon.transpose()?.as_ref(),
            coupon_uses: uses.copied().unwrap_or(0),
            points_offered: cart.points,
            points_balance: self.books.wallets.balance(member),
            point_value: self.point_value,
            shipping: cart.destination.as_ref().map_or(Ok(None), |to| self.rates.rate_for(to))?,
            expected_payable: cart.expected_payable,
        })
    }

    /// Counts a new reservation, so that the carts after it in the batch see it.
    fn take(&mut self, reservation: &Reservation, quote: &Quote) {
        self.books.post(reservation, &Holding::default());
        let member = &reservation.member_id;
        for line in &quote.lines {
            self.bought.entry((line.sku.clone(), member.clone())).or_default().push((line.sale, line.quantity));
        }
        if let Some(code) = &reservation.coupon {
            *self.coupon_uses.entry((code.clone(), member.clone())).or_default() += 1;
        }
    }

    fn sold_out(&self, cart: &Cart) -> Option<Sku> {
        let is_gone = |sku: &&Sku| self.books.skus.get(sku).is_some_and(|row| row.available == 0);
        cart.lines.iter().map(|line| &line.sku).find(is_gone).cloned()
    }
}

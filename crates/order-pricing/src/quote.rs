//! The price of a cart: goods, then coupon, then points, then shipping.

use order_types::{Code, Count, Facts, LineFacts, Money, Refusal, Sku, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{Coupon, ShippingRate, spread};

/// A SKU as it is offered.
#[derive(Clone, Debug)]
pub struct Offer {
    pub sku: Sku,
    pub name: String,
    pub price: Money,
    pub on_sale: bool,
    pub available: i64,
    pub reward_points: i64,
    pub limit_per_member: Option<i64>,
    pub pay_within_seconds: Option<i64>,
    pub sale: Option<Sale>,
}

/// A flash sale.
#[derive(Clone, Debug)]
pub struct Sale {
    /// The start that it was first given, which edits do not change.
    pub id: Timestamp,
    pub price: Money,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub quantity: Option<i64>,
    pub limit_per_member: Option<i64>,
    /// Units bought in this sale by orders that are not closed, less refunded ones.
    pub taken: i64,
}

impl Offer {
    /// The sale that sets the price now. Before it, after it and once its units are gone, the list price holds.
    /// So it does while it is the lower of the two.
    pub fn running_sale(&self, now: Timestamp) -> Option<&Sale> {
        self.sale.as_ref().filter(|sale| {
            let has_units = sale.quantity.is_none_or(|quantity| sale.taken < quantity);
            (sale.starts_at..sale.ends_at).contains(&now) && has_units && sale.price <= self.price
        })
    }
}

pub struct CartLine<'a> {
    pub offer: &'a Offer,
    pub quantity: i64,
    /// Units in the member's orders that are not closed, less refunded ones.
    pub bought: i64,
    /// Those of them bought in the SKU's present sale.
    pub bought_in_sale: i64,
}

pub struct Cart<'a> {
    pub now: Timestamp,
    /// One line a SKU.
    pub lines: Vec<CartLine<'a>>,
    pub coupon: Option<&'a Coupon>,
    /// The member's orders that hold that coupon and are not closed.
    pub coupon_uses: i64,
    /// The most points that the member wants to spend.
    pub points_offered: i64,
    pub points_balance: i64,
    pub point_value: Money,
    pub shipping: Option<ShippingRate>,
    pub expected_payable: Option<Money>,
}

/// Reservations store it as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuotedLine {
    pub sku: Sku,
    pub name: String,
    pub quantity: i64,
    pub unit_price: Money,
    /// The line's share of the coupon.
    #[serde(default)]
    pub coupon_discount: Money,
    /// The line's share of the points' worth.
    #[serde(default)]
    pub points_discount: Money,
    pub payable: Money,
    /// The line's share of the points spent.
    pub points: i64,
    /// Points that each unit earns on completion.
    pub reward_points: i64,
    /// The id of the sale that set the price.
    pub sale: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amounts {
    pub subtotal: Money,
    pub coupon_discount: Money,
    pub points_discount: Money,
    pub shipping: Money,
    pub payable: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub lines: Vec<QuotedLine>,
    pub amounts: Amounts,
    pub points_spent: i64,
    /// The shortest payment window among the SKUs.
    pub pay_within_seconds: Option<i64>,
}

/// Prices a cart, or says why it cannot be bought. Quotes and placement both call this.
pub fn price(cart: &Cart<'_>) -> Result<Quote, Refusal> {
    let mut lines = cart.lines.iter().map(|line| price_line(line, cart.now)).collect::<Result<Vec<_>, _>>()?;
    let subtotal = Money::total(lines.iter().map(|line| line.payable))?;
    let coupon_discount = apply_coupon(cart, &mut lines)?;
    let after_coupon = subtotal.minus(coupon_discount)?;
    let (points_spent, points_discount) = apply_points(cart, after_coupon, &mut lines)?;
    let goods = after_coupon.minus(points_discount)?;
    let shipping = cart.shipping.map_or(Money::ZERO, |rate| rate.fee_for(goods));
    let payable = goods.plus(shipping)?;

    let reward = lines.iter().map(|line| i128::from(line.reward_points) * i128::from(line.quantity)).sum::<i128>();
    if reward > Count::MAX.into() {
        return Err(Refusal::invalid(format!("the order would earn more than {} points", Count::MAX)));
    }
    if let Some(expected) = cart.expected_payable.filter(|&expected| expected != payable) {
        let refusal = Code::PriceChanged.because(format!("the order comes to {payable}, not the expected {expected}"));
        return Err(refusal.with(Facts { payable: Some(payable), ..Facts::default() }));
    }
    Ok(Quote {
        lines,
        amounts: Amounts { subtotal, coupon_discount, points_discount, shipping, payable },
        points_spent,
        pay_within_seconds: cart.lines.iter().filter_map(|line| line.offer.pay_within_seconds).min(),
    })
}

fn price_line(line: &CartLine<'_>, now: Timestamp) -> Result<QuotedLine, Refusal> {
    let &CartLine { offer, quantity, bought, bought_in_sale } = line;
    let Offer { sku, available, .. } = offer;
    if !offer.on_sale {
        return Err(Code::UnknownSku.because(format!("SKU `{sku}` is not on sale")).with(LineFacts::new(sku).into()));
    }
    let at_most =
        |units: i64| LineFacts { name: Some(offer.name.clone()), available: Some(units), ..LineFacts::new(sku) };
    let sale = offer.running_sale(now);
    let limits = [
        (offer.limit_per_member, bought, ""),
        (sale.and_then(|s| s.limit_per_member), bought_in_sale, " in this sale"),
    ];
    for (limit, held, scope) in limits {
        if let Some(limit) = limit.filter(|&limit| held + quantity > limit) {
            let detail = format!(
                "`{sku}` is limited to {limit} per member{scope}: {held} already ordered, {quantity} more requested"
            );
            let facts = LineFacts { limit: Some(limit), ..at_most((limit - held).max(0)) };
            return Err(Code::PurchaseLimit.because(detail).with(facts.into()));
        }
    }
    if quantity > *available {
        let sold_out = if *available == 0 { "is sold out, and " } else { "" };
        let detail = format!("`{sku}` {sold_out}has {available} available, {quantity} requested");
        return Err(Code::OutOfStock.because(detail).with(at_most(*available).into()));
    }
    if let Some(left) = sale.and_then(|sale| Some(sale.quantity? - sale.taken)).filter(|&left| quantity > left) {
        let detail = format!("`{sku}` has {left} left at the sale price, {quantity} requested");
        return Err(Code::OutOfStock.because(detail).with(at_most(left).into()));
    }
    let unit_price = sale.map_or(offer.price, |sale| sale.price);
    Ok(QuotedLine {
        sku: sku.clone(),
        name: offer.name.clone(),
        quantity,
        unit_price,
        coupon_discount: Money::ZERO,
        points_discount: Money::ZERO,
        payable: unit_price.times(quantity)?,
        points: 0,
        reward_points: offer.reward_points,
        sale: sale.map(|sale| sale.id),
    })
}

fn apply_coupon(cart: &Cart<'_>, lines: &mut [QuotedLine]) -> Result<Money, Refusal> {
    let Some(coupon) = cart.coupon else { return Ok(Money::ZERO) };
    let mut covered: Vec<_> = lines.iter_mut().filter(|line| coupon.covers(&line.sku)).collect();
    let cost = Money::total(covered.iter().map(|line| line.payable))?;
    let discount = coupon.discount_on((!covered.is_empty()).then_some(cost), cart.coupon_uses, cart.now)?;
    let shares = deduct(discount, &mut covered)?;
    for (line, share) in covered.into_iter().zip(shares) {
        line.coupon_discount = share;
    }
    Ok(discount)
}

fn apply_points(cart: &Cart<'_>, due: Money, lines: &mut [QuotedLine]) -> Result<(i64, Money), Refusal> {
    // Rounding down means that no point is spent for less than its worth.
    let needed = due.minor_units().checked_div(cart.point_value.minor_units()).unwrap_or(0);
    let spent = cart.points_offered.min(needed);
    if spent > cart.points_balance {
        let detail = format!("the order would spend {spent} points, and the balance is {}", cart.points_balance);
        let facts = Facts { balance: Some(cart.points_balance), ..Facts::default() };
        return Err(Code::InsufficientPoints.because(detail).with(facts));
    }
    let worth = cart.point_value.times(spent)?;
    let shares = deduct(worth, &mut lines.iter_mut().collect::<Vec<_>>())?;
    let weights: Vec<i64> = shares.iter().map(|share| share.minor_units()).collect();
    for ((line, share), points) in lines.iter_mut().zip(shares).zip(spread(spent, &weights)) {
        line.points_discount = share;
        line.points = points;
    }
    Ok((spent, worth))
}

/// Takes `discount` off the lines in proportion to what is left to pay on each, and returns the shares.
fn deduct(discount: Money, lines: &mut [&mut QuotedLine]) -> Result<Vec<Money>, Refusal> {
    let weights: Vec<i64> = lines.iter().map(|line| line.payable.minor_units()).collect();
    let mut shares = Vec::new();
    for (line, share) in lines.iter_mut().zip(spread(discount.minor_units(), &weights)) {
        let share = Money::try_from(share)?;
        line.payable = line.payable.minus(share)?;
        shares.push(share);
    }
    Ok(shares)
}

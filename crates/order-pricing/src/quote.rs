//! The price of a cart: goods, then coupon, then points, then shipping.

use order_types::{Code, Count, Facts, LineFacts, LocationCode, Money, Refusal, Sku, Timestamp, UnitsByLocation};
use serde::{Deserialize, Serialize};

use crate::allocation::Allotment;
use crate::delivery::{allocate_stock, choose_shipping, consignment, methods_on_offer};
use crate::{Cart, CartLine, MethodFee, Purpose, Supply, spread};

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
    /// The units that lie at other locations than the main one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub elsewhere: UnitsByLocation,
    /// The units that wait for stock.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_untracked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs_no_shipping: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl QuotedLine {
    pub fn on_shelf(&self) -> UnitsByLocation {
        let mut on_shelf = UnitsByLocation::at_main(self.quantity - self.waiting - self.elsewhere.total());
        on_shelf.add_all(&self.elsewhere);
        on_shelf
    }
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
    /// Absent if nothing is to be shipped, or a quote leaves shipping out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shipping: Option<MethodFee>,
    /// The weight of what is to be shipped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grams: i64,
    /// Every method that applies. Only a quote lists them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shipping_methods: Vec<MethodFee>,
}

impl Quote {
    pub fn pickup_at(&self) -> Option<&LocationCode> {
        self.shipping.as_ref()?.pickup_at.as_ref()
    }

    pub fn needs_shipping(&self) -> bool {
        self.lines.iter().any(|line| !line.needs_no_shipping)
    }
}

/// Prices a cart, or says why it cannot be bought. Quotes and placement both call this.
pub fn price(cart: &Cart<'_>) -> Result<Quote, Refusal> {
    for line in &cart.lines {
        check_may_buy(cart, line)?;
    }
    let mut lines = Vec::new();
    for (line, allotment) in cart.lines.iter().zip(allocate_stock(cart)?) {
        lines.push(price_line(cart, line, allotment)?);
    }
    let subtotal = Money::total(lines.iter().map(|line| line.payable))?;
    let coupon_discount = apply_coupon(cart, &mut lines)?;
    let after_coupon = subtotal.minus(coupon_discount)?;
    let (points_spent, points_discount) = apply_points(cart, after_coupon, &mut lines)?;
    let goods = after_coupon.minus(points_discount)?;
    let consignment = consignment(cart, goods);
    let method = consignment.map(|consignment| choose_shipping(cart, consignment)).transpose()?.flatten();
    let shipping = method.as_ref().map_or(Money::ZERO, |method| method.fee);
    let payable = goods.plus(shipping)?;

    let reward = lines.iter().map(|line| i128::from(line.reward_points) * i128::from(line.quantity)).sum::<i128>();
    if reward > Count::MAX.into() {
        return Err(Refusal::invalid(format!("the order would earn more than {} points", Count::MAX)));
    }
    if let Some(expected) = cart.expected_payable.filter(|&expected| expected != payable) {
        let refusal = Code::PriceChanged.because(format!("the order comes to {payable}, not the expected {expected}"));
        return Err(refusal.with(Facts { payable: Some(payable), ..cart.facts_of_amounts() }));
    }
    let to_list = consignment.filter(|_| cart.purpose == Purpose::Quote);
    Ok(Quote {
        lines,
        amounts: Amounts { subtotal, coupon_discount, points_discount, shipping, payable },
        points_spent,
        pay_within_seconds: cart.lines.iter().filter_map(|line| line.offer.pay_within_seconds).min(),
        shipping: method,
        grams: consignment.map_or(0, |consignment| consignment.grams),
        shipping_methods: to_list.map(|consignment| methods_on_offer(cart, consignment)).unwrap_or_default(),
    })
}

fn check_may_buy(cart: &Cart<'_>, line: &CartLine<'_>) -> Result<(), Refusal> {
    let &CartLine { offer, quantity, bought, bought_in_sale } = line;
    let sku = &offer.sku;
    if cart.purpose == Purpose::Exchange {
        return Ok(());
    }
    if !offer.on_sale {
        return Err(Code::UnknownSku.because(format!("SKU `{sku}` is not on sale")).with(LineFacts::new(sku).into()));
    }
    let sale_limit = offer.running_sale(cart.now).and_then(|sale| sale.limit_per_member);
    for (limit, held, scope) in [(offer.limit_per_member, bought, ""), (sale_limit, bought_in_sale, " in this sale")] {
        if let Some(limit) = limit.filter(|&limit| held + quantity > limit) {
            let detail = format!(
                "`{sku}` is limited to {limit} per member{scope}: {held} already ordered, {quantity} more requested"
            );
            let facts = LineFacts { limit: Some(limit), ..offer.at_most((limit - held).max(0)) };
            return Err(Code::PurchaseLimit.because(detail).with(facts.into()));
        }
    }
    Ok(())
}

fn price_line(cart: &Cart<'_>, line: &CartLine<'_>, allotment: Allotment) -> Result<QuotedLine, Refusal> {
    let &CartLine { offer, quantity, .. } = line;
    let is_bought = cart.purpose != Purpose::Exchange;
    let sale = offer.running_sale(cart.now).filter(|_| is_bought);
    if let Some(left) = sale.and_then(|sale| Some(sale.quantity? - sale.taken)).filter(|&left| quantity > left) {
        let detail = format!("`{}` has {left} left at the sale price, {quantity} requested", offer.sku);
        return Err(Code::OutOfStock.because(detail).with(offer.at_most(left).into()));
    }
    let unit_price = if is_bought { sale.map_or(offer.price, |sale| sale.price) } else { Money::ZERO };
    let elsewhere = allotment.on_shelf.iter().filter(|(location, _)| !location.is_main());
    Ok(QuotedLine {
        sku: offer.sku.clone(),
        name: offer.name.clone(),
        quantity,
        unit_price,
        coupon_discount: Money::ZERO,
        points_discount: Money::ZERO,
        payable: unit_price.times(quantity)?,
        points: 0,
        reward_points: if is_bought && cart.is_in_shop_currency() { offer.reward_points } else { 0 },
        sale: sale.map(|sale| sale.id),
        elsewhere: elsewhere.map(|(location, units)| (location.clone(), units)).collect(),
        waiting: allotment.waiting,
        is_untracked: matches!(offer.supply, Supply::Untracked),
        needs_no_shipping: !offer.requires_shipping,
    })
}

fn apply_coupon(cart: &Cart<'_>, lines: &mut [QuotedLine]) -> Result<Money, Refusal> {
    let Some(coupon) = cart.coupon else { return Ok(Money::ZERO) };
    let mut covered: Vec<_> = lines.iter_mut().filter(|line| coupon.covers(&line.sku)).collect();
    let cost = Money::total(covered.iter().map(|line| line.payable))?;
    let discount = coupon.discount_on((!covered.is_empty()).then_some(cost), cart)?;
    let shares = deduct(discount, &mut covered)?;
    for (line, share) in covered.into_iter().zip(shares) {
        line.coupon_discount = share;
    }
    Ok(discount)
}

fn apply_points(cart: &Cart<'_>, due: Money, lines: &mut [QuotedLine]) -> Result<(i64, Money), Refusal> {
    if cart.points_offered > 0 && !cart.is_in_shop_currency() {
        let why = format!("they can be spent only on orders in {}", cart.shop_currency);
        return Err(Refusal::invalid(why).in_field("points"));
    }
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

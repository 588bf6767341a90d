//! The steps of pricing a cart: goods, promotions, coupon, points, shipping.

use order_types::{Code, Count, CouponTerm, Facts, Money, Refusal};

use crate::delivery::{choose_shipping, consignment, methods_on_offer};
use crate::discounts::{apply_coupon, apply_points};
use crate::goods::price_goods;
use crate::promotion_steps::apply_promotions;
use crate::{Amounts, Cart, Coupon, Promotions, Purpose, Quote, QuotedLine};

/// Prices a cart, or says why it cannot be bought. Quotes and placement both call this.
pub fn price(cart: &Cart<'_>) -> Result<Quote, Refusal> {
    let quote = match cart.coupon {
        Some(coupon) if !coupon.combines_with_promotions => price_without_promotions(cart, coupon)?,
        _ => take_steps(cart)?,
    };
    check_reward(&quote)?;
    check_is_as_expected(cart, quote.amounts.payable)?;
    Ok(quote)
}

fn take_steps(cart: &Cart<'_>) -> Result<Quote, Refusal> {
    let mut lines = price_goods(cart)?;
    let subtotal = Money::total(lines.iter().map(|line| line.payable))?;
    let promotion_discount = apply_promotions(cart, &mut sorted_by_sku(&mut lines))?;

    let mut sharing: Vec<&mut QuotedLine> = lines.iter_mut().collect();
    let coupon_discount = apply_coupon(cart, &mut sharing)?;
    let (points_spent, points_discount) = apply_points(cart, &mut sharing)?;
    let goods = Money::total(sharing.iter().map(|line| line.payable))?;

    let consignment = consignment(cart, goods);
    let method = consignment.map(|consignment| choose_shipping(cart, consignment)).transpose()?.flatten();
    let shipping = method.as_ref().map_or(Money::ZERO, |method| method.fee);
    let payable = goods.plus(shipping)?;

    let to_list = consignment.filter(|_| cart.purpose == Purpose::Quote);
    Ok(Quote {
        lines,
        amounts: Amounts { subtotal, promotion_discount, coupon_discount, points_discount, shipping, payable },
        points_spent,
        pay_within_seconds: cart.lines.iter().filter_map(|line| line.offer.pay_within_seconds).min(),
        shipping: method,
        grams: consignment.map_or(0, |consignment| consignment.grams),
        shipping_methods: to_list.map(|consignment| methods_on_offer(cart, consignment)).unwrap_or_default(),
    })
}

fn sorted_by_sku(lines: &mut [QuotedLine]) -> Vec<&mut QuotedLine> {
    let mut sorted: Vec<&mut QuotedLine> = lines.iter_mut().collect();
    sorted.sort_by(|first, second| first.sku.cmp(&second.sku));
    sorted
}

/// The coupon takes the promotions' place, unless that would cost the buyer more.
fn price_without_promotions(cart: &Cart<'_>, coupon: &Coupon) -> Result<Quote, Refusal> {
    let cost = |quote: &Quote| quote.amounts.payable.plus(quote.amounts.points_discount);
    let no_promotions = Promotions::default();
    let with_coupon = take_steps(&Cart { promotions: &no_promotions, ..cart.clone() })?;
    let with_promotions = take_steps(&Cart { coupon: None, points_offered: 0, ..cart.clone() })?;
    let with_neither =
        take_steps(&Cart { coupon: None, points_offered: 0, promotions: &no_promotions, ..cart.clone() });
    // A coupon can also raise the total by itself, by taking the goods below the threshold for free shipping.
    let have_effect = with_neither.as_ref() != Ok(&with_promotions);
    if have_effect && cost(&with_promotions)? < cost(&with_coupon)? {
        let why = "does not combine with promotions, and those save more (combines_with_promotions)";
        return Err(coupon.refusal(why, CouponTerm::CombinesWithPromotions.into()));
    }
    Ok(with_coupon)
}

fn check_reward(quote: &Quote) -> Result<(), Refusal> {
    let rewards = quote.lines.iter().map(|line| i128::from(line.reward_points) * i128::from(line.quantity));
    if rewards.sum::<i128>() > Count::MAX.into() {
        return Err(Refusal::invalid(format!("the order would earn more than {} points", Count::MAX)));
    }
    Ok(())
}

fn check_is_as_expected(cart: &Cart<'_>, payable: Money) -> Result<(), Refusal> {
    let Some(expected) = cart.expected_payable.filter(|&expected| expected != payable) else { return Ok(()) };
    let refusal = Code::PriceChanged.because(format!("the order comes to {payable}, not the expected {expected}"));
    Err(refusal.with(Facts { payable: Some(payable), ..cart.facts_of_amounts() }))
}

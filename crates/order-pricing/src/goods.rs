//! Whether each line may be bought, and what its units cost before any discount.

use order_types::{Code, LineFacts, Money, Refusal};

use crate::allocation::Allotment;
use crate::delivery::allocate_stock;
use crate::{Cart, CartLine, Purpose, QuotedLine, Sale, Supply};

/// The lowest of a line's list price, its tier and its sale.
struct UnitPrice<'a> {
    amount: Money,
    /// The sale, if that is what sets it.
    sale: Option<&'a Sale>,
}

pub fn price_goods(cart: &Cart<'_>) -> Result<Vec<QuotedLine>, Refusal> {
    let prices: Vec<UnitPrice<'_>> = cart.lines.iter().map(|line| unit_price(cart, line)).collect();
    if cart.purpose != Purpose::Exchange {
        for (line, price) in cart.lines.iter().zip(&prices) {
            check_may_buy(line, price.sale)?;
        }
    }
    let mut lines = Vec::new();
    for ((line, price), allotment) in cart.lines.iter().zip(prices).zip(allocate_stock(cart)?) {
        lines.push(price_line(cart, line, price, allotment)?);
    }
    Ok(lines)
}

fn unit_price<'a>(cart: &Cart<'_>, line: &CartLine<'a>) -> UnitPrice<'a> {
    if cart.purpose == Purpose::Exchange {
        return UnitPrice { amount: Money::ZERO, sale: None };
    }
    let offer = line.offer;
    let tier = cart.promotions.tier_price(&offer.sku, line.quantity, cart.currency, cart.now);
    // A line that a tier prices as low needs none of the sale's units, and meets none of its limits.
    match offer.running_sale(cart.now).filter(|sale| tier.is_none_or(|tier| sale.price < tier)) {
        Some(sale) => UnitPrice { amount: sale.price, sale: Some(sale) },
        None => UnitPrice { amount: tier.map_or(offer.price, |tier| tier.min(offer.price)), sale: None },
    }
}

fn check_may_buy(line: &CartLine<'_>, sale: Option<&Sale>) -> Result<(), Refusal> {
    let &CartLine { offer, quantity, bought, bought_in_sale } = line;
    let sku = &offer.sku;
    if !offer.on_sale {
        return Err(Code::UnknownSku.because(format!("SKU `{sku}` is not on sale")).with(LineFacts::new(sku).into()));
    }
    let sale_limit = sale.and_then(|sale| sale.limit_per_member);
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

fn price_line(
    cart: &Cart<'_>,
    line: &CartLine<'_>,
    price: UnitPrice<'_>,
    allotment: Allotment,
) -> Result<QuotedLine, Refusal> {
    let &CartLine { offer, quantity, .. } = line;
    if let Some(left) = price.sale.and_then(|sale| Some(sale.quantity? - sale.taken)).filter(|&left| quantity > left) {
        let detail = format!("`{}` has {left} left at the sale price, {quantity} requested", offer.sku);
        return Err(Code::OutOfStock.because(detail).with(offer.at_most(left).into()));
    }
    let earns_points = cart.purpose != Purpose::Exchange && cart.is_in_shop_currency();
    let elsewhere = allotment.on_shelf.iter().filter(|(location, _)| !location.is_main());
    Ok(QuotedLine {
        sku: offer.sku.clone(),
        name: offer.name.clone(),
        quantity,
        unit_price: price.amount,
        promotions: Vec::new(),
        coupon_discount: Money::ZERO,
        points_discount: Money::ZERO,
        payable: price.amount.times(quantity)?,
        tax_class: offer.tax_class.clone(),
        taxes: Vec::new(),
        points: 0,
        reward_points: if earns_points { offer.reward_points } else { 0 },
        sale: price.sale.map(|sale| sale.id),
        elsewhere: elsewhere.map(|(location, units)| (location.clone(), units)).collect(),
        waiting: allotment.waiting,
        is_untracked: matches!(offer.supply, Supply::Untracked),
        needs_no_shipping: !offer.requires_shipping,
    })
}

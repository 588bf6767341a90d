//! Tiers, multi-buys and spend steps, and how they meet sales, coupons and currencies.

use order_types::{CouponTerm, Refusal};

use super::*;

const THREE_FOR_TWO: PromotionRule = PromotionRule::MultiBuy { buy: 2, free: 1 };

fn quote_with<'a>(promotions: &'a Promotions, lines: impl IntoIterator<Item = (&'a Offer, i64)>) -> Quote {
    price(&Cart { promotions, ..cart(lines) }).unwrap()
}

/// What promotions took off each line.
fn savings(quote: &Quote) -> Vec<i64> {
    quote.lines.iter().map(|line| line.promotion_discount().minor_units()).collect()
}

fn with_sale(offer: Offer, price: i64) -> Offer {
    let sale = Sale {
        id: at(0),
        price: money(price),
        starts_at: at(0),
        ends_at: at(2000),
        quantity: None,
        limit_per_member: None,
        taken: 0,
    };
    Offer { sale: Some(sale), ..offer }
}

/// Mugs at 1000 under three for two, with a coupon for this percentage.
fn mugs_with_coupon(quantity: i64, percent: i64, combines_with_promotions: bool) -> Result<Amounts, Refusal> {
    let promotions = promotions_of([promotion(1, THREE_FOR_TWO)]);
    let coupon = Coupon { combines_with_promotions, ..coupon(Discount::Percent(percent.try_into().unwrap())) };
    let mug = offer(0, 1000);
    let quote = price(&Cart { promotions: &promotions, coupon: Some(&coupon), ..cart([(&mug, quantity)]) })?;
    Ok(quote.amounts)
}

/// What promotions took off, what the coupon did, and what is payable.
fn discounts(amounts: Amounts) -> [i64; 3] {
    [amounts.promotion_discount, amounts.coupon_discount, amounts.payable].map(Money::minor_units)
}

#[test]
fn a_line_takes_the_lowest_tier_that_it_reaches() {
    let promotions = promotions_of([promotion(1, tiers(&[(5, 900), (10, 700)]))]);
    let mug = offer(0, 1000);
    for (quantity, unit_price) in [(4, 1000), (5, 900), (9, 900), (10, 700)] {
        let quote = quote_with(&promotions, [(&mug, quantity)]);
        assert_eq!(quote.lines[0].unit_price, money(unit_price), "{quantity} units");
        assert_eq!(quote.amounts.payable, money(unit_price * quantity));
    }
}

#[test]
fn the_unit_price_is_the_lowest_of_list_tier_and_sale() {
    for (tier, sale, unit_price, uses_sale) in [
        (1200, 1100, 1000, false),
        (700, 800, 700, false),
        (900, 800, 800, true),
        // A tie leaves the sale's units to other buyers.
        (800, 800, 800, false),
    ] {
        let promotions = promotions_of([promotion(1, tiers(&[(2, tier)]))]);
        let mug = with_sale(offer(0, 1000), sale);
        let quote = quote_with(&promotions, [(&mug, 2)]);
        assert_eq!(quote.lines[0].unit_price, money(unit_price), "tier {tier}, sale {sale}");
        assert_eq!(quote.lines[0].sale.is_some(), uses_sale, "tier {tier}, sale {sale}");
    }
}

#[test]
fn a_multi_buy_counts_only_full_sets() {
    let promotions = promotions_of([promotion(1, THREE_FOR_TWO)]);
    let mug = offer(0, 1000);
    for (quantity, saved) in [(2, 0), (3, 1000), (5, 1000), (6, 2000), (100_000, 33_333_000)] {
        let quote = quote_with(&promotions, [(&mug, quantity)]);
        assert_eq!(savings(&quote), [saved], "{quantity} units");
        assert_eq!(quote.amounts.payable, money(1000 * quantity - saved));
    }
}

#[test]
fn the_cheapest_covered_units_of_the_whole_cart_are_free() {
    let jug = offer(0, 3000);
    let mug = offer(1, 1000);
    let cup = offer(2, 400);
    let spoon = offer(3, 100);
    let skus = Some(vec![jug.sku.clone(), mug.sku.clone(), cup.sku.clone()]);
    let promotions = promotions_of([Promotion { skus, ..promotion(1, THREE_FOR_TWO) }]);

    let quote = quote_with(&promotions, [(&jug, 3), (&mug, 2), (&cup, 1), (&spoon, 3)]);

    assert_eq!(savings(&quote), [0, 1000, 400, 0]);
}

#[test]
fn a_line_counts_only_towards_the_multi_buy_that_saves_most() {
    let two_for_one = PromotionRule::MultiBuy { buy: 1, free: 1 };
    let promotions = promotions_of([promotion(1, THREE_FOR_TWO), promotion(2, two_for_one)]);
    let mug = offer(0, 1000);

    assert_eq!(savings(&quote_with(&promotions, [(&mug, 6)])), [3000]);
}

#[test]
fn only_the_best_spend_step_of_all_promotions_applies() {
    let ladder = promotion(1, spend(&[(5000, 500), (10_000, 1500)]));
    let promotions = promotions_of([ladder, promotion(2, spend(&[(8000, 1000)]))]);
    for (spent, saved) in [(4999, 0), (5000, 500), (8000, 1000), (10_000, 1500), (50_000, 1500)] {
        let goods = offer(0, spent);
        assert_eq!(savings(&quote_with(&promotions, [(&goods, 1)])), [saved], "{spent} spent");
    }
}

#[test]
fn a_spend_step_is_shared_by_the_lines_amounts() {
    let promotions = promotions_of([promotion(1, spend(&[(3000, 100)]))]);
    let mug = offer(0, 1000);
    let jug = offer(1, 2000);

    assert_eq!(savings(&quote_with(&promotions, [(&mug, 1), (&jug, 1)])), [33, 67]);
}

#[test]
fn free_units_do_not_count_towards_a_spend_step() {
    let promotions = promotions_of([promotion(1, THREE_FOR_TWO), promotion(2, spend(&[(3000, 300)]))]);
    let mug = offer(0, 1000);

    assert_eq!(savings(&quote_with(&promotions, [(&mug, 3)])), [1000]);
    assert_eq!(savings(&quote_with(&promotions, [(&mug, 4)])), [1300]);
}

#[test]
fn a_promotion_runs_from_its_start_until_just_before_its_end() {
    let timed = Promotion { starts_at: Some(at(1000)), ends_at: Some(at(2000)), ..promotion(1, THREE_FOR_TWO) };
    let promotions = promotions_of([timed]);
    let mug = offer(0, 1000);
    for (now, saved) in [(999, 0), (1000, 1000), (1999, 1000), (2000, 0)] {
        let quote = price(&Cart { now: at(now), promotions: &promotions, ..cart([(&mug, 3)]) }).unwrap();
        assert_eq!(savings(&quote), [saved], "at {now}");
    }
}

#[test]
fn a_coupon_that_combines_comes_off_what_promotions_leave() {
    assert_eq!(discounts(mugs_with_coupon(3, 10, true).unwrap()), [1000, 200, 1800]);
}

#[test]
fn a_coupon_that_does_not_combine_replaces_promotions_that_save_less() {
    assert_eq!(discounts(mugs_with_coupon(3, 50, false).unwrap()), [0, 1500, 1500]);
}

#[test]
fn a_coupon_that_does_not_combine_applies_where_no_promotion_does() {
    assert_eq!(discounts(mugs_with_coupon(2, 10, false).unwrap()), [0, 200, 1800]);
}

#[test]
fn a_coupon_that_does_not_combine_is_refused_if_promotions_save_more() {
    let refusal = mugs_with_coupon(3, 10, false).unwrap_err();

    assert_eq!(refusal.code, Code::CouponUnavailable);
    assert_eq!(refusal.facts.term, Some(CouponTerm::CombinesWithPromotions));
}

#[test]
fn a_promotion_applies_only_in_its_own_currency() {
    let euros: Currency = "EUR".parse().unwrap();
    let mug = offer(0, 1000);
    for (rule, in_yuan) in [(tiers(&[(2, 900)]), 2700), (spend(&[(1000, 500)]), 2500), (THREE_FOR_TWO, 2000)] {
        let promotions = promotions_of([promotion(1, rule)]);
        let payable = |currency: &Currency| {
            price(&Cart { currency, promotions: &promotions, ..cart([(&mug, 3)]) }).unwrap().amounts.payable
        };
        assert_eq!(payable(&YUAN), money(in_yuan));
        assert_eq!(payable(&euros), money(3000));
    }
}

#[test]
fn a_multi_buy_without_a_currency_applies_in_any() {
    let euros: Currency = "EUR".parse().unwrap();
    let promotions = promotions_of([Promotion { currency: None, ..promotion(1, THREE_FOR_TWO) }]);
    let mug = offer(0, 1000);

    let quote = price(&Cart { currency: &euros, promotions: &promotions, ..cart([(&mug, 3)]) }).unwrap();

    assert_eq!(savings(&quote), [1000]);
}

#[test]
fn a_coupon_in_another_currency_is_refused() {
    let euros: Currency = "EUR".parse().unwrap();
    let in_yuan = coupon(Discount::Fixed(money(100)));
    let mug = offer(0, 1000);

    let refusal = price(&Cart { currency: &euros, coupon: Some(&in_yuan), ..cart([(&mug, 1)]) }).unwrap_err();

    assert_eq!(refusal.code, Code::CouponUnavailable);
    assert_eq!(refusal.facts.term, Some(CouponTerm::Currency));
}

#[test]
fn points_are_neither_spent_nor_earned_in_another_currency() {
    let euros: Currency = "EUR".parse().unwrap();
    let mug = Offer { reward_points: 5, ..offer(0, 1000) };
    let in_euros = Cart { currency: &euros, ..cart([(&mug, 1)]) };

    assert_eq!(price(&in_euros).unwrap().lines[0].reward_points, 0);

    let refusal = price(&Cart { points_offered: 1, ..in_euros }).unwrap_err();
    assert_eq!(refusal.code, Code::InvalidRequest);
    assert_eq!(refusal.facts.field.as_deref(), Some("points"));
}

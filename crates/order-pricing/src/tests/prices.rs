//! Prices, coupons and sales.

use super::*;

#[test]
fn the_worked_example_in_the_manual() {
    let (mug, tea, ten) = (offer(0, 1990), offer(1, 3500), coupon(Discount::Percent(10.try_into().unwrap())));
    let rates = rates_of([rule("standard", Some(800))]);
    let cart = Cart { coupon: Some(&ten), points_offered: 500, rates: &rates, ..cart([(&mug, 3), (&tea, 1)]) };
    let quote = price(&cart).unwrap();
    let lines: Vec<_> = quote
        .lines
        .iter()
        .map(|l| (l.coupon_discount.minor_units() + l.points_discount.minor_units(), l.payable.minor_units(), l.points))
        .collect();
    assert_eq!(lines, [(912, 5058, 315), (535, 2965, 185)]);
    assert_eq!((quote.amounts.shipping, quote.amounts.payable), (money(800), money(8823)));
}

#[test]
fn a_refused_coupon_names_its_term() {
    let base = coupon(Discount::Fixed(money(100)));
    let mug = offer(0, 1000);
    for (term, coupon) in [
        ("switched off", Coupon { enabled: false, ..base.clone() }),
        ("starts_at", Coupon { starts_at: Some(at(1001)), ..base.clone() }),
        ("ends_at", Coupon { ends_at: Some(at(1000)), ..base.clone() }),
        ("total_limit", Coupon { total_limit: Some(2), used: 2, ..base.clone() }),
        ("per_member_limit", Coupon { per_member_limit: Some(1), ..base.clone() }),
        ("skus", Coupon { skus: Some(["other".parse().unwrap()].into()), ..base.clone() }),
        ("min_subtotal", Coupon { min_subtotal: Some(money(1001)), ..base.clone() }),
    ] {
        let refusal = price(&Cart { coupon: Some(&coupon), coupon_uses: 1, ..cart([(&mug, 1)]) }).unwrap_err();
        assert_eq!(refusal.code, Code::CouponUnavailable);
        assert!(refusal.detail.contains(term), "{refusal}");
    }
}

#[test]
fn a_sale_sets_the_price_from_its_start_until_its_end_or_its_last_unit() {
    let check = |now, taken, quantity| {
        let sale = Sale {
            id: at(10),
            price: money(1),
            starts_at: at(10),
            ends_at: at(20),
            quantity: Some(5),
            limit_per_member: Some(3),
            taken,
        };
        let mug = Offer { sale: Some(sale), ..offer(0, 9) };
        let quote = price(&Cart { now: at(now), ..cart([(&mug, quantity)]) });
        quote.map(|quote| quote.lines[0].unit_price.minor_units()).map_err(|refusal| refusal.code)
    };
    assert_eq!([check(9, 0, 4), check(10, 0, 1), check(19, 4, 1), check(20, 0, 4)], [Ok(9), Ok(1), Ok(1), Ok(9)]);
    assert_eq!(
        [check(15, 5, 1), check(15, 4, 2), check(15, 0, 4)],
        [Ok(9), Err(Code::OutOfStock), Err(Code::PurchaseLimit)]
    );
}

#[test]
fn replacements_cost_nothing_earn_nothing_and_pass_no_limit() {
    let rates = rates_of([rule("standard", Some(800))]);
    let mug = Offer { reward_points: 5, limit_per_member: Some(1), ..offer(0, 1000) };
    let priced_for = |purpose| price(&Cart { rates: &rates, purpose, ..cart([(&mug, 2)]) });
    assert_eq!(priced_for(Purpose::Order).unwrap_err().code, Code::PurchaseLimit);
    let quote = priced_for(Purpose::Exchange).unwrap();
    assert_eq!((quote.amounts.subtotal, quote.amounts.payable, quote.lines[0].reward_points), (money(0), money(0), 0));
}

use order_types::{Code, Money, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn money(amount: i64) -> Money {
    amount.try_into().unwrap()
}

fn at(millis: i64) -> Timestamp {
    Timestamp::from_millis(millis).unwrap()
}

fn offer(index: usize, price: i64) -> Offer {
    Offer {
        sku: format!("sku-{index}").parse().unwrap(),
        name: "Mug".into(),
        price: money(price),
        on_sale: true,
        available: 100_000,
        reward_points: 0,
        limit_per_member: None,
        pay_within_seconds: None,
        sale: None,
    }
}

fn coupon(discount: Discount) -> Coupon {
    Coupon {
        code: "TEN".parse().unwrap(),
        enabled: true,
        discount,
        max_discount: None,
        min_subtotal: None,
        total_limit: None,
        per_member_limit: None,
        skus: None,
        starts_at: None,
        ends_at: None,
        used: 0,
    }
}

fn cart<'a>(lines: impl IntoIterator<Item = (&'a Offer, i64)>) -> Cart<'a> {
    Cart {
        now: at(1000),
        lines: lines
            .into_iter()
            .map(|(offer, quantity)| CartLine { offer, quantity, bought: 0, bought_in_sale: 0 })
            .collect(),
        coupon: None,
        coupon_uses: 0,
        points_offered: 0,
        points_balance: i64::MAX,
        point_value: money(1),
        shipping: None,
        expected_payable: None,
    }
}

fn rate(fee: Option<i64>) -> ShippingRate {
    ShippingRate { deliverable: fee.is_some(), fee: money(fee.unwrap_or(0)), free_from: Some(money(9900)) }
}

/// An empty country or region is left out, and a row without a fee is undeliverable.
fn table(rows: &[(&str, &str, Option<i64>)]) -> ShippingRates {
    let mut rates = ShippingRates::default();
    for &(country, region, fee) in rows {
        let [country, region] = [country, region].map(|text| Some(text).filter(|text| !text.is_empty()));
        rates.add(ShippingRule { country, region, rate: rate(fee) });
    }
    rates
}

fn fee(rates: &ShippingRates, country: &str, region: &str) -> Result<Option<i64>, Code> {
    let to = order_places::Destination { country: country.parse().unwrap(), region: Some(region.into()) };
    rates.rate_for(&to).map(|rate| rate.map(|rate| rate.fee.minor_units())).map_err(|refusal| refusal.code)
}

#[test]
fn the_worked_example_in_the_manual() {
    let (mug, tea, ten) = (offer(0, 1990), offer(1, 3500), coupon(Discount::Percent(10.try_into().unwrap())));
    let shipping = rate(Some(800));
    let cart =
        Cart { coupon: Some(&ten), points_offered: 500, shipping: Some(shipping), ..cart([(&mug, 3), (&tea, 1)]) };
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
fn the_most_specific_shipping_row_decides() {
    let rates = table(&[("CN", "Tibet", Some(20)), ("CN", "", Some(8)), ("AQ", "", None)]);
    assert_eq!([fee(&rates, "cn", " tibet "), fee(&rates, "CN", "Hubei")], [Ok(Some(20)), Ok(Some(8))]);
    assert_eq!([fee(&rates, "AQ", ""), fee(&rates, "FR", "")], [Err(Code::Undeliverable); 2]);
    assert_eq!([fee(&table(&[]), "FR", ""), fee(&table(&[("", "", Some(50))]), "FR", "")], [Ok(None), Ok(Some(50))]);
    assert_eq!([9899, 9900].map(|goods| rate(Some(8)).fee_for(money(goods))), [money(8), money(0)]);
}

#[test]
fn a_region_gets_the_fee_of_what_it_lies_in_and_is_refused_if_that_is_in_doubt() {
    let rates = table(&[
        ("", "", Some(1)),
        ("GB", "Scotland", Some(2)),
        ("GB", "Shetland Islands", Some(3)),
        ("GB", "Isle of Wight", Some(4)),
        ("ES", "Canarias", Some(5)),
        ("ES", "ES-M", Some(6)),
        ("CN", "三沙市", Some(7)),
    ]);
    for (country, region, expected) in [
        ("GB", "Highland", Ok(Some(2))),
        ("GB", "SCT", Ok(Some(2))),
        ("GB", "ZET", Ok(Some(3))),
        ("GB", "Kent", Ok(Some(1))),
        ("GB", "Wales", Ok(Some(1))),
        ("GB", "England", Err(Code::InvalidRequest)),
        ("ES", "Las Palmas", Ok(Some(5))),
        ("ES", "Madrid", Ok(Some(6))),
        ("CN", "三沙", Ok(Some(7))),
        ("CN", "海南", Ok(Some(1))),
        ("CN", "Nowhere", Err(Code::InvalidRequest)),
        ("CN", " ", Err(Code::InvalidRequest)),
        ("FR", "Nowhere", Ok(Some(1))),
    ] {
        assert_eq!(fee(&rates, country, region), expected, "{region}");
    }
}

prop_compose! {
    fn any_quote()(
        lines in prop::collection::vec((prop_oneof![0..10i64, 0..100_000i64, 0..4_000_000_000i64], prop_oneof![1..8i64, 1..100_000i64], any::<bool>()), 1..12),
        discount in prop_oneof![
            (0..200_000i64).prop_map(|amount| Discount::Fixed(money(amount))),
            (1..=100i64).prop_map(|percent| Discount::Percent(percent.try_into().unwrap())),
        ],
        cap in prop::option::of(0..50_000i64),
        points_offered in prop_oneof![0..1000i64, 0..1i64 << 50],
        point_value in 1..200i64,
        fee in 0..3000i64,
    ) -> Quote {
        let offers: Vec<_> = lines.iter().enumerate().map(|(index, line)| offer(index, line.0)).collect();
        let scope = offers.iter().zip(&lines).filter(|(_, line)| line.2).map(|(offer, _)| offer.sku.clone());
        let coupon = Coupon { max_discount: cap.map(money), skus: Some(scope.collect()), ..coupon(discount) };
        let shipping = rate(Some(fee));
        price(&Cart {
            coupon: lines.iter().any(|line| line.2).then_some(&coupon),
            points_offered,
            point_value: money(point_value),
            shipping: Some(shipping),
            ..cart(offers.iter().zip(lines.iter().map(|line| line.1)))
        })
        .unwrap()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shares_sum_exactly_and_nothing_is_negative(quote in any_quote()) {
        let Amounts { subtotal, coupon_discount, points_discount, shipping, payable } = quote.amounts;
        let sum = |field: fn(&QuotedLine) -> i64| quote.lines.iter().map(field).sum::<i64>();
        prop_assert_eq!(sum(|l| l.unit_price.minor_units() * l.quantity), subtotal.minor_units());
        prop_assert_eq!(sum(|l| l.coupon_discount.minor_units()), coupon_discount.minor_units());
        prop_assert_eq!(sum(|l| l.points_discount.minor_units()), points_discount.minor_units());
        prop_assert_eq!(sum(|l| l.payable.minor_units()) + shipping.minor_units(), payable.minor_units());
        prop_assert_eq!(sum(|l| l.points), quote.points_spent);
        for line in &quote.lines {
            let discount = line.coupon_discount.plus(line.points_discount).unwrap();
            prop_assert!(line.payable.minor_units() >= 0 && discount.minor_units() >= 0 && line.points >= 0);
            prop_assert_eq!(line.payable.plus(discount), line.unit_price.times(line.quantity));
        }
    }

    #[test]
    fn a_share_is_within_one_of_its_exact_value(total in 0..1i64 << 40, weights in prop::collection::vec(1..1i64 << 40, 1..20)) {
        let whole = i128::from(weights.iter().sum::<i64>());
        for (share, weight) in spread(total, &weights).into_iter().zip(&weights) {
            prop_assert!((i128::from(share) * whole - i128::from(total) * i128::from(*weight)).abs() < whole);
        }
    }
}

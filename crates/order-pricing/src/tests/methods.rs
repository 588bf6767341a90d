//! Shipping methods, weight bands and pickups.

use super::*;

fn up_to(max_grams: i64, name: &str, fee: Option<i64>) -> ShippingRule<'static> {
    ShippingRule { max_grams: Some(max_grams), ..rule(name, fee) }
}

/// Express within China at any weight, standard everywhere in two bands, and a pickup.
fn shop() -> ShippingRates {
    rates_of([
        ShippingRule { country: Some("CN"), ..rule("express", Some(1000)) },
        up_to(5000, "standard", Some(1200)),
        up_to(1000, "standard", Some(500)),
        pickup("main"),
    ])
}

fn weighing(grams: i64) -> Offer {
    Offer { grams, ..offer(0, 100) }
}

fn fee_of(name: &str, fee: i64) -> (ShippingMethod, Money) {
    (method(name), money(fee))
}

fn chosen(cart: &Cart<'_>) -> Result<Option<(ShippingMethod, Money)>, Code> {
    let quote = price(cart).map_err(|refusal| refusal.code)?;
    assert_eq!(quote.amounts.shipping, quote.shipping.as_ref().map_or(Money::ZERO, |chosen| chosen.fee));
    Ok(quote.shipping.map(|chosen| (chosen.method, chosen.fee)))
}

#[test]
fn an_order_gets_the_method_it_names_or_else_the_cheapest_that_delivers() {
    let rates = shop();
    for (country, grams, asked, expected) in [
        ("CN", 1000, None, Ok(("standard", 500))),
        ("CN", 1001, None, Ok(("express", 1000))),
        ("CN", 1, Some("express"), Ok(("express", 1000))),
        ("CN", 1001, Some("standard"), Ok(("standard", 1200))),
        ("CN", 5001, Some("standard"), Err(Code::Undeliverable)),
        ("CN", 1, Some("collect"), Ok(("collect", 0))),
        ("CN", 1, Some("drone"), Err(Code::Undeliverable)),
        ("FR", 5000, None, Ok(("standard", 1200))),
        ("FR", 5001, None, Err(Code::Undeliverable)),
        ("FR", 1, Some("express"), Err(Code::Undeliverable)),
    ] {
        let (mug, to, asked) = (weighing(grams), destination(country, ""), asked.map(method));
        let cart = Cart { rates: &rates, destination: Some(&to), shipping_method: asked.as_ref(), ..cart([(&mug, 1)]) };
        assert_eq!(chosen(&cart), expected.map(|(name, fee)| Some(fee_of(name, fee))), "{grams} g to {country}");
    }
}

#[test]
fn the_lightest_band_that_fits_decides_among_those_of_the_most_specific_place() {
    let rates = rates_of([
        rule("standard", Some(9)),
        up_to(2000, "standard", None),
        up_to(1000, "standard", Some(5)),
        ShippingRule { country: Some("CN"), ..up_to(500, "standard", Some(1)) },
    ]);
    for (country, grams, expected) in
        [("FR", 0, Some(5)), ("FR", 1500, None), ("FR", 2001, Some(9)), ("CN", 500, Some(1)), ("CN", 501, None)]
    {
        let to = destination(country, "");
        let found = rates.choose(None, Consignment { destination: Some(&to), grams, goods: Money::ZERO });
        let found = found.map(|chosen| chosen.fee).map_err(|refusal| refusal.code);
        assert_eq!(found, expected.map(money).ok_or(Code::Undeliverable), "{grams} g to {country}");
    }
}

#[test]
fn only_goods_that_ship_have_a_weight_or_need_a_method() {
    let rates = shop();
    let (mug, ebook) = (weighing(400), Offer { requires_shipping: false, grams: 9000, ..offer(1, 100) });
    let mixed = price(&Cart { rates: &rates, ..cart([(&mug, 2), (&ebook, 1)]) }).unwrap();
    assert_eq!((mixed.grams, mixed.amounts.shipping, mixed.needs_shipping()), (800, money(500), true));
    assert_eq!(chosen(&Cart { rates: &rates, destination: None, ..cart([(&ebook, 1)]) }), Ok(None));
}

#[test]
fn without_an_address_an_order_must_be_a_pickup_and_a_quote_leaves_shipping_out() {
    let (rates, mug) = (shop(), weighing(1));
    for (purpose, asked, expected) in [
        (Purpose::Order, None, Err(Code::InvalidRequest)),
        (Purpose::Order, Some("express"), Err(Code::InvalidRequest)),
        (Purpose::Order, Some("collect"), Ok(Some(fee_of("collect", 0)))),
        (Purpose::Quote, None, Ok(None)),
        (Purpose::Quote, Some("express"), Ok(None)),
        (Purpose::Quote, Some("collect"), Ok(Some(fee_of("collect", 0)))),
    ] {
        let asked = asked.map(method);
        let cart =
            Cart { rates: &rates, destination: None, shipping_method: asked.as_ref(), purpose, ..cart([(&mug, 1)]) };
        assert_eq!(chosen(&cart), expected, "{purpose:?}, {asked:?}");
    }
}

#[test]
fn only_a_quote_lists_the_methods_and_the_cheapest_come_first() {
    let rates = shop();
    for (purpose, grams, expected) in [
        (Purpose::Quote, 1, vec![fee_of("collect", 0), fee_of("standard", 500), fee_of("express", 1000)]),
        (Purpose::Quote, 5001, vec![fee_of("collect", 0), fee_of("express", 1000)]),
        (Purpose::Order, 1, Vec::new()),
    ] {
        let mug = weighing(grams);
        let listed = price(&Cart { rates: &rates, purpose, ..cart([(&mug, 1)]) }).unwrap().shipping_methods;
        assert_eq!(listed.into_iter().map(|offer| (offer.method, offer.fee)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn no_table_means_free_standard_delivery_and_a_pickup_is_never_assumed() {
    let mug = weighing(1);
    for (rates, asked, expected) in [
        (ShippingRates::default(), None, Ok(Some(fee_of("standard", 0)))),
        (ShippingRates::default(), Some("standard"), Ok(Some(fee_of("standard", 0)))),
        (ShippingRates::default(), Some("express"), Err(Code::Undeliverable)),
        (rates_of([pickup("main")]), None, Err(Code::Undeliverable)),
    ] {
        let asked = asked.map(method);
        assert_eq!(chosen(&Cart { rates: &rates, shipping_method: asked.as_ref(), ..cart([(&mug, 1)]) }), expected);
    }
}

#[test]
fn a_replacement_ships_free_by_the_first_orders_method_if_that_still_takes_it() {
    let rates = shop();
    for (asked, grams, expected) in [("express", 1, "express"), ("drone", 1, "standard"), ("standard", 5001, "express")]
    {
        let (mug, asked) = (weighing(grams), method(asked));
        let cart =
            Cart { rates: &rates, shipping_method: Some(&asked), purpose: Purpose::Exchange, ..cart([(&mug, 1)]) };
        assert_eq!(chosen(&cart), Ok(Some(fee_of(expected, 0))), "{asked}");
    }
}

#[test]
fn a_row_must_agree_with_earlier_ones_for_the_same_method_place_and_weight() {
    for (row, is_accepted) in [
        (up_to(1000, "standard", Some(500)), true),
        (up_to(1000, "standard", Some(600)), false),
        (up_to(2000, "standard", Some(600)), true),
        (up_to(1000, "express", Some(600)), true),
        (pickup("main"), true),
        (pickup("east"), false),
        (rule("collect", Some(0)), false),
    ] {
        assert_eq!(shop().add(row.clone()).is_ok(), is_accepted, "{row:?}");
    }
}

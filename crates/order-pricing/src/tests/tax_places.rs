//! Where a cart is taxed, however its address is written.

use order_types::Refusal;

use super::*;

/// Rows of VAT: country, region, postcode prefix and percent.
fn table(rows: &[(&str, Option<&str>, Option<&str>, &str)]) -> TaxTable {
    let mut table = TaxTable::default();
    for &(country, region, postal_prefix, percent) in rows {
        let rate = TaxRate { name: "VAT".parse().unwrap(), percent: percent.parse().unwrap() };
        let country = country.parse().unwrap();
        table.add(TaxRule { rate, country, region, postal_prefix, class: Default::default() }).unwrap();
    }
    table
}

fn address(country: &str, region: Option<&str>, postal_code: Option<&str>) -> Destination {
    Destination {
        country: country.parse().unwrap(),
        region: region.map(Into::into),
        postal_code: postal_code.map(Into::into),
    }
}

/// On goods of 10000.
fn tax_at(tax: &TaxTable, to: Destination) -> Result<i64, Refusal> {
    let mug = offer(0, 10_000);
    price(&Cart { tax, destination: Some(&to), ..cart([(&mug, 1)]) }).map(|quote| quote.amounts.tax.minor_units())
}

fn field_of(answer: Result<i64, Refusal>) -> String {
    answer.unwrap_err().facts.field.clone().unwrap()
}

#[test]
fn a_postcode_finds_its_row_in_every_spelling_and_is_refused_if_cut_short() {
    let tax = table(&[("DE", None, None, "19"), ("DE", None, Some("78266"), "0"), ("GB", None, Some("BT"), "20")]);
    for typed in ["78266", "D-78266", "DE-78266", "de 78266", "７８２６６", "78266 Büsingen"] {
        assert_eq!(tax_at(&tax, address("DE", None, Some(typed))), Ok(0), "{typed}");
    }
    assert_eq!(tax_at(&tax, address("DE", None, Some("D-10115"))), Ok(1900));
    assert_eq!(tax_at(&tax, address("GB", None, Some("bt1 1aa"))), Ok(2000));
    for typed in [None, Some("782"), Some("none")] {
        assert_eq!(field_of(tax_at(&tax, address("DE", None, typed))), "address.postal_code");
    }
}

#[test]
fn a_territory_is_taxed_alike_as_a_country_and_as_a_region() {
    let spellings = || [address("PR", None, None), address("US", Some("PR"), None)];
    for to in spellings() {
        assert_eq!(tax_at(&table(&[("US", None, None, "5")]), to), Ok(0));
    }
    let tax = table(&[("US", Some("PR"), None, "11.5")]);
    for to in spellings() {
        assert_eq!(tax_at(&tax, to), Ok(1150));
    }
    assert_eq!(field_of(tax_at(&tax, address("US", None, None))), "address.region");
}

#[test]
fn a_pickup_is_taxed_where_the_shop_is_whatever_the_buyer_types() {
    let mug = offer(0, 10_000);
    let rates = rates_of([pickup("main")]);
    let collect = method("collect");
    let abroad = address("CH", None, None);
    let collected = |tax: &TaxTable| {
        let destination = Some(&abroad);
        let cart = Cart { tax, rates: &rates, shipping_method: Some(&collect), destination, ..cart([(&mug, 1)]) };
        price(&cart).map(|quote| quote.amounts.tax.minor_units())
    };
    assert_eq!(collected(&table(&[("DE", None, None, "19")])), Ok(1900));

    let mut two_countries = table(&[("DE", None, None, "19"), ("FR", None, None, "20")]);
    assert_eq!(field_of(collected(&two_countries)), "shipping_method");
    two_countries.origin = Some(address("FR", None, None));
    assert_eq!(collected(&two_countries), Ok(2000));
}

#[test]
fn an_exempt_buyers_quote_lists_the_fees_that_they_would_pay() {
    let mut tax = table(&[("CN", None, None, "25")]);
    tax.included_in.insert(YUAN.clone());
    let mug = offer(0, 1000);
    let rates = rates_of([rule("standard", Some(500)), rule("express", Some(1250))]);
    let cart = Cart { tax: &tax, rates: &rates, is_tax_exempt: true, purpose: Purpose::Quote, ..cart([(&mug, 1)]) };
    let quote = price(&cart).unwrap();
    assert_eq!(Vec::from_iter(quote.shipping_methods.iter().map(|it| it.fee)), [money(400), money(1000)]);
    assert_eq!((quote.amounts.shipping, quote.amounts.payable), (money(400), money(1200)));
    assert!(quote.taxation.is_restated);
}

#[test]
fn a_quote_without_an_address_cannot_tell_that_promotions_save_more_than_free_shipping() {
    let mut promotions = Promotions::default();
    let rule = PromotionRule::Spend(vec![SpendStep { from: money(1), amount_off: money(100) }]);
    let id = order_types::PromotionId::generate();
    promotions.add(Promotion { id, currency: None, skus: None, starts_at: None, ends_at: None, rule });
    let free_shipping = Coupon { combines_with_promotions: false, ..coupon(Discount::FreeShipping) };
    let mug = offer(0, 1000);
    let with_coupon = Cart { promotions: &promotions, coupon: Some(&free_shipping), ..cart([(&mug, 1)]) };
    assert_eq!(price(&with_coupon).unwrap_err().code, Code::CouponUnavailable);
    assert!(price(&Cart { destination: None, purpose: Purpose::Quote, ..with_coupon }).is_ok());
}

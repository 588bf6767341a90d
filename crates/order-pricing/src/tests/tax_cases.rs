//! Figures that a standard, a tax authority or another shop system has published. Each test names its source.

use super::*;

fn added(name: &str, percent: &str) -> TaxTable {
    taxes_by_class([("standard", tax_rate(name, percent))])
}

fn including_tax(mut table: TaxTable, currency: &Currency) -> TaxTable {
    table.included_in.insert(currency.clone());
    table
}

fn currency(code: &str) -> Currency {
    code.parse().unwrap()
}

/// The net, the tax and what is payable.
fn totals(quote: &Quote) -> (i64, i64, i64) {
    let net = quote.taxation.totals.taxed_net;
    (net.minor_units(), quote.amounts.tax.minor_units(), quote.amounts.payable.minor_units())
}

fn tax_by_name(quote: &Quote) -> Vec<(&str, i64)> {
    let rates = quote.taxation.totals.rates.iter();
    rates.map(|total| (total.rate.name.as_str(), total.amount.minor_units())).collect()
}

/// From an example invoice of the EN 16931 validator. Rounding half to even would give one øre less.
#[test]
fn a_tax_that_ends_in_exactly_a_half_rounds_up() {
    let kroner = currency("DKK");
    let tax = added("VAT", "25");
    let goods = offer(0, 62_574_354);

    let quote = price(&Cart { currency: &kroner, tax: &tax, ..cart([(&goods, 1)]) }).unwrap();

    assert_eq!(totals(&quote), (62_574_354, 15_643_589, 78_217_943));
}

/// From Revenu Québec. QST is not charged on the GST.
#[test]
fn stacked_taxes_fall_on_the_same_net() {
    let dollars = currency("CAD");
    let tax = taxes_by_class([("standard", tax_rate("GST", "5")), ("standard", tax_rate("QST", "9.975"))]);
    let goods = offer(0, 10_000);

    let quote = price(&Cart { currency: &dollars, tax: &tax, ..cart([(&goods, 1)]) }).unwrap();

    assert_eq!(tax_by_name(&quote), [("GST", 500), ("QST", 998)]);
    assert_eq!(quote.amounts.payable, money(11_498));
}

/// From Stripe's guide to refunding taxed invoices.
#[test]
fn a_refund_by_amount_takes_gross_and_tax_from_each_line_in_proportion() {
    let charge =
        |gross, tax| Charge::within(money(gross), &[TaxShare { rate: tax_rate("Tax", "25"), amount: money(tax) }]);

    let shares = share_refund(money(2500), &[charge(7500, 1500), charge(5000, 1000)]);

    assert_eq!(shares, [charge(1500, 300), charge(1000, 200)]);
}

/// From the commercetools API reference. Rounding each unit would come to 387.
#[test]
fn tax_is_worked_out_on_the_line_and_not_on_each_unit() {
    let dollars = currency("USD");
    let tax = added("VAT", "19");
    let goods = offer(0, 108);

    let quote = price(&Cart { currency: &dollars, tax: &tax, ..cart([(&goods, 3)]) }).unwrap();

    assert_eq!(totals(&quote), (324, 62, 386));
}

/// From Vendure's tests.
#[test]
fn the_shipping_fee_includes_tax_when_prices_do() {
    let dollars = currency("USD");
    let tax = including_tax(added("VAT", "20"), &dollars);
    let rates = rates_of([rule("standard", Some(500))]);
    let goods = offer(0, 100);

    let quote = price(&Cart { currency: &dollars, tax: &tax, rates: &rates, ..cart([(&goods, 1)]) }).unwrap();

    assert_eq!(totals(&quote), (500, 100, 600));
}

/// From Saleor's tests, where all of the shipping fee has the higher rate.
#[test]
fn two_included_rates_are_each_rounded_once() {
    let dollars = currency("USD");
    let rows = [("standard", tax_rate("VAT", "23")), ("reduced", tax_rate("VAT", "3"))];
    let mut tax = including_tax(taxes_by_class(rows), &dollars);
    tax.shipping_class = Some("standard".parse().unwrap());
    let rates = rates_of([rule("standard", Some(1000))]);
    let reduced = Offer { tax_class: "reduced".parse().unwrap(), ..offer(3, 3000) };
    let offers = [offer(0, 1000), offer(1, 1000), offer(2, 2000), reduced];
    let lines = offers.iter().map(|offer| (offer, 1));

    let quote = price(&Cart { currency: &dollars, tax: &tax, rates: &rates, ..cart(lines) }).unwrap();

    assert_eq!(totals(&quote), (6978, 1022, 8000));
}

/// From a bug report to Medusa.
#[test]
fn a_discount_comes_off_the_gross_when_prices_include_tax() {
    let euros = currency("EUR");
    let tax = including_tax(added("VAT", "19"), &euros);
    let coupon = Coupon { currency: euros.clone(), ..coupon(Discount::Fixed(money(11_900))) };
    let goods = offer(0, 119_000);

    let quote = price(&Cart { currency: &euros, tax: &tax, coupon: Some(&coupon), ..cart([(&goods, 1)]) }).unwrap();

    assert_eq!(totals(&quote), (90_000, 17_100, 107_100));
}

/// From a bug report to WooCommerce. A unit costs 1792.5 pence, so ten rounded units would not add up.
#[test]
fn discounted_units_refund_to_exactly_what_was_paid() {
    let pounds = currency("GBP");
    let tax = including_tax(added("VAT", "20"), &pounds);
    let coupon = Coupon { currency: pounds.clone(), ..coupon(Discount::Percent(25.try_into().unwrap())) };
    let goods = offer(0, 2390);

    let quote = price(&Cart { currency: &pounds, tax: &tax, coupon: Some(&coupon), ..cart([(&goods, 10)]) }).unwrap();
    assert_eq!(quote.amounts.payable, money(17_925));

    let paid = [line_charge(&quote.lines[0])];
    assert_eq!(share_refund(money(17_925), &paid), paid);

    let mut left = paid.clone();
    for unit in 1..=10 {
        let worth = portion(17_925, unit, 10) - portion(17_925, unit - 1, 10);
        let shares = share_refund(money(worth), &left);
        assert_eq!(shares[0].gross(), money(worth));
        left[0] = left[0].minus(&shares[0]).unwrap();
    }
    assert_eq!(left[0].gross(), Money::ZERO);
}

/// From a bug report to Saleor.
#[test]
fn an_exempt_buyer_pays_the_net_of_a_price_that_includes_tax() {
    let euros = currency("EUR");
    let tax = including_tax(added("VAT", "7"), &euros);
    let goods = offer(0, 2300);

    let quote = price(&Cart { currency: &euros, tax: &tax, is_tax_exempt: true, ..cart([(&goods, 1)]) }).unwrap();

    assert_eq!(quote.amounts.payable, money(2150));
    assert_eq!(quote.amounts.tax, Money::ZERO);
}

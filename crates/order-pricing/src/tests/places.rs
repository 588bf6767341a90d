//! Which row of the shipping table applies to an address.

use super::*;

/// An empty country or region is left out, and a row without a fee is undeliverable.
fn table(rows: &[(&str, &str, Option<i64>)]) -> ShippingRates {
    rates_of(rows.iter().map(|&(country, region, fee)| {
        let [country, region] = [country, region].map(|text| Some(text).filter(|text| !text.is_empty()));
        ShippingRule { country, region, ..rule("standard", fee) }
    }))
}

fn fee(rates: &ShippingRates, country: &str, region: &str) -> Result<i64, Code> {
    let to = destination(country, region);
    let chosen = rates.choose(None, Consignment { destination: Some(&to), grams: 0, goods: Money::ZERO });
    chosen.map(|chosen| chosen.fee.minor_units()).map_err(|refusal| refusal.code)
}

#[test]
fn the_most_specific_shipping_row_decides() {
    let rates = table(&[("CN", "Tibet", Some(20)), ("CN", "", Some(8)), ("AQ", "", None)]);
    assert_eq!([fee(&rates, "cn", " tibet "), fee(&rates, "CN", "Hubei")], [Ok(20), Ok(8)]);
    assert_eq!([fee(&rates, "AQ", ""), fee(&rates, "FR", "")], [Err(Code::Undeliverable); 2]);
    assert_eq!([fee(&table(&[]), "FR", ""), fee(&table(&[("", "", Some(50))]), "FR", "")], [Ok(0), Ok(50)]);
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
        ("GB", "Highland", Ok(2)),
        ("GB", "SCT", Ok(2)),
        ("GB", "ZET", Ok(3)),
        ("GB", "Kent", Ok(1)),
        ("GB", "Wales", Ok(1)),
        ("GB", "England", Err(Code::InvalidRequest)),
        ("ES", "Las Palmas", Ok(5)),
        ("ES", "Madrid", Ok(6)),
        ("CN", "三沙", Ok(7)),
        ("CN", "海南", Ok(1)),
        ("CN", "Nowhere", Err(Code::InvalidRequest)),
        ("CN", " ", Err(Code::InvalidRequest)),
        ("FR", "Nowhere", Ok(1)),
    ] {
        assert_eq!(fee(&rates, country, region), expected, "{region}");
    }
}

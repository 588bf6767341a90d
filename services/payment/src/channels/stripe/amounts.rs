//! The currencies and amounts that Stripe takes, and its units.

use order_types::{Currency, Money, Refusal};

/// Stripe's smallest charges, in minor units. It converts other currencies first, so only it can judge those.
#[rustfmt::skip]
const LEAST: [(&[&str], i64); 6] = [
    (&["GBP"], 30),
    (&["AUD", "BRL", "CAD", "CHF", "EUR", "INR", "JPY", "KRW", "NZD", "SGD", "USD"], 50),
    (&["DKK"], 250),
    (&["NOK", "SEK"], 300),
    (&["HKD"], 400),
    (&["MXN"], 1000),
];

pub fn check_currency(currency: &Currency) -> Result<(), Refusal> {
    if matches!(currency.as_str(), "MGA" | "UGX") {
        return Err(Refusal::invalid(format!("channel: Stripe's unit of {currency} is not ISO 4217's")));
    }
    Ok(())
}

pub fn check_amount(amount: Money, currency: &Currency) -> Result<(), Refusal> {
    let least = LEAST.iter().find(|(currencies, _)| currencies.contains(&currency.as_str()));
    if let Some((_, least)) = least.filter(|(_, least)| amount.minor_units() < *least) {
        let least = Money::try_from(*least)?.to_decimal(currency.decimals());
        return Err(Refusal::invalid(format!("channel: Stripe takes no less than {least} {currency}")));
    }
    if currency.decimals() == 3 && amount.minor_units() % 10 != 0 {
        return Err(Refusal::invalid(format!("channel: Stripe takes {currency} only in steps of 0.010")));
    }
    to_stripe(amount, currency).map(drop)
}

/// Stripe counts in ISO 4217's minor units, except that it gives ISK two decimals.
fn scale(currency: &Currency) -> i64 {
    if currency.as_str() == "ISK" { 100 } else { 1 }
}

pub fn to_stripe(amount: Money, currency: &Currency) -> Result<Money, Refusal> {
    amount.times(scale(currency))
}

pub fn from_stripe(amount: Money, currency: &Currency) -> Result<Money, Refusal> {
    (amount.minor_units() / scale(currency)).try_into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_taken_from_the_least_on_and_in_whole_steps() {
        for (currency, refused, taken) in [("USD", 49, 50), ("GBP", 29, 30), ("JPY", 49, 50), ("KWD", 5124, 5120)] {
            let check = |amount: i64| check_amount(amount.try_into().unwrap(), &currency.parse().unwrap());
            assert!(check(refused).is_err() && check(taken).is_ok(), "{currency}");
        }
    }
}

//! Phone numbers as orders are searched by them.

use std::collections::BTreeSet;

use order_types::normalize::plain;
use rlibphonenumber::{PHONE_NUMBER_UTIL, PhoneNumber, PhoneNumberFormat, Region};

/// The width of the column that holds a key.
const KEY_LENGTH_MAX: usize = 32;

/// What an address's phone is stored under: its international form, such as `+8613900000001`.
/// Text that is no number in the address's country is stored under its digits.
pub fn key(phone: &str, country: &str) -> String {
    let phone = plain(phone);
    parse(&phone, country.parse().ok()).map_or_else(|| digits(&phone), |number| international(&number))
}

/// Every key that a searched number may be stored under. Without a `+`, it may be of any country.
pub fn search_keys(phone: &str) -> BTreeSet<String> {
    let phone = plain(phone);
    let countries: Vec<Option<Region>> =
        if phone.contains('+') { vec![None] } else { PHONE_NUMBER_UTIL.get_supported_regions().map(Some).collect() };
    let numbers = countries.into_iter().filter_map(|country| parse(&phone, country));
    let keys = numbers.map(|number| international(&number)).chain([digits(&phone)]);
    keys.filter(|key| !key.is_empty()).collect()
}

fn parse(phone: &str, country: Option<Region>) -> Option<PhoneNumber> {
    // The library would read a word after the number, such as "home", as the digits of a keypad.
    let phone = phone.trim_end_matches(|letter: char| !letter.is_numeric());
    let number = PHONE_NUMBER_UTIL.parse(phone, country).ok()?;
    PHONE_NUMBER_UTIL.is_possible_number(&number).then_some(number)
}

fn international(number: &PhoneNumber) -> String {
    number.format_as(PhoneNumberFormat::E164).into_owned()
}

fn digits(phone: &str) -> String {
    phone.chars().filter(char::is_ascii_digit).take(KEY_LENGTH_MAX).collect()
}

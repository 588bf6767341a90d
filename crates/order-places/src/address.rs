//! Checking an address that someone has just typed.

use order_types::{Address, Country, Label, PostalAddress, Refusal, Text};

use crate::{find_country, phones};

/// The part of an address that shipping fees and taxes depend on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Destination {
    pub country: Country,
    pub region: Option<String>,
    pub postal_code: Option<String>,
}

impl Destination {
    /// `None` for a stored address whose country is not one.
    pub fn of(address: &Address) -> Option<Self> {
        Some(Self::in_country(find_country(&address.country)?, address))
    }

    /// Checks the parts of an address that a quote needs.
    pub fn check(typed: &Address) -> Result<Self, Refusal> {
        for (field, text) in [("region", &typed.region), ("postal_code", &typed.postal_code)] {
            text.as_deref().map(str::parse::<Text>).transpose().map_err(|refusal| refusal.in_field(field))?;
        }
        Ok(Self::in_country(CheckedAddress::country(&typed.country)?, typed))
    }

    pub fn check_postal(typed: &PostalAddress) -> Result<Self, Refusal> {
        Ok(Self {
            country: CheckedAddress::country(&typed.country)?,
            region: typed.region.clone().map(String::from),
            postal_code: typed.postal_code.clone().map(String::from),
        })
    }

    fn in_country(country: Country, address: &Address) -> Self {
        Self { country, region: address.region.clone(), postal_code: address.postal_code.clone() }
    }
}

/// An address that is fit to store. It is as it was typed, except that its country is a code.
#[derive(Clone, Debug)]
pub struct CheckedAddress {
    address: Address,
    country: Country,
    phone_key: String,
}

impl CheckedAddress {
    pub fn new(typed: &Address) -> Result<Self, Refusal> {
        let required = [("name", &typed.name), ("phone", &typed.phone), ("line1", &typed.line1), ("city", &typed.city)];
        for (field, text) in required {
            text.parse::<Label>().map_err(|refusal| refusal.in_field(field))?;
        }
        typed.line2.as_deref().map(str::parse::<Text>).transpose().map_err(|refusal| refusal.in_field("line2"))?;
        let country = Destination::check(typed)?.country;
        let phone_key = phones::key(&typed.phone, country.as_str());
        Ok(Self { address: Address { country: country.to_string(), ..typed.clone() }, country, phone_key })
    }

    /// Reads the `country` field of an address or of a shipping row.
    pub fn country(typed: &str) -> Result<Country, Refusal> {
        let label = typed.parse::<Label>().map_err(|refusal| refusal.in_field("country"))?;
        let unknown = || Refusal::invalid(format!("`{label}` is not a country; give its ISO 3166 code, such as CN"));
        find_country(typed).ok_or_else(|| unknown().in_field("country"))
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn phone_key(&self) -> &str {
        &self.phone_key
    }

    pub fn destination(&self) -> Destination {
        Destination::in_country(self.country.clone(), &self.address)
    }
}

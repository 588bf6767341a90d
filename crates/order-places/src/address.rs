//! Checking an address that someone has just typed.

use order_types::{Address, Country, Label, Refusal, Text};

use crate::{find_country, phones};

/// The part of an address that shipping fees depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub country: Country,
    pub region: Option<String>,
}

impl Destination {
    /// `None` for a stored address whose country is not one.
    pub fn of(address: &Address) -> Option<Self> {
        Some(Self { country: find_country(&address.country)?, region: address.region.clone() })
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
        for (field, text) in [("line2", &typed.line2), ("region", &typed.region), ("postal_code", &typed.postal_code)] {
            text.as_deref().map(str::parse::<Text>).transpose().map_err(|refusal| refusal.in_field(field))?;
        }
        let country = Self::country(&typed.country)?;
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
        Destination { country: self.country.clone(), region: self.address.region.clone() }
    }
}

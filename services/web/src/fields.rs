//! Reading what a form or a query sent.

use std::fmt::Display;
use std::str::FromStr;

use order_types::normalize::plain;
use order_types::{Address, Label, Refusal, Units};

use crate::failure::{Failure, Result};

#[derive(Clone, Default)]
pub struct Fields(pub Vec<(String, String)>);

fn invalid(name: &str, why: impl Display) -> Failure {
    Refusal::invalid(why.to_string()).in_field(name).into()
}

impl Fields {
    pub fn decode(bytes: &[u8]) -> Self {
        Self(url::form_urlencoded::parse(bytes).into_owned().collect())
    }

    pub fn encode(&self) -> String {
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish()
    }

    /// The value as it was typed, even if blank.
    pub fn raw(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub fn text(&self, name: &str) -> &str {
        self.raw(name).unwrap_or_default().trim()
    }

    pub fn filled(&self, name: &str) -> Option<&str> {
        Some(self.text(name)).filter(|text| !text.is_empty())
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|pair| pair.0 != name);
    }

    /// A number or a date, which may be typed in full-width digits.
    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        plain(self.text(name)).parse::<T>().map_err(|why| invalid(name, why))
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.filled(name).map(|_| self.required(name)).transpose()
    }

    /// Words with commas between, or nothing if the field is blank.
    pub fn list(&self, name: &str) -> Option<Vec<&str>> {
        Some(self.filled(name)?.split([',', '，']).map(str::trim).filter(|word| !word.is_empty()).collect())
    }

    pub fn address(&self) -> Result<Address> {
        let required = |name| self.text(name).parse::<Label>().map(String::from).map_err(|why| invalid(name, why));
        let optional = |name| self.filled(name).map(String::from);
        Ok(Address {
            name: required("name")?,
            phone: required("phone")?,
            line1: required("line1")?,
            line2: optional("line2"),
            city: required("city")?,
            region: optional("region"),
            postal_code: optional("postal_code"),
            country: required("country")?,
        })
    }

    /// The fields named `units:<sku>` that are above zero.
    pub fn units(&self) -> Result<Vec<Units>> {
        let mut lines = Vec::new();
        for (name, value) in &self.0 {
            if let Some(sku) = name.strip_prefix("units:").filter(|_| !matches!(value.trim(), "" | "0")) {
                lines.push(Units { sku: sku.parse()?, quantity: self.required(name)? });
            }
        }
        Ok(lines)
    }
}

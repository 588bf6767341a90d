//! The seller and the buyer.

use order_domain::invoice::Party;
use order_places::find_country;
use order_types::TaxId;
use order_types::normalize::code_key;

use super::categories::scheme;
use super::xml::{Element, element, text};

/// The standard takes as a VAT number only one that starts with a country's code.
fn vat_number(id: &TaxId) -> Option<String> {
    let number = code_key(id.as_str());
    let prefix = number.get(..2)?;
    // Greece and Northern Ireland have prefixes that are no ISO codes.
    let is_country = matches!(prefix, "EL" | "XI") || find_country(prefix).is_some_and(|it| it.as_str() == prefix);
    is_country.then_some(number)
}

fn registration(number: impl ToString, scheme_id: &str) -> Element {
    element("cac:PartyTaxScheme").with(text("cbc:CompanyID", number)).with(scheme(scheme_id))
}

/// A document that is outside the scope of tax must name no VAT number, so the id is then given as the company's.
pub fn seller(seller: &Party, is_out_of_scope: bool) -> Element {
    let vat = seller.tax_id.as_ref().and_then(vat_number).filter(|_| !is_out_of_scope);
    let other_id = seller.tax_id.as_ref().filter(|_| vat.is_none());
    let registration =
        vat.map(|number| registration(number, "VAT")).or_else(|| other_id.map(|id| registration(id, "TAX")));
    let party = element("cac:Party").with(address(seller, None)).with_all(registration).with(entity(seller, other_id));
    element("cac:AccountingSupplierParty").with(party)
}

/// The standard requires a country, so a buyer who gave no address counts as in the seller's.
pub fn buyer(buyer: &Party, seller: &Party, is_out_of_scope: bool) -> Element {
    let vat = buyer.tax_id.as_ref().and_then(vat_number).filter(|_| !is_out_of_scope);
    let other_id = buyer.tax_id.as_ref().filter(|_| vat.is_none());
    let party = element("cac:Party")
        .with(address(buyer, seller.country.as_ref()))
        .with_all(vat.map(|number| registration(number, "VAT")))
        .with(entity(buyer, other_id));
    element("cac:AccountingCustomerParty").with(party)
}

fn entity(party: &Party, company_id: Option<&TaxId>) -> Element {
    let company_id = company_id.map(|id| text("cbc:CompanyID", id));
    element("cac:PartyLegalEntity").with(text("cbc:RegistrationName", &party.name)).with_all(company_id)
}

fn address(party: &Party, default_country: Option<&String>) -> Element {
    let parts = [
        ("cbc:StreetName", &party.line1),
        ("cbc:AdditionalStreetName", &party.line2),
        ("cbc:CityName", &party.city),
        ("cbc:PostalZone", &party.postal_code),
        ("cbc:CountrySubentity", &party.region),
    ];
    let parts = parts.into_iter().filter_map(|(name, part)| Some(text(name, part.as_ref()?)));
    let country = party.country.as_ref().or(default_country);
    let country = country.map(|code| element("cac:Country").with(text("cbc:IdentificationCode", code)));
    element("cac:PostalAddress").with_all(parts).with_all(country)
}

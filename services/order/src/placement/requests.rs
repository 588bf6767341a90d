//! Checking the request for a quote or an order. There is no I/O here.

use order_domain::Billing;
use order_places::{CheckedAddress, Destination};
use order_pricing::Purpose;
use order_types::{Count, Language, PostalAddress, Refusal, Text, merge_lines};
use orderly_api::orders::OrderRequest;
use orderly_proto::inventory::Cart;

use crate::http::Buyer;
use crate::settings::Rules;

pub struct CheckedRequest {
    pub cart: Cart,
    pub address: Option<CheckedAddress>,
    pub billing: Billing,
    pub language: Option<Language>,
    pub note: Option<Text>,
}

pub fn check(
    request: &OrderRequest,
    buyer: &Buyer,
    rules: &Rules,
    accepted_language: Option<Language>,
) -> Result<CheckedRequest, Refusal> {
    let address = request.address.as_ref().map(CheckedAddress::new).transpose();
    let address = address.map_err(|refusal| refusal.in_field("address"))?;
    let cart = cart(request, buyer, rules, Purpose::Order)?;
    let with_code =
        |(typed, place): (PostalAddress, &Destination)| PostalAddress { country: place.country.to_string(), ..typed };
    let billing_address = request.billing_address.clone().zip(cart.billing.as_ref()).map(with_code);
    Ok(CheckedRequest {
        cart,
        address,
        billing: Billing { address: billing_address, tax_id: request.tax_id.clone() },
        language: request.language.or(accepted_language),
        note: note(request)?,
    })
}

fn note(request: &OrderRequest) -> Result<Option<Text>, Refusal> {
    request.note.as_deref().map(str::parse::<Text>).transpose().map_err(|refusal| refusal.in_field("note"))
}

/// All that decides the price.
pub fn cart(request: &OrderRequest, buyer: &Buyer, rules: &Rules, purpose: Purpose) -> Result<Cart, Refusal> {
    let destination = request.address.as_ref().map(Destination::check).transpose();
    let billing = request.billing_address.as_ref().map(Destination::check_postal).transpose();
    Ok(Cart {
        member_id: buyer.member.0.clone(),
        destination: destination.map_err(|refusal| refusal.in_field("address"))?,
        billing: billing.map_err(|refusal| refusal.in_field("billing_address"))?,
        lines: merge_lines(request.lines.clone())?,
        coupon: request.coupon.clone(),
        points: request.points.map_or(0, Count::get),
        expected_payable: request.expected_payable,
        shipping_method: request.shipping_method.clone(),
        purpose,
        currency: rules.currency_or_own(request.currency.as_ref())?,
        is_tax_exempt: buyer.is_tax_exempt,
    })
}

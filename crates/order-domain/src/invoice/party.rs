//! The seller and the buyer, as an invoice names them.

use order_places::find_country;
use order_types::normalize::is_blank;
use order_types::{Address, PostalAddress, Seller, TaxId};
use serde::{Deserialize, Serialize};

use crate::Order;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub name: String,
    pub tax_id: Option<TaxId>,
    pub line1: Option<String>,
    pub line2: Option<String>,
    pub city: Option<String>,
    pub region: Option<String>,
    pub postal_code: Option<String>,
    /// Its two-letter code. It is absent for a buyer who gave no address.
    pub country: Option<String>,
}

fn filled(text: Option<impl ToString>) -> Option<String> {
    text.map(|text| text.to_string()).filter(|text| !is_blank(text))
}

impl Party {
    pub(super) fn seller(seller: &Seller) -> Self {
        Self { name: seller.name.to_string(), tax_id: Some(seller.tax_id.clone()), ..Self::at_postal(&seller.address) }
    }

    /// A buyer who gave no name is known by their member id.
    pub(super) fn buyer(order: &Order) -> Self {
        let billing = order.billing.address.as_ref();
        let place = billing.map(Self::at_postal).or_else(|| order.address.as_ref().map(Self::at_delivery));
        let name = filled(billing.and_then(|address| address.name.as_ref()))
            .or_else(|| filled(order.address.as_ref().map(|address| &address.name)))
            .unwrap_or_else(|| order.member_id.to_string());
        Self { name, tax_id: order.billing.tax_id.clone(), ..place.unwrap_or_default() }
    }

    fn at_postal(address: &PostalAddress) -> Self {
        Self {
            line1: filled(Some(&address.line1)),
            line2: filled(address.line2.as_ref()),
            city: filled(Some(&address.city)),
            region: filled(address.region.as_ref()),
            postal_code: filled(address.postal_code.as_ref()),
            country: find_country(&address.country).map(String::from),
            ..Self::default()
        }
    }

    fn at_delivery(address: &Address) -> Self {
        Self {
            line1: filled(Some(&address.line1)),
            line2: filled(address.line2.as_ref()),
            city: filled(Some(&address.city)),
            region: filled(address.region.as_ref()),
            postal_code: filled(address.postal_code.as_ref()),
            country: find_country(&address.country).map(String::from),
            ..Self::default()
        }
    }
}

/// Written by hand so that no log line can carry personal data.
impl std::fmt::Debug for Party {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Party").field("country", &self.country).finish_non_exhaustive()
    }
}

//! Calls about invoices and credit notes.

use order_types::{InvoiceId, OrderSn, Page, Paging, Seller};
use reqwest::Method;

use super::{Call, Client, Unparsed};
use crate::invoices::{DocumentOptions, InvoiceFilter, InvoiceView};

impl Client {
    /// Read whom invoices name as the seller.
    pub fn get_seller(&self) -> Call<Seller> {
        self.call(Method::GET, &["v1", "admin", "seller"])
    }

    /// Set the seller, and invoice the orders that are paid from now on.
    pub fn put_seller(&self, seller: &Seller) -> Call<Seller> {
        self.call(Method::PUT, &["v1", "admin", "seller"]).json(seller)
    }

    /// List my order's invoice and credit notes.
    pub fn list_invoices(&self, sn: &OrderSn, paging: &Paging) -> Call<Page<InvoiceView>> {
        self.call(Method::GET, &["v1", "orders", sn.as_str(), "invoices"]).query(paging)
    }

    /// Search invoices and credit notes.
    pub fn search_invoices(&self, filter: &InvoiceFilter) -> Call<Page<InvoiceView>> {
        self.call(Method::GET, &["v1", "admin", "invoices"]).query(filter)
    }

    /// Read an invoice or a credit note, as a page or as UBL.
    pub fn get_invoice(&self, id: &InvoiceId, options: &DocumentOptions) -> Call<Unparsed> {
        self.call(Method::GET, &["v1", "invoices", id.as_str()]).query(options)
    }
}

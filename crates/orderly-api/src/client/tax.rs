//! Calls about tax.

use order_types::MemberId;
use reqwest::Method;

use super::{Call, Client, Unparsed};
use crate::reports::{Period, TaxReport};
use crate::tax::{ExemptionRequest, TaxExemption, TaxRates};

impl Client {
    /// Sum up net and tax, sold and refunded, by currency and rate.
    pub fn report_tax(&self, period: &Period) -> Call<TaxReport> {
        self.call(Method::GET, &["v1", "admin", "reports", "tax"]).query(period)
    }

    /// Export the net and tax of each sale and refund, a row for each rate.
    pub fn export_tax(&self, period: &Period) -> Call<Unparsed> {
        self.call(Method::GET, &["v1", "admin", "exports", "tax"]).query(period)
    }

    /// Read the tax table.
    pub fn get_tax_rates(&self) -> Call<TaxRates> {
        self.call(Method::GET, &["v1", "admin", "tax-rates"])
    }

    /// Replace the tax table.
    pub fn put_tax_rates(&self, table: &TaxRates) -> Call<TaxRates> {
        self.call(Method::PUT, &["v1", "admin", "tax-rates"]).json(table)
    }

    /// Read a member's exemption from tax.
    pub fn get_tax_exemption(&self, id: &MemberId) -> Call<TaxExemption> {
        self.call(Method::GET, &["v1", "admin", "members", id.as_str(), "tax-exemption"])
    }

    /// Exempt a member's later orders from tax.
    pub fn put_tax_exemption(&self, id: &MemberId, request: &ExemptionRequest) -> Call<TaxExemption> {
        self.call(Method::PUT, &["v1", "admin", "members", id.as_str(), "tax-exemption"]).json(request)
    }

    /// End a member's exemption from tax.
    pub fn remove_tax_exemption(&self, id: &MemberId) -> Call<()> {
        self.call(Method::DELETE, &["v1", "admin", "members", id.as_str(), "tax-exemption"])
    }
}

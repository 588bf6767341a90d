//! What the API shows of taxes.

use order_pricing::{RateTotal, TaxTotals};
use orderly_api::tax::TaxView;

pub fn taxes(totals: TaxTotals) -> Vec<TaxView> {
    let view = |RateTotal { rate, net, amount }| TaxView { name: rate.name, percent: rate.percent, net, amount };
    totals.rates.into_iter().map(view).collect()
}

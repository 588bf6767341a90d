//! The lines and sums of an order or a quote.

use order_types::Currency;
use orderly_api::orders::{AmountsView, LineView, OrderView, QuoteView};
use orderly_api::tax::TaxView;

use super::tile::tile;
use crate::prelude::*;

pub struct Bill<'a> {
    lines: &'a [LineView],
    amounts: &'a AmountsView,
    currency: &'a Currency,
    taxes: &'a [TaxView],
    prices_include_tax: bool,
    includes_shipping: bool,
    tax_is_estimate: bool,
}

impl<'a> From<&'a OrderView> for Bill<'a> {
    fn from(order: &'a OrderView) -> Self {
        Self {
            lines: &order.lines,
            amounts: &order.amounts,
            currency: &order.currency,
            taxes: &order.taxes,
            prices_include_tax: order.prices_include_tax,
            includes_shipping: true,
            tax_is_estimate: false,
        }
    }
}

impl<'a> From<&'a QuoteView> for Bill<'a> {
    fn from(quote: &'a QuoteView) -> Self {
        Self {
            lines: &quote.lines,
            amounts: &quote.amounts,
            currency: &quote.currency,
            taxes: &quote.taxes,
            prices_include_tax: quote.prices_include_tax,
            includes_shipping: quote.includes_shipping,
            tax_is_estimate: quote.tax_is_estimate,
        }
    }
}

pub fn goods(v: &Visit, bill: &Bill<'_>) -> Markup {
    html! {
        ul.lines {
            @for line in bill.lines {
                li {
                    (tile(line.sku.as_str()))
                    div.grow {
                        strong { (line.name) }
                        p.muted {
                            (money(line.unit_price, bill.currency)) " × " (line.quantity)
                            @if line.refunded_quantity > 0 { " · " (v.t("refunded: ", "已退：")) (line.refunded_quantity) }
                        }
                    }
                    span.amount { (money(before_discounts(bill, line), bill.currency)) }
                }
            }
        }
        (sums(v, bill))
    }
}

fn before_discounts(bill: &Bill<'_>, line: &LineView) -> Money {
    let added_tax = if bill.prices_include_tax { Money::ZERO } else { line.tax };
    line.payable.minus(added_tax).and_then(|due| due.plus(line.discount)).unwrap_or_default()
}

fn sums(v: &Visit, bill: &Bill<'_>) -> Markup {
    let Bill { amounts, currency, .. } = bill;
    let discounts = [
        (v.t("Offers", "促销优惠"), amounts.promotion_discount),
        (v.t("Coupon", "优惠券"), amounts.coupon_discount),
        (v.t("Points", "积分抵扣"), amounts.points_discount),
    ];
    let unknown = v.t("depends on the address", "取决于收货地址");
    let (fee, total) = match bill.includes_shipping {
        true => (money(amounts.shipping, currency), v.t("Total", "合计")),
        false => (unknown.into(), v.t("Total before shipping", "合计（不含运费）")),
    };
    let taxes = html! {
        @for tax in bill.taxes {
            div {
                dt { @if bill.prices_include_tax { (v.t("Includes ", "其中含 ")) } (tax.name) " " (tax.percent) "%" }
                dd { (money(tax.amount, currency)) }
            }
        }
    };
    html! {
        dl.sums {
            div { dt { (v.t("Subtotal", "商品金额")) } dd { (money(amounts.subtotal, currency)) } }
            @for (label, amount) in discounts.into_iter().filter(|discount| !discount.1.is_zero()) {
                div { dt { (label) } dd { "−" (money(amount, currency)) } }
            }
            div { dt { (v.t("Shipping", "运费")) } dd { (fee) } }
            @if !bill.prices_include_tax {
                (taxes)
                @if bill.tax_is_estimate { div { dt { (v.t("Tax", "税费")) } dd { (unknown) } } }
            }
            div.total { dt { (total) } dd { (money(amounts.payable, currency)) } }
            @if bill.prices_include_tax { (taxes) }
            @if !amounts.refunded.is_zero() {
                div { dt { (v.t("Refunded", "已退款")) } dd { (money(amounts.refunded, currency)) } }
            }
        }
    }
}

//! The parts of an order that buyers and staff both see.

use order_types::Currency;
use orderly_api::orders::{AmountsView, HistoryEntry, LineView, OrderView};
use orderly_api::returns::ReturnView;

use super::tile::tile;
use super::words;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shipping {
    Included,
    /// The amounts leave it out.
    DependsOnAddress,
}

pub fn goods(v: &Visit, lines: &[LineView], amounts: &AmountsView, currency: &Currency, shipping: Shipping) -> Markup {
    let discounts = [
        (v.t("Offers", "促销优惠"), amounts.promotion_discount),
        (v.t("Coupon", "优惠券"), amounts.coupon_discount),
        (v.t("Points", "积分抵扣"), amounts.points_discount),
    ];
    let (fee, total) = match shipping {
        Shipping::Included => (money(amounts.shipping, currency), v.t("Total", "合计")),
        Shipping::DependsOnAddress => {
            (v.t("depends on the address", "取决于收货地址").into(), v.t("Total before shipping", "合计（不含运费）"))
        }
    };
    html! {
        ul.lines {
            @for line in lines {
                li {
                    (tile(line.sku.as_str()))
                    div.grow {
                        strong { (line.name) }
                        p.muted {
                            (money(line.unit_price, currency)) " × " (line.quantity)
                            @if line.refunded_quantity > 0 { " · " (v.t("refunded: ", "已退：")) (line.refunded_quantity) }
                        }
                    }
                    span.amount { (money(line.unit_price.times(line.quantity).unwrap_or_default(), currency)) }
                }
            }
        }
        dl.sums {
            div { dt { (v.t("Subtotal", "商品金额")) } dd { (money(amounts.subtotal, currency)) } }
            @for (label, amount) in discounts.into_iter().filter(|discount| !discount.1.is_zero()) {
                div { dt { (label) } dd { "−" (money(amount, currency)) } }
            }
            div { dt { (v.t("Shipping", "运费")) } dd { (fee) } }
            div.total { dt { (total) } dd { (money(amounts.payable, currency)) } }
            @if !amounts.refunded.is_zero() {
                div { dt { (v.t("Refunded", "已退款")) } dd { (money(amounts.refunded, currency)) } }
            }
        }
    }
}

pub fn delivery(v: &Visit, order: &OrderView) -> Markup {
    html! {
        @if let Some(to) = &order.address {
            address {
                strong { (to.name.as_str()) } " · " (to.phone.as_str()) br;
                (to.line1.as_str()) " " (to.line2.as_deref().unwrap_or_default()) br;
                (to.city.as_str()) " "
                @for part in to.region.iter().chain(&to.postal_code) { (part.as_str()) " " }
                (to.country.as_str())
            }
        } @else if let Some(location) = &order.pickup_at {
            p { (v.t("To be collected at ", "自提点：")) (location) }
        } @else if order.shipping_method.is_none() {
            p.muted { (v.t("Nothing needs to be shipped.", "无需配送。")) }
        } @else {
            p.muted { (v.t("The address has been erased.", "地址已删除。")) }
        }
        @if let Some(note) = &order.note { p.quote { (note) } }
        @for parcel in &order.shipments {
            @if let Some((carrier, number)) = parcel.carrier.as_ref().zip(parcel.tracking_number.as_ref()) {
                p.parcel { (carrier) " " span.id { (number) } }
            }
        }
    }
}

pub fn timeline(v: &Visit, history: &[HistoryEntry]) -> Markup {
    html! {
        ol.timeline {
            @for entry in history {
                li {
                    strong { (words::event(v, &entry.event)) }
                    p.muted { (v.time(entry.at)) " · " (words::actor(v, &entry.actor)) }
                }
            }
        }
    }
}

pub fn return_details(v: &Visit, request: &ReturnView) -> Markup {
    html! {
        @for line in &request.lines { p { (line.sku.as_str()) " × " (line.quantity.get()) } }
        @if let Some(reason) = &request.reason { p.quote { (reason) } }
        @if let Some(message) = &request.message { p { (message) } }
        @if let Some(to) = &request.return_address { p { (v.t("Send to: ", "退货地址：")) (to) } }
        @if let Some(parcel) = &request.shipment {
            p.muted { (v.t("Sent back by ", "退回物流：")) (parcel.carrier.as_str()) " " (parcel.tracking_number.as_str()) }
        }
    }
}

/// The script counts down from what is left by our clock, as the visitor's may be wrong.
pub fn countdown(v: &Visit, order: &OrderView) -> Markup {
    let left = order.pay_by.since(Timestamp::now()).as_secs();
    html! {
        p.muted {
            (v.t("Time left to pay: ", "剩余支付时间："))
            strong.countdown role="timer" data-seconds=(left) { (format!("{}:{:02}", left / 60, left % 60)) }
        }
    }
}

//! The parts of an order that buyers and staff both see.

use orderly_api::orders::{HistoryEntry, OrderView};
use orderly_api::returns::ReturnView;

use super::words;
use crate::prelude::*;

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

//! A member's orders.

use order_fsm::order::OrderStatus;

use crate::prelude::*;
use crate::ui::tile::tile;

pub async fn show(v: Visit) -> Page {
    let list: List<Order> = v.page_of(&["orders"]).query("status", v.query.filled("status")).read().await?;
    let title = v.t("Your orders", "我的订单");
    let body = html! {
        h1 { (title) }
        (status_tabs::<OrderStatus>(&v))
        @if list.items.is_empty() { div.card { (empty(v.t("There are no orders here yet.", "暂无订单。"))) } }
        @for order in &list.items {
            a.card.entry href=(href("/orders", &order.sn)) {
                @if let Some(line) = order.lines.first() { (tile(&line.sku)) }
                div.grow {
                    strong {
                        (order.lines.iter().map(|line| line.name.as_str()).collect::<Vec<_>>().join(v.t(", ", "、")))
                    }
                    p.muted { (v.time(order.created_at)) }
                }
                div.end { (order.status.badge(&v)) span.amount { (money(order.amounts.payable, &order.currency)) } }
            }
        }
        (pager(&v, &list))
    };
    Ok(v.store_page(title, body))
}

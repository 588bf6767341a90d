//! Webhooks and their deliveries.

use order_fsm::delivery::DeliveryStatus;
use reqwest::Method;

use crate::cookies::Cookie;
use crate::prelude::*;
use crate::visit::see;

const LIST: &str = "/admin/webhooks";

#[derive(Deserialize)]
struct Webhook {
    id: String,
    url: String,
    events: Vec<String>,
    created_at: Timestamp,
    version: i64,
}

#[derive(Deserialize)]
struct NewSecret {
    id: String,
    secret: String,
}

#[derive(Deserialize)]
struct Delivery {
    id: String,
    event_type: String,
    order_sn: String,
    status: DeliveryStatus,
    attempts: i64,
    last_outcome: Option<String>,
    created_at: Timestamp,
}

pub async fn list(v: Visit) -> Page {
    let hooks: Vec<Webhook> = v.get(&["admin", "webhooks"]).items().await?;
    let headings = [v.t("Endpoint", "地址"), v.t("Event types", "事件类型数"), v.t("Added", "添加时间")];
    let rows = hooks.iter().map(|hook| {
        [html! { a href=(href(LIST, &hook.id)) { (hook.url) } }, text(hook.events.len()), v.time(hook.created_at)]
    });
    let fields = html! {
        (v.field(v.t("URL", "地址"), "url").kind("url"))
        (v.field(v.t("Events, such as order.* (blank for all)", "事件，如 order.*（留空为全部）"), "events").optional())
    };
    let body = html! {
        div.card { (v.folded_form("create", v.t("Add a webhook", "添加推送地址"), fields)) }
        div.card { (table(headings, rows, v.t("No other system is told of events yet.", "尚未配置事件推送。"))) }
    };
    Ok(v.console_page(v.t("Webhooks", "事件推送"), body))
}

async fn find(v: &Visit, id: &str) -> Result<Webhook> {
    let hooks: Vec<Webhook> = v.get(&["admin", "webhooks"]).items().await?;
    Ok(hooks.into_iter().find(|hook| hook.id == id).ok_or(Code::NotFound)?)
}

pub async fn show(v: Visit, Path(id): Path<String>) -> Page {
    let hook = find(&v, &id).await?;
    let call = v.page_of(&["admin", "webhooks", &id, "deliveries"]).query("status", v.query.filled("status"));
    let log: List<Delivery> = call.read().await?;
    let secret = Cookie::Secret.read(&v).and_then(|value| value.strip_prefix(id.as_str()));
    let headings = [
        v.t("Event", "事件"),
        v.t("Order", "订单"),
        v.t("Status", "状态"),
        v.t("Attempts", "尝试次数"),
        v.t("Actions", "操作"),
    ];
    let rows = log.items.iter().map(|delivery| {
        let is_over = delivery.status != DeliveryStatus::Pending;
        [
            html! { (delivery.event_type) p.muted { (v.time(delivery.created_at)) } },
            id_link("/admin/orders", &delivery.order_sn),
            html! {
                (delivery.status.badge(&v)) @if let Some(outcome) = &delivery.last_outcome { p.muted { (outcome) } }
            },
            text(delivery.attempts),
            html! { @if is_over { (row_button("redeliver", &delivery.id, v.t("Send again", "重新投递"))) } },
        ]
    });
    let body = html! {
        @if let Some(secret) = secret {
            div.notice.info {
                strong { (v.t("Copy this signing secret now. It is shown only once.", "请立即复制签名密钥，它只显示一次。")) }
                p.id { (secret) }
            }
        }
        (card(&hook.url, html! {
            p.muted { (hook.events.join(", ")) }
            (v.folded_form("rotate", v.t("Make a new secret", "更换密钥"), html! {
                (v.seen("seen", hook.version))
                p { (v.t("The old one also signs for 24 hours.", "旧密钥在 24 小时内仍会用于签名。")) }
            }))
            (v.folded_form("delete", v.t("Delete webhook", "删除推送地址"), html! {
                p { (v.t("Nothing more is sent to it.", "将不再向该地址推送。")) }
            }))
        }))
        (status_tabs::<DeliveryStatus>(&v))
        div.card { (table(headings, rows, v.t("There are no deliveries here.", "暂无投递记录。"))) (pager(&v, &log)) }
    };
    Ok(Cookie::Secret.set(&v, "", v.console_page(v.t("Webhook", "推送详情"), body)))
}

/// The secret is shown after a redirect, so that a reload does not make another.
fn reveal(v: &Visit, NewSecret { id, secret }: NewSecret) -> axum::response::Response {
    Cookie::Secret.set(v, &format!("{id}{secret}"), see(&href(LIST, &id)))
}

pub async fn create(v: Visit) -> Page {
    let request = json!({ "url": v.form.text("url"), "events": v.form.list("events") });
    let outcome = v.post_once(&["admin", "webhooks"]).json(request).read().await;
    match outcome {
        Ok(secret) => Ok(reveal(&v, secret)),
        Err(failure) => list(v.refused(failure)).await,
    }
}

/// Only two secrets sign, so a repeat would drop the one that the receiver still uses.
async fn rotate(v: &Visit, id: &str) -> Page {
    let precondition = json!({ "expected_version": v.form.required::<i64>("seen")? });
    let why = v.t(
        "A new secret was made after you opened this page. Making another stops the one before it at once.",
        "密钥在您打开本页后已更换。再次更换将使更早的密钥立即失效。",
    );
    let answer = v.post(&["admin", "webhooks", id, "rotate-secret"]).json(precondition).read().await;
    let secret = answer.map_err(|failure| failure.if_stale(why))?;
    Ok(reveal(v, secret))
}

pub async fn act(v: Visit, Path(id): Path<String>) -> Page {
    let outcome = match v.action() {
        "rotate" => rotate(&v, &id).await,
        "delete" => v.call(Method::DELETE, &["admin", "webhooks", &id]).run().await.map(|()| see(LIST)),
        _ => v.post(&["admin", "deliveries", v.form.text("id"), "redeliver"]).run().await.map(|()| v.done()),
    };
    match outcome {
        Err(failure) => show(v.refused(failure), Path(id)).await,
        done => done,
    }
}

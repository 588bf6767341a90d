//! Webhooks and their deliveries.

use order_fsm::delivery::DeliveryStatus;
use order_types::{DeliveryId, Paging, WebhookId};
use orderly_api::orders::Precondition;
use orderly_api::webhooks::{DeliveryStatusFilter, Webhook, WebhookRequest, WebhookSecret};

use crate::cookies::Cookie;
use crate::fields::parse_id;
use crate::prelude::*;
use crate::visit::see;

const LIST: &str = "/admin/webhooks";

pub async fn list(v: Visit) -> Page {
    let hooks = gateway::read(v.api().list_webhooks(&gateway::newest_hundred())).await?.items;
    let headings = [v.t("Endpoint", "地址"), v.t("Event types", "事件类型数"), v.t("Added", "添加时间")];
    let rows = hooks.iter().map(|hook| {
        [
            html! { a href=(href(LIST, hook.id.as_str())) { (hook.url) } },
            text(hook.events.len()),
            v.time(hook.created_at),
        ]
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
    let hooks = gateway::read(v.api().list_webhooks(&gateway::newest_hundred())).await?.items;
    Ok(hooks.into_iter().find(|hook| hook.id.as_str() == id).ok_or(Code::NotFound)?)
}

pub async fn show(v: Visit, Path(id): Path<String>) -> Page {
    let hook = find(&v, &id).await?;
    let Paging { limit, cursor } = v.paging()?;
    let filter = DeliveryStatusFilter { status: v.query.status()?, limit, cursor };
    let log = gateway::read(v.api().list_deliveries(&hook.id, &filter)).await?;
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
            id_link("/admin/orders", delivery.order_sn.as_str()),
            html! {
                (delivery.status.badge(&v)) @if let Some(outcome) = &delivery.last_outcome { p.muted { (outcome) } }
            },
            text(delivery.attempts),
            html! { @if is_over { (row_button("redeliver", delivery.id.as_str(), v.t("Send again", "重新投递"))) } },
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
fn reveal(v: &Visit, WebhookSecret { id, secret }: WebhookSecret) -> axum::response::Response {
    Cookie::Secret.set(v, &format!("{id}{secret}"), see(&href(LIST, id.as_str())))
}

pub async fn create(v: Visit) -> Page {
    let outcome = add(&v).await;
    match outcome {
        Ok(secret) => Ok(reveal(&v, secret)),
        Err(failure) => list(v.refused(failure)).await,
    }
}

async fn add(v: &Visit) -> Result<WebhookSecret> {
    let events = v.form.list("events").map(|names| names.into_iter().map(str::to_owned).collect());
    let request = WebhookRequest { url: v.form.required_text("url")?, events };
    let key = v.form.optional_key()?;
    gateway::read(v.api().create_webhook(key.as_ref(), &request)).await
}

/// Only two secrets sign, so a repeat would drop the one that the receiver still uses.
async fn rotate(v: &Visit, id: &WebhookId) -> Page {
    let precondition = Precondition { expected_version: Some(v.form.required("seen")?) };
    let why = v.t(
        "A new secret was made after you opened this page. Making another stops the one before it at once.",
        "密钥在您打开本页后已更换。再次更换将使更早的密钥立即失效。",
    );
    let answer = gateway::read(v.api().rotate_webhook_secret(id, &precondition)).await;
    let secret = answer.map_err(|failure| failure.if_stale(why))?;
    Ok(reveal(v, secret))
}

async fn delete(v: &Visit, id: &WebhookId) -> Page {
    gateway::run(v.api().delete_webhook(id)).await?;
    Ok(see(LIST))
}

async fn redeliver(v: &Visit) -> Page {
    let id: DeliveryId = v.form.row_id()?;
    gateway::run(v.api().redeliver(&id)).await?;
    Ok(v.done())
}

pub async fn act(v: Visit, Path(id): Path<String>) -> Page {
    let id: WebhookId = parse_id(&id)?;
    let outcome = match v.action() {
        "rotate" => rotate(&v, &id).await,
        "delete" => delete(&v, &id).await,
        _ => redeliver(&v).await,
    };
    match outcome {
        Err(failure) => show(v.refused(failure), Path(id.to_string())).await,
        done => done,
    }
}

//! Paying: the choice of channel, and the page for each kind of checkout.

use maud::PreEscaped;
use order_fsm::order::OrderEvent;
use order_fsm::payment::PaymentStatus;
use order_types::{CheckoutKind, OrderSn, Text};
use orderly_api::orders::OrderView;
use orderly_api::payments::{ChannelFilter, PaymentRequest, PaymentView};
use qrcode::QrCode;
use qrcode::render::svg;

use super::sandbox;
use crate::app::web_url;
use crate::fields::{invalid, parse_id};
use crate::prelude::*;
use crate::ui::order::countdown;
use crate::ui::words;
use crate::visit::see;
use crate::{assets, guard};

/// With the payment service down, the rest of the order's page still shows.
pub async fn choices(v: &Visit, order: &OrderView) -> Markup {
    let filter = ChannelFilter { currency: Some(order.currency.clone()), amount: Some(order.amounts.payable) };
    let channels = match gateway::read(v.api().list_channels(&filter)).await {
        Ok(list) => list.items,
        Err(failure) => return failure.alert(v),
    };
    let mut ways = Vec::new();
    for channel in channels.iter().filter(|channel| channel.name != "sandbox" || v.app.sandbox.is_some()) {
        if channel.scenes.is_empty() {
            ways.push((channel.name.as_str(), ""));
        }
        // `jsapi` works only inside WeChat, with an openid that we do not have.
        let scenes = channel.scenes.iter().filter(|scene| *scene != "jsapi");
        ways.extend(scenes.map(|scene| (channel.name.as_str(), scene.as_str())));
    }
    html! {
        @if ways.is_empty() { p { (v.t("The shop takes no payments just now.", "暂无可用的支付方式。")) } }
        div.actions {
            @for (channel, scene) in ways {
                form method="post" data-do="pay" {
                    (hidden("do", "pay")) (hidden("channel", channel)) (hidden("scene", scene)) (v.key())
                    button.primary {
                        (v.t("Pay · ", "付款 · ")) (words::channel(v, channel))
                        @if scene == "qr" { (v.t(" QR code", "扫码")) }
                    }
                }
            }
        }
    }
}

pub async fn start(v: &Visit, sn: &OrderSn) -> Page {
    let request = PaymentRequest {
        channel: v.form.required_text("channel")?,
        scene: v.form.optional_text("scene")?,
        return_url: Some(Text::try_from(return_url(v, sn)).map_err(|why| invalid("return_url", why))?),
        openid: None,
    };
    let key = v.form.key()?;
    let payment = gateway::read(v.api().start_payment(sn, &key, &request)).await?;
    // Only this answer holds Stripe's client secret. A reload sends the same key, and gets the same payment.
    if payment.channel == "stripe" {
        return page(v, sn, payment).await;
    }
    let payments = href("/orders", sn.as_str()) + "/payments";
    Ok(see(&href(&payments, payment.id.as_str())))
}

fn return_url(v: &Visit, sn: &OrderSn) -> String {
    format!("{}{}", v.origin(), href("/orders", sn.as_str()))
}

/// The gateway lists payments to their order's owner only.
pub async fn find(v: &Visit, sn: &OrderSn, id: &str) -> Result<PaymentView> {
    let payments = gateway::read(v.api().list_payments(sn, &gateway::newest_hundred())).await?.items;
    Ok(payments.into_iter().find(|payment| payment.id.as_str() == id).ok_or(Code::NotFound)?)
}

pub async fn show(v: Visit, Path((sn, id)): Path<(String, String)>) -> Page {
    let sn: OrderSn = parse_id(&sn)?;
    let payment = find(&v, &sn, &id).await?;
    page(&v, &sn, payment).await
}

async fn page(v: &Visit, sn: &OrderSn, payment: PaymentView) -> Page {
    let order = gateway::read(v.api().get_order(sn)).await?;
    let back = href("/orders", sn.as_str());
    if !order.allows(OrderEvent::Pay) {
        return Ok(see(&back));
    }
    let field = |name: &str| {
        payment.checkout.as_ref().and_then(|checkout| checkout.fields.get(name)).map_or("", String::as_str)
    };
    let is_open = payment.status == PaymentStatus::Pending;
    let is_stripe = is_open && !field("client_secret").is_empty() && !field("publishable_key").is_empty();
    let kind = payment.checkout.as_ref().map(|checkout| checkout.kind);
    let checkout = match kind {
        _ if !is_open => html! {
            div.notice.bad role="alert" { (v.t("This payment did not go through. You can try again.", "支付未成功，请重试。")) }
        },
        Some(CheckoutKind::Redirect) if web_url(field("url")).is_ok() => html! {
            a.button.primary href=(field("url")) data-follow { (v.t("Continue to payment", "前往支付")) }
        },
        Some(CheckoutKind::Qr) => qr_code(v, field("code_url"))?,
        _ if is_stripe => html! {
            form.stack id="stripe" data-key=(field("publishable_key")) data-secret=(field("client_secret"))
                data-return=(return_url(v, sn)) {
                div id="stripe-element" aria-busy="true" {}
                p.notice.bad id="stripe-error" role="alert" hidden { (v.t("Stripe's form did not load.", "支付表单加载失败。")) }
                button.primary { (v.t("Pay now", "立即支付")) }
            }
            script defer src="https://js.stripe.com/v3/" {}
            script defer src=(assets::url("stripe.js")) {}
        },
        _ if payment.channel == "sandbox" && v.app.sandbox.is_some() => sandbox::cashier(v),
        _ => {
            empty(v.t("This payment cannot be finished here. Please start another.", "无法在此完成支付，请重新发起。"))
        }
    };
    let title = words::channel(v, &payment.channel);
    let body = html! {
        div.card.solo.centre id="live" data-events=(format!("{back}/events")) data-version=(order.version)
            data-leave=(back) {
            h1 { (title) }
            p.figure { (money(payment.amount, &payment.currency)) }
            (countdown(v, &order))
            (checkout)
            a href=(back) { (v.t("Back to the order", "返回订单")) }
        }
    };
    let response = v.store_page(title, body);
    Ok(if is_stripe { guard::admit_stripe(response) } else { response })
}

fn qr_code(v: &Visit, content: &str) -> Result<Markup> {
    let image = QrCode::new(content).map_err(|_| Code::Internal)?.render::<svg::Color<'_>>().build();
    // The image holds squares only, and none of the content's text. HTML has no use for its XML declaration.
    let image = &image[image.find("<svg").unwrap_or(0)..];
    Ok(html! {
        div.qr role="img" aria-label=(v.t("QR code", "二维码")) { (PreEscaped(image)) }
        p { (v.t("Scan it with your phone. This page moves on once you have paid.", "请用手机扫码，支付后页面将自动跳转。")) }
    })
}

//! Signing in and out, and the choice of language.

use axum::response::Response;

use crate::cookies::{Cookie, VALUE_BYTES_MAX};
use crate::guard::local;
use crate::prelude::*;
use crate::visit::see;

pub async fn show(v: Visit) -> Response {
    let title = v.t("Sign in", "登录");
    let next = local(v.query.text("next"));
    let site = v.app.settings.sign_in_url.clone().map(|mut url| {
        url.query_pairs_mut().append_pair("next", next);
        url
    });
    let identities = v.app.demo_identities();
    let body = html! {
        div.card.solo {
            h1 { (title) }
            p.muted { (v.t("Sign in on the shop's own site, and it will bring you back here.", "请在商店网站登录，随后将自动返回。")) }
            @if let Some(site) = &site {
                a.button.primary href=(site.as_str()) { (v.t("Continue to sign in", "前往登录")) }
            }
            @if !identities.is_empty() {
                h2 { (v.t("Or try a demo identity", "或使用演示身份")) }
                form.choices method="post" action="/sign-in" {
                    (hidden("next", next))
                    @for (name, _) in &identities { button name="identity" value=(name) { (name) } }
                }
            }
        }
    };
    v.store_page(title, body)
}

pub async fn hand_over(v: Visit) -> Page {
    let token = v.form.text("token").to_owned();
    begin(v, token).await
}

pub async fn demo(v: Visit) -> Page {
    let identity = v.app.demo_identities().into_iter().find(|identity| identity.0 == v.form.text("identity"));
    let token = identity.ok_or(Code::NotFound)?.1.to_owned();
    begin(v, token).await
}

async fn begin(mut v: Visit, token: String) -> Page {
    let fits_cookie = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if !fits_cookie || !(1..=VALUE_BYTES_MAX).contains(&token.len()) {
        return Err(Code::Unauthenticated.into());
    }
    v.token = Some(token.clone());
    let me = gateway::read(v.api().describe_me()).await?;
    let next = match local(v.form.text("next")) {
        "/" if !me.roles.is_empty() => "/admin",
        next => next,
    };
    Ok(Cookie::Session.set(&v, &token, see(next)))
}

pub async fn sign_out(v: Visit) -> Response {
    Cookie::Session.set(&v, "", see("/"))
}

pub async fn switch_language(v: Visit) -> Response {
    let tag = if v.form.text("language") == "zh" { "zh" } else { "en" };
    Cookie::Language.set(&v, tag, see(v.form.text("next")))
}

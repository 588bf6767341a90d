//! The frame around every page.

use axum::response::{Html, IntoResponse, Response};
use maud::DOCTYPE;

use crate::prelude::*;
use crate::store::cart::Cart;
use crate::{assets, console};

impl Visit {
    pub fn store_page(&self, title: &str, body: Markup) -> Response {
        let units = Cart::of(self).units();
        let links = html! {
            (self.nav_link("/", html! { (self.t("Shop", "商品")) }))
            (self.nav_link("/orders", html! { (self.t("Orders", "订单")) }))
            (self.nav_link("/cart", html! { (self.t("Cart", "购物车")) @if units > 0 { span.count { (units) } } }))
            @if self.is_staff() { a href="/admin" { (self.t("Console", "控制台")) } }
        };
        self.frame("store", title, links, body)
    }

    pub fn console_page(&self, title: &str, body: Markup) -> Response {
        let links = html! {
            @for (path, name) in console::sections(self) { (self.nav_link(path, text(name))) }
            a href="/" { (self.t("Storefront", "店面")) " ↗" }
        };
        self.frame("console", title, links, html! { h1 { (title) } (body) })
    }

    fn nav_link(&self, path: &str, label: Markup) -> Markup {
        let is_within = path != "/admin" && self.path().starts_with(&format!("{path}/"));
        html! { a href=(path) aria-current=[(self.path() == path || is_within).then_some("page")] { (label) } }
    }

    fn account(&self) -> Markup {
        html! {
            div.account {
                form method="post" action="/language" {
                    (hidden("next", &self.here))
                    button.quiet name="language" value=(self.t("zh", "en")) lang=(self.t("zh-Hans", "en")) {
                        (self.t("中文", "English"))
                    }
                }
                @if let Some(me) = &self.me {
                    span.who { (me.member_id) }
                    form method="post" action="/sign-out" { button.quiet { (self.t("Sign out", "退出")) } }
                } @else {
                    a.button href="/sign-in" { (self.t("Sign in", "登录")) }
                }
            }
        }
    }

    fn frame(&self, side: &str, title: &str, links: Markup, body: Markup) -> Response {
        let name = &self.app.settings.shop_name;
        let page = html! {
            (DOCTYPE)
            html lang=(self.t("en", "zh-Hans")) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · " (name) }
                    link rel="icon" href=(assets::url("icon.svg"));
                    link rel="stylesheet" href=(assets::url("site.css"));
                    script defer src=(assets::url("site.js")) {}
                }
                body class=(side) {
                    a.skip href="#main" { (self.t("Skip to content", "跳到正文")) }
                    header.top {
                        a.brand href="/" { img src=(assets::url("icon.svg")) alt="" width="26" height="26"; (name) }
                        nav aria-label=(self.t("Main", "主导航")) { (links) }
                        (self.account())
                    }
                    main id="main" {
                        @if let Some(alert) = &self.alert {
                            (alert)
                        } @else if self.query.filled("done").is_some() {
                            div.notice.good role="status" data-passing { (self.t("Done.", "操作成功。")) }
                        }
                        div.notice.warn id="offline" role="status" hidden {
                            (self.t("The connection was lost, so this page may be out of date.", "连接中断，页面内容可能不是最新的。"))
                        }
                        (body)
                    }
                }
            }
        };
        (self.status, Html(page.into_string())).into_response()
    }
}

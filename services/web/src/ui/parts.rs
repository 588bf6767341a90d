//! Small pieces of markup.

use std::fmt::Display;

use order_types::Cursor;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::prelude::*;

pub fn text(value: impl Display) -> Markup {
    html! { (value.to_string()) }
}

pub fn text_or_dash(value: Option<impl Display>) -> Markup {
    value.map_or_else(|| text("—"), text)
}

pub fn hidden(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value.to_string()); }
}

/// The address of one thing in a list.
pub fn href(list: &str, id: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    format!("{list}/{}", utf8_percent_encode(id, RESERVED))
}

pub fn id_link(list: &str, id: &str) -> Markup {
    html! { a.id href=(href(list, id)) { (id) } }
}

pub fn card(title: &str, body: Markup) -> Markup {
    html! { section.card { h2 { (title) } (body) } }
}

pub fn figure(label: &str, value: impl Display) -> Markup {
    html! { div.card.stat { span.muted { (label) } strong.figure { (value.to_string()) } } }
}

pub fn empty(message: &str) -> Markup {
    html! { p.empty { (message) } }
}

/// A button that acts on one row.
pub fn row_button(action: &str, id: &str, label: &str) -> Markup {
    html! { form method="post" data-do=(action) { (hidden("do", action)) (hidden("id", id)) button { (label) } } }
}

/// On a phone each row becomes a block, whose cells carry their headings.
pub fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [Markup; N]>, if_empty: &str) -> Markup {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return empty(if_empty);
    }
    html! {
        div.table {
            table {
                thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                tbody {
                    @for row in &rows {
                        tr {
                            @for (heading, cell) in headings.iter().zip(row) {
                                td data-label=(heading) { div { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Links between pages of a list, which keep its filters.
pub fn pager<T>(v: &Visit, list: &List<T>) -> Markup {
    let link = |cursor: Option<&Cursor>| {
        let mut query = v.query.clone();
        query.0.retain(|pair| pair.0 != "cursor" && pair.0 != "done");
        query.0.extend(cursor.map(|cursor| ("cursor".to_owned(), String::from(cursor.clone()))));
        format!("{}?{}", v.path(), query.encode())
    };
    html! {
        div.actions.pager {
            @if v.query.filled("cursor").is_some() { a.button href=(link(None)) { "← " (v.t("First page", "第一页")) } }
            @if list.next_cursor.is_some() {
                a.button href=(link(list.next_cursor.as_ref())) { (v.t("Next page", "下一页")) " →" }
            }
        }
    }
}

pub fn status_tabs<S: Status + Named>(v: &Visit) -> Markup {
    let current = |name: &str| (v.query.text("status") == name).then_some("true");
    html! {
        nav.tabs aria-label=(v.t("Status", "状态")) {
            a href=(v.path()) aria-current=[current("")] { (v.t("All", "全部")) }
            @for status in S::ALL {
                a href=(format!("{}?status={}", v.path(), status.name())) aria-current=[current(status.name())] {
                    (status.label(v))
                }
            }
        }
    }
}

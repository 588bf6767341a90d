//! Charts, as inline SVG that stretches to its card. Labels are HTML, so they stay legible on a phone.

use maud::{Markup, html};

pub struct Bar {
    pub label: String,
    pub value: i64,
    /// The value as people read it.
    pub text: String,
}

/// From 0 to 100. Anything above zero stays visible.
fn percent(value: i64, most: i64) -> i128 {
    (i128::from(value) * 100 / i128::from(most.max(1))).max(i128::from(value > 0))
}

pub fn columns(title: &str, bars: &[Bar]) -> Markup {
    let (Some(first), Some(last), Some(top)) = (bars.first(), bars.last(), bars.iter().max_by_key(|bar| bar.value))
    else {
        return html! {};
    };
    html! {
        div.chart {
            p.muted { (top.text) }
            svg viewBox=(format!("0 0 {} 100", bars.len() * 10)) preserveAspectRatio="none"
                role="img" aria-label=(title) {
                @for (index, bar) in bars.iter().enumerate() {
                    @let height = percent(bar.value, top.value);
                    g {
                        title { (bar.label) ": " (bar.text) }
                        rect.track x=(index * 10 + 1) y="0" width="8" height="100" {}
                        rect.bar x=(index * 10 + 1) y=(100 - height) width="8" height=(height) {}
                    }
                }
            }
            p.spread.muted { span { (first.label) } span { (last.label) } }
        }
    }
}

pub fn share(value: i64, total: i64) -> Markup {
    html! {
        svg.share viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true" {
            rect.track width="100" height="1" {}
            rect.bar width=(percent(value, total)) height="1" {}
        }
    }
}

//! Checking the books: against a provider's statement, and against themselves. Both run only when asked.

use order_types::Day;
use orderly_api::payments::{ChannelFilter, DifferenceKind, Reconcile, Reconciliation};

use crate::prelude::*;
use crate::ui::words;

pub async fn show_reconciliation(v: Visit) -> Page {
    reconciliation_page(v, html! {}).await
}

pub async fn reconcile(v: Visit) -> Page {
    let outcome = compare(&v).await;
    match outcome {
        Ok(report) => {
            let report = differences(&v, &report);
            reconciliation_page(v, report).await
        }
        Err(failure) => show_reconciliation(v.refused(failure)).await,
    }
}

async fn compare(v: &Visit) -> Result<Reconciliation> {
    let request = Reconcile { channel: v.form.required_text("channel")?, date: v.form.required("date")? };
    gateway::read(v.api().reconcile(&request).timeout(gateway::LONG_TIMEOUT)).await
}

async fn reconciliation_page(v: Visit, report: Markup) -> Page {
    v.require("POST /v1/admin/reconciliations")?;
    let channels = gateway::read(v.api().list_channels(&ChannelFilter::default())).await?;
    let yesterday = Day(Timestamp::now().utc().with_timezone(&v.zone()).date_naive()).plus(-1);
    let fields = html! {
        p.muted {
            (v.t(
                "Compares one of a provider's days with our records, and records any payment that we missed.",
                "将支付渠道某日的账单与本店记录比对，并补记遗漏的收款。",
            ))
        }
        div.fields {
            label.field {
                span { (v.t("Channel", "渠道")) }
                select name="channel" required {
                    @for channel in &channels.items {
                        option value=(channel.name) selected[channel.name == v.form.text("channel")] {
                            (words::channel(&v, &channel.name))
                        }
                    }
                }
            }
            (v.field(v.t("Day", "日期"), "date").kind("date").value(Some(yesterday.0)))
        }
    };
    let body = html! { div.card { (v.action_form("reconcile", v.t("Compare", "开始对账"), fields)) } (report) };
    Ok(v.console_page(v.t("Reconciliation", "对账"), body))
}

fn differences(v: &Visit, report: &Reconciliation) -> Markup {
    let headings = [
        v.t("Difference", "差异"),
        v.t("Order", "订单"),
        v.t("Provider's id", "渠道单号"),
        v.t("Ours", "本店记录"),
        v.t("Theirs", "渠道记录"),
    ];
    let rows = report.differences.iter().map(|difference| {
        let kind = match difference.kind {
            DifferenceKind::Recovered => v.t("Missed, and now recorded", "漏单，已补记"),
            DifferenceKind::MissingHere => v.t("Missing here", "本店无记录"),
            DifferenceKind::MissingAtProvider => v.t("Missing at the provider", "渠道无记录"),
            DifferenceKind::AmountDiffers => v.t("Amounts differ", "金额不符"),
            DifferenceKind::StatusDiffers => v.t("Statuses differ", "状态不符"),
            DifferenceKind::PaidTwice => v.t("Refund paid twice", "重复退款"),
            DifferenceKind::Unconfirmed => v.t("Listed, but not confirmed by the provider", "账单有记录，渠道未确认"),
            DifferenceKind::NotOurs => v.t("Not this shop's", "非本店交易"),
        };
        [
            text(kind),
            html! { @if let Some(sn) = &difference.order_sn { (id_link("/admin/orders", sn.as_str())) } },
            text_or_dash(difference.provider_id.as_ref()),
            text_or_dash(difference.ours.as_ref()),
            text_or_dash(difference.theirs.as_ref()),
        ]
    });
    html! {
        @if !report.has_statement {
            p.notice.info { (v.t("This channel has no statement to compare.", "该渠道没有可比对的账单。")) }
        }
        div.stats {
            (figure(v.t("Matched", "一致"), report.matched)) (figure(v.t("Differences", "差异"), report.differences.len()))
        }
        div.card { (table(headings, rows, v.t("No differences were found.", "未发现差异。"))) }
    }
}

pub async fn show_audit(v: Visit) -> Page {
    audit_page(&v, html! {})
}

pub async fn audit(v: Visit) -> Page {
    let audit = gateway::read(v.api().run_audit().timeout(gateway::LONG_TIMEOUT)).await?;
    let headings = [v.t("Check", "检查项"), v.t("Subject", "对象"), v.t("Expected", "应为"), v.t("Found", "实为")];
    let rows = audit.violations.iter().map(|it| [&it.kind, &it.subject, &it.expected, &it.found].map(text));
    let report = html! {
        @if audit.ok {
            p.notice.good role="status" { strong { (v.t("The books balance.", "账目一致。")) } }
        } @else {
            p.notice.bad role="alert" { strong { (v.t("The books do not balance.", "账目不一致。")) } }
            div.card { (table(headings, rows, "")) }
        }
        div.stats { @for (what, count) in &audit.checked { (figure(&what.replace('_', " "), count)) } }
    };
    audit_page(&v, report)
}

fn audit_page(v: &Visit, report: Markup) -> Page {
    v.require("GET /v1/admin/audit")?;
    let about = html! {
        p.muted {
            (v.t(
                "Recomputes stock, coupons, points and money from the ledgers. A large shop takes a while.",
                "根据流水重新核算库存、优惠券、积分和款项。订单较多时需要一些时间。",
            ))
        }
    };
    let body = html! { div.card { (v.action_form("audit", v.t("Run the audit", "开始核查"), about)) } (report) };
    Ok(v.console_page(v.t("Audit", "账目核查"), body))
}

//! Returns to review and refunds to see through, in their own lists and on an order's page.

use order_fsm::refund::RefundStatus;
use order_fsm::returns::{ReturnEvent, ReturnStatus};

use crate::prelude::*;
use crate::ui::order::return_details;
use crate::ui::words;

pub async fn show_returns(v: Visit) -> Page {
    let list: List<Return> = v.page_of(&["admin", "returns"]).query("status", v.query.filled("status")).read().await?;
    let body =
        html! { (status_tabs::<ReturnStatus>(&v)) div.card { (returns_table(&v, &list.items)) (pager(&v, &list)) } };
    Ok(v.console_page(v.t("Returns", "退货"), body))
}

pub async fn show_refunds(v: Visit) -> Page {
    let call = v.page_of(&["admin", "refunds"]).query("status", v.query.filled("status"));
    let list: List<Refund> = call.query("needs_review", v.query.filled("needs_review")).read().await?;
    let body =
        html! { (status_tabs::<RefundStatus>(&v)) div.card { (refunds_table(&v, &list.items)) (pager(&v, &list)) } };
    Ok(v.console_page(v.t("Refunds", "退款"), body))
}

pub fn returns_table(v: &Visit, returns: &[Return]) -> Markup {
    let headings = [
        v.t("Order", "订单"),
        v.t("Status", "状态"),
        v.t("Items", "商品"),
        v.t("Worth", "金额"),
        v.t("Actions", "操作"),
    ];
    let rows = returns.iter().map(|request| {
        let offers = |event: ReturnEvent, verb: &str| {
            request.status.allowed_events().any(|allowed| allowed == event)
                && v.may(&format!("POST /v1/admin/returns/{{id}}/{verb}"))
        };
        let actions = html! {
            div.actions {
                @if offers(ReturnEvent::Approve, "approve") {
                    (row_button("approve", &request.id, v.t("Approve", "同意")))
                }
                @if offers(ReturnEvent::Receive, "receive") {
                    (v.action_form("receive", v.t("Receive and refund", "收货并退款"), html! {
                        (hidden("id", &request.id))
                        (v.for_row(&request.id).checkbox("receive", "restock", v.t("Put back on sale", "退回库存"), true))
                    }))
                }
                @if offers(ReturnEvent::Reject, "reject") { (row_button("reject", &request.id, v.t("Reject", "拒绝"))) }
            }
        };
        [
            html! { (id_link("/admin/orders", &request.order_sn)) p.muted { (v.time(request.created_at)) } },
            request.status.badge(v),
            return_details(v, request),
            text(money(request.refund_amount, &request.currency)),
            actions,
        ]
    });
    table(headings, rows, v.t("There are no returns here.", "暂无退货。"))
}

pub fn refunds_table(v: &Visit, refunds: &[Refund]) -> Markup {
    let headings = [
        v.t("Order", "订单"),
        v.t("Status", "状态"),
        v.t("Reason", "原因"),
        v.t("Amount", "金额"),
        v.t("Actions", "操作"),
    ];
    let rows = refunds.iter().map(|refund| {
        let offers = |verb: &str| {
            refund.status == RefundStatus::Failed && v.may(&format!("POST /v1/admin/refunds/{{id}}/{verb}"))
        };
        let actions = html! {
            div.stack {
                @if offers("retry") { (row_button("retry", &refund.id, v.t("Retry", "重试"))) }
                @if refund.needs_review && v.may("POST /v1/admin/refunds/{id}/acknowledge") {
                    (row_button("acknowledge", &refund.id, v.t("Dealt with", "已处理")))
                }
                @if offers("settle") {
                    (v.row_fold("settle", &refund.id, v.t("Paid another way", "已线下退款"), reference_field))
                }
            }
        };
        [
            html! { (id_link("/admin/orders", &refund.order_sn)) p.muted { (v.time(refund.created_at)) } },
            html! { (refund.status.badge(v)) @if let Some(why) = &refund.failure { p.muted { (why) } } },
            text(words::refund_reason(v, &refund.reason)),
            html! {
                (money(refund.amount, &refund.currency))
                @if !refund.overpaid.is_zero() {
                    p.muted { (v.t("Paid again by mistake: ", "重复退出：")) (money(refund.overpaid, &refund.currency)) }
                }
            },
            actions,
        ]
    });
    table(headings, rows, v.t("There are no refunds here.", "暂无退款。"))
}

fn reference_field(v: &Visit) -> Markup {
    html! { (v.field(v.t("Reference", "凭证号"), "reference")) }
}

pub async fn decide(v: &Visit) -> Result<()> {
    let (form, id) = (&v.form, v.form.text("id"));
    let call = match v.action() {
        verb @ ("approve" | "reject") => v.post(&["admin", "returns", id, verb]),
        "receive" => {
            v.post(&["admin", "returns", id, "receive"]).json(json!({ "restock": form.filled("restock").is_some() }))
        }
        verb @ ("retry" | "acknowledge") => v.post(&["admin", "refunds", id, verb]),
        "settle" => v.post(&["admin", "refunds", id, "settle"]).json(json!({ "reference": form.text("reference") })),
        _ => return Err(Code::InvalidRequest.into()),
    };
    let Change { changed } = call.read().await?;
    let late = Failure::saying(Code::VersionConflict, v.t("Someone has already done this.", "已有同事完成了此操作。"));
    if changed { Ok(()) } else { Err(late) }
}

pub async fn act_on_return(v: Visit) -> Page {
    let Err(failure) = decide(&v).await else { return Ok(v.done()) };
    show_returns(v.refused(failure)).await
}

pub async fn act_on_refund(v: Visit) -> Page {
    let Err(failure) = decide(&v).await else { return Ok(v.done()) };
    show_refunds(v.refused(failure)).await
}

//! Coupons.

use crate::prelude::*;
use crate::ui::words::badge;

#[derive(Deserialize)]
struct Coupon {
    code: String,
    amount_off: Option<Money>,
    percent_off: Option<i64>,
    max_discount: Option<Money>,
    min_subtotal: Option<Money>,
    total_limit: Option<i64>,
    per_member_limit: Option<i64>,
    skus: Option<Vec<String>>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    enabled: bool,
    used: i64,
}

pub async fn show(v: Visit) -> Page {
    let list: List<Coupon> = v.page_of(&["admin", "coupons"]).read().await?;
    let headings = [
        v.t("Code", "优惠码"),
        v.t("Discount", "优惠"),
        v.t("Terms", "条件"),
        v.t("Used", "已用"),
        v.t("Status", "状态"),
    ];
    let rows = list.items.iter().map(|coupon| row(&v, coupon));
    let body = html! {
        @if v.may("POST /v1/admin/coupons") {
            div.card { (v.folded_form("create", v.t("Create a coupon", "新建优惠券"), fields(&v))) }
        }
        div.card { (table(headings, rows, v.t("There are no coupons yet.", "暂无优惠券。"))) (pager(&v, &list)) }
    };
    Ok(v.console_page(v.t("Coupons", "优惠券"), body))
}

fn row(v: &Visit, coupon: &Coupon) -> [Markup; 5] {
    let percent = coupon.percent_off.map(|percent| format!("{percent}%"));
    let (verb, label, status) = match coupon.enabled {
        true => ("disable", v.t("Switch off", "停用"), badge("good", v.t("On", "启用中"))),
        false => ("enable", v.t("Switch on", "启用"), badge("plain", v.t("Off", "已停用"))),
    };
    let may_switch = v.may(&format!("POST /v1/admin/coupons/{{code}}/{verb}"));
    let terms = html! {
        @if let Some(least) = coupon.min_subtotal { p { (v.t("Spend ", "满 ")) (v.money(least)) } }
        @if let Some(most) = coupon.max_discount { p { (v.t("Up to ", "最多减 ")) (v.money(most)) } }
        @if let Some(limit) = coupon.per_member_limit { p { (v.t("Uses per member: ", "每人限用：")) (limit) } }
        @if let Some(skus) = &coupon.skus { p { (v.t("Only ", "仅限 ")) (skus.join(", ")) } }
        @if let Some(at) = coupon.starts_at { p { (v.t("From ", "开始：")) (v.time(at)) } }
        @if let Some(at) = coupon.ends_at { p { (v.t("Until ", "截止：")) (v.time(at)) } }
    };
    [
        html! { strong.id { (coupon.code) } },
        text_or_dash(coupon.amount_off.map(|amount| v.money(amount)).or(percent)),
        terms,
        html! { (coupon.used) @if let Some(limit) = coupon.total_limit { " / " (limit) } },
        html! { div.actions { (status) @if may_switch { (row_button(verb, &coupon.code, label)) } } },
    ]
}

fn fields(v: &Visit) -> Markup {
    html! {
        p.muted { (v.t("Give an amount or a percentage. A limit left blank is no limit.", "立减金额与折扣比例二选一，限制留空即不限。")) }
        div.fields {
            (v.field(v.t("Code", "优惠码"), "code"))
            (v.field(v.t("Amount off", "立减金额"), "amount_off").decimal().optional())
            (v.field(v.t("Percent off", "减免比例（%）"), "percent_off").kind("number").optional())
            (v.field(v.t("Maximum discount", "最高优惠"), "max_discount").decimal().optional())
            (v.field(v.t("Minimum spend", "最低消费"), "min_subtotal").decimal().optional())
            (v.field(v.t("Total uses", "总次数"), "total_limit").kind("number").optional())
            (v.field(v.t("Uses per member", "每人次数"), "per_member_limit").kind("number").optional())
            (v.field(v.t("SKUs, with commas between", "适用商品编码（逗号分隔）"), "skus").optional())
            (v.field(v.t("Starts", "开始时间"), "starts_at").kind("datetime-local").optional())
            (v.field(v.t("Ends", "结束时间"), "ends_at").kind("datetime-local").optional())
        }
    }
}

pub async fn act(v: Visit) -> Page {
    let Err(failure) = change(&v).await else { return Ok(v.done()) };
    show(v.refused(failure)).await
}

async fn change(v: &Visit) -> Result<()> {
    let form = &v.form;
    let amount = |name| v.entered_money(name, &v.shop.currency);
    if matches!(v.action(), "enable" | "disable") {
        return v.post(&["admin", "coupons", form.text("id"), v.action()]).run().await;
    }
    let terms = json!({
        "code": form.text("code"),
        "amount_off": amount("amount_off")?,
        "percent_off": form.optional::<i64>("percent_off")?,
        "max_discount": amount("max_discount")?,
        "min_subtotal": amount("min_subtotal")?,
        "total_limit": form.optional::<i64>("total_limit")?,
        "per_member_limit": form.optional::<i64>("per_member_limit")?,
        "skus": form.list("skus"),
        "starts_at": v.entered_time("starts_at")?,
        "ends_at": v.entered_time("ends_at")?,
    });
    v.post(&["admin", "coupons"]).json(terms).run().await
}

//! Coupons.

use order_types::{CouponCode, Sku};
use orderly_api::promotions::{CouponTerms, CouponView};

use crate::fields::invalid;
use crate::prelude::*;
use crate::ui::words::badge;

pub async fn show(v: Visit) -> Page {
    let paging = v.paging()?;
    let list = gateway::read(v.api().list_coupons(&paging)).await?;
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

fn row(v: &Visit, coupon: &CouponView) -> [Markup; 5] {
    let percent = coupon.percent_off.map(|percent| format!("{percent}%"));
    let free_shipping = coupon.free_shipping.then(|| v.t("Free shipping", "免运费").to_owned());
    let (verb, label, status) = match coupon.enabled {
        true => ("disable", v.t("Switch off", "停用"), badge("good", v.t("On", "启用中"))),
        false => ("enable", v.t("Switch on", "启用"), badge("plain", v.t("Off", "已停用"))),
    };
    let may_switch = v.may(&format!("POST /v1/admin/coupons/{{code}}/{verb}"));
    let skus = coupon.skus.as_ref().map(|skus| skus.iter().map(Sku::as_str).collect::<Vec<_>>());
    let in_its_currency = |amount| money(amount, coupon.currency.as_ref().unwrap_or(&v.shop.currency));
    let terms = html! {
        @if let Some(least) = coupon.min_subtotal { p { (v.t("Spend ", "满 ")) (in_its_currency(least)) } }
        @if let Some(most) = coupon.max_discount { p { (v.t("Up to ", "最多减 ")) (in_its_currency(most)) } }
        @if let Some(limit) = coupon.per_member_limit { p { (v.t("Uses per member: ", "每人限用：")) (limit) } }
        @if let Some(skus) = &skus { p { (v.t("Only ", "仅限 ")) (skus.join(", ")) } }
        @if let Some(at) = coupon.starts_at { p { (v.t("From ", "开始：")) (v.time(at)) } }
        @if let Some(at) = coupon.ends_at { p { (v.t("Until ", "截止：")) (v.time(at)) } }
    };
    [
        html! { strong.id { (coupon.code) } },
        text_or_dash(coupon.amount_off.map(in_its_currency).or(percent).or(free_shipping)),
        terms,
        html! { (coupon.used) @if let Some(limit) = coupon.total_limit { " / " (limit) } },
        html! { div.actions { (status) @if may_switch { (row_button(verb, coupon.code.as_str(), label)) } } },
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
    let call = match v.action() {
        "enable" => v.api().enable_coupon(&v.form.row_id::<CouponCode>()?),
        "disable" => v.api().disable_coupon(&v.form.row_id::<CouponCode>()?),
        _ => v.api().create_coupon(&entered_terms(v)?),
    };
    gateway::run(call).await
}

fn entered_terms(v: &Visit) -> Result<CouponTerms> {
    let currency = &v.shop.currency;
    Ok(CouponTerms {
        code: v.form.required_text("code")?,
        currency: None,
        amount_off: v.entered_money("amount_off", currency)?,
        percent_off: v.form.optional("percent_off")?,
        free_shipping: None,
        combines_with_promotions: None,
        max_discount: v.entered_money("max_discount", currency)?,
        min_subtotal: v.entered_money("min_subtotal", currency)?,
        total_limit: v.form.optional("total_limit")?,
        per_member_limit: v.form.optional("per_member_limit")?,
        skus: entered_skus(v)?,
        starts_at: v.entered_time("starts_at")?,
        ends_at: v.entered_time("ends_at")?,
    })
}

fn entered_skus(v: &Visit) -> Result<Option<Vec<Sku>>> {
    let Some(names) = v.form.list("skus") else { return Ok(None) };
    let mut skus = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        skus.push(name.parse::<Sku>().map_err(|why| invalid(&format!("skus[{index}]"), why))?);
    }
    Ok(Some(skus))
}

//! Coupons. Their terms never change, except that one can be switched off and on.

use order_pricing::{Coupon, Discount};
use order_store::{Cause, Conn, Direction, Error, Json, Result, Tx, sql};
use order_types::{Code, Count, CouponCode, Cursor, Paging, Percent, Refusal};
use orderly_proto::promotions::{CouponPage, CouponTerms, CouponView, SwitchCoupon};

pub fn terms(row: &CouponView) -> Result<Coupon, Refusal> {
    let discount = match row.amount_off {
        Some(amount) => Discount::Fixed(amount),
        None => Discount::Percent(row.percent_off.unwrap_or_default().try_into()?),
    };
    Ok(Coupon {
        code: row.code.clone(),
        enabled: row.enabled,
        discount,
        max_discount: row.max_discount,
        min_subtotal: row.min_subtotal,
        total_limit: row.total_limit,
        per_member_limit: row.per_member_limit,
        skus: row.skus.as_ref().map(|skus| skus.iter().cloned().collect()),
        starts_at: row.starts_at,
        ends_at: row.ends_at,
        used: row.used,
    })
}

fn check(terms: &CouponTerms) -> Result<(), Refusal> {
    if terms.amount_off.is_some() == terms.percent_off.is_some() {
        return Err(Refusal::invalid("give exactly one of amount_off and percent_off"));
    }
    if terms.amount_off.is_some_and(|amount| amount.is_zero()) {
        return Err(Refusal::invalid("amount_off: must be at least 1"));
    }
    if terms.starts_at.zip(terms.ends_at).is_some_and(|(start, end)| end <= start) {
        return Err(Refusal::invalid("ends_at: must be after starts_at"));
    }
    Ok(())
}

pub async fn create(tx: &mut Tx, terms: &CouponTerms, cause: &Cause) -> Result<CouponView> {
    check(terms)?;
    let statement = "INSERT INTO coupons (code, amount_off, percent_off, max_discount, min_subtotal, total_limit, \
                     per_member_limit, skus, starts_at, ends_at, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let row = sql(statement).bind(&terms.code).bind(terms.amount_off).bind(terms.percent_off.map(Percent::get));
    let row = row.bind(terms.max_discount).bind(terms.min_subtotal).bind(terms.total_limit.map(Count::get));
    let row = row.bind(terms.per_member_limit.map(Count::get)).bind(Json(&terms.skus));
    match row.bind(terms.starts_at).bind(terms.ends_at).bind(tx.now()).run(tx).await {
        Err(Error::Duplicate) => Err(Code::AlreadyExists.because(format!("coupon `{}` exists", terms.code)).into()),
        inserted => inserted,
    }?;
    tx.note_action(cause, "create_coupon", terms.code.as_str()).await?;
    view(tx, &terms.code).await
}

pub async fn switch(tx: &mut Tx, SwitchCoupon { code, enabled }: &SwitchCoupon, cause: &Cause) -> Result<CouponView> {
    sql("UPDATE coupons SET enabled = ? WHERE code = ?").bind(enabled).bind(code).run(tx).await?;
    tx.note_action(cause, if *enabled { "enable_coupon" } else { "disable_coupon" }, code.as_str()).await?;
    view(tx, code).await
}

pub async fn view(conn: &mut Conn, code: &CouponCode) -> Result<CouponView> {
    let row = sql("SELECT * FROM coupons WHERE code = ?").bind(code).optional(conn).await?;
    Ok(row.ok_or_else(|| Refusal::not_found("coupon", code))?)
}

pub async fn list(conn: &mut Conn, paging: &Paging) -> Result<CouponPage> {
    let position = |row: &CouponView| Cursor { at: row.created_at, id: row.code.to_string() };
    sql("SELECT * FROM coupons WHERE TRUE")
        .page(conn, paging, ("created_at", "code", Direction::NewestFirst), position)
        .await
}

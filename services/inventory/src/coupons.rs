//! Coupons. Their terms never change, except that one can be switched off and on.

use std::collections::{BTreeSet, HashMap};

use order_pricing::{Coupon, Discount};
use order_store::{Cause, Conn, Direction, Error, Json, Result, Tx, sql};
use order_types::normalize::code_key;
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
    if code_key(terms.code.as_str()).is_empty() {
        return Err(Refusal::invalid("it cannot be blank").in_field("code"));
    }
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
                     per_member_limit, skus, starts_at, ends_at, created_at, code_key) \
                     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let row = sql(statement).bind(&terms.code).bind(terms.amount_off).bind(terms.percent_off.map(Percent::get));
    let row = row.bind(terms.max_discount).bind(terms.min_subtotal).bind(terms.total_limit.map(Count::get));
    let row = row.bind(terms.per_member_limit.map(Count::get)).bind(Json(&terms.skus));
    let row = row.bind(terms.starts_at).bind(terms.ends_at).bind(tx.now()).bind(code_key(terms.code.as_str()));
    match row.run(tx).await {
        Err(Error::Duplicate) => Err(Code::AlreadyExists.because(format!("coupon `{}` exists", terms.code)).into()),
        inserted => inserted,
    }?;
    tx.note_action(cause, "create_coupon", terms.code.as_str()).await?;
    view(tx, &terms.code).await
}

pub async fn switch(tx: &mut Tx, SwitchCoupon { code, enabled }: &SwitchCoupon, cause: &Cause) -> Result<CouponView> {
    let code = &view(tx, code).await?.code;
    sql("UPDATE coupons SET enabled = ? WHERE code = ?").bind(enabled).bind(code).run(tx).await?;
    tx.note_action(cause, if *enabled { "enable_coupon" } else { "disable_coupon" }, code.as_str()).await?;
    view(tx, code).await
}

/// The stored code for each typed one that names a coupon. An exact match comes first.
pub async fn stored_codes(conn: &mut Conn, typed: &BTreeSet<&CouponCode>) -> Result<HashMap<CouponCode, CouponCode>> {
    let query = "SELECT code, code_key FROM coupons FORCE INDEX (PRIMARY) WHERE code IN (?) UNION \
                 SELECT code, code_key FROM coupons FORCE INDEX (by_code_key) WHERE code_key IN (?)";
    let keys: Vec<String> = typed.iter().map(|code| code_key(code.as_str())).collect();
    let found: Vec<(CouponCode, Option<String>)> = sql(query).list(typed).list(&keys).all(conn).await?;
    let mut stored = HashMap::new();
    for (&code, key) in typed.iter().zip(&keys) {
        let exact = found.iter().find(|(stored, _)| stored == code);
        let alike = found.iter().find(|(_, stored_key)| stored_key.as_ref() == Some(key));
        if let Some((stored_code, _)) = exact.or(alike) {
            stored.insert(code.clone(), stored_code.clone());
        }
    }
    Ok(stored)
}

pub async fn view(conn: &mut Conn, code: &CouponCode) -> Result<CouponView> {
    let stored = stored_codes(conn, &BTreeSet::from([code])).await?.remove(code);
    let stored = stored.ok_or_else(|| Refusal::not_found("coupon", code))?;
    sql("SELECT * FROM coupons WHERE code = ?").bind(stored).one(conn).await
}

pub async fn list(conn: &mut Conn, paging: &Paging) -> Result<CouponPage> {
    let position = |row: &CouponView| Cursor { at: row.created_at, id: row.code.to_string() };
    sql("SELECT * FROM coupons WHERE TRUE")
        .page(conn, paging, ("created_at", "code", Direction::NewestFirst), position)
        .await
}

//! The counters that a batch works on: read in one fixed order, changed in memory, and written back together.

use std::collections::{BTreeMap, BTreeSet};

use order_domain::LineTarget;
use order_store::{Locking, Result, Row, Tx, Value, update_rows};
use order_types::{CouponCode, MemberId, Sku};
use orderly_api::promotions::CouponView;

use super::holding::{Holding, Reservation};
use crate::catalogue::skus::{self, SKUS, SkuRow};
use crate::promotions::accounts::{Accounts, EntryKind};
use crate::promotions::coupons::{self, COUPONS};
use crate::promotions::points;
use crate::stock;

#[derive(Default)]
pub struct Wanted<'a> {
    pub skus: BTreeSet<&'a Sku>,
    pub coupons: BTreeSet<&'a CouponCode>,
    pub spenders: BTreeSet<&'a MemberId>,
    /// Members who may gain points, and so need a balance row.
    pub earners: BTreeSet<&'a MemberId>,
}

pub struct Counters {
    pub skus: BTreeMap<Sku, SkuRow>,
    pub coupons: BTreeMap<CouponCode, CouponView>,
    pub accounts: Accounts,
    /// The counters of the SKUs that have changed, as they were read.
    as_read: BTreeMap<Sku, Row>,
    changed_coupons: BTreeSet<CouponCode>,
}

fn counter_columns(sku: &SkuRow) -> Row {
    Row::new()
        .set("available", sku.available)
        .set("reserved", sku.reserved)
        .set("sold", sku.sold)
        .set("unshipped", sku.unshipped)
        .set("sale_taken", sku.sale_taken)
}

impl Counters {
    /// Locks SKUs, then coupons, then balances, each by ascending key, so that batches do not deadlock.
    pub async fn load(tx: &mut Tx, wanted: Wanted<'_>, locking: Locking) -> Result<Self> {
        let skus = skus::load_all(tx, &Vec::from_iter(wanted.skus), locking).await?;
        let coupons = coupons::load_all(tx, &wanted.coupons, locking).await?;
        points::open_accounts(tx, &wanted.earners).await?;
        let members = &wanted.spenders | &wanted.earners;
        Ok(Self {
            skus: skus.into_iter().map(|row| (row.sku.clone(), row)).collect(),
            coupons: coupons.into_iter().map(|row| (row.code.clone(), row)).collect(),
            accounts: points::load(tx, &members, locking).await?,
            as_read: BTreeMap::new(),
            changed_coupons: BTreeSet::new(),
        })
    }

    /// Books the difference between what a reservation held `before` and what it holds now.
    pub fn post(&mut self, reservation: &Reservation, before: &Holding) {
        let after = reservation.holding();
        for (index, (line, now)) in reservation.quote.lines.iter().zip(&after.lines).enumerate() {
            let was = before.lines.get(index).copied().unwrap_or(LineTarget::nothing(now.line_id));
            let Some(sku) = self.skus.get_mut(&line.sku).filter(|_| was != *now) else { continue };
            self.as_read.entry(line.sku.clone()).or_insert_with(|| counter_columns(sku));
            sku.available -= (now.reserved + now.sold) - (was.reserved + was.sold);
            sku.reserved += now.reserved - was.reserved;
            sku.sold += now.sold - was.sold;
            sku.unshipped += now.unshipped - was.unshipped;
            if line.sale.is_some() && line.sale == sku.sale_id {
                sku.sale_taken += now.kept - was.kept;
            }
        }
        if let Some(coupon) = reservation.coupon.as_ref().and_then(|code| self.coupons.get_mut(code)) {
            coupon.used += after.coupon_uses - before.coupon_uses;
            self.changed_coupons.insert(coupon.code.clone());
        }
        let held = &reservation.held;
        let given_back = before.points_spent - after.points_spent;
        let kind = if given_back > 0 { EntryKind::GivenBack } else { EntryKind::Spent };
        self.accounts.post_for_order(&held.member_id, &held.order_sn, kind, given_back);
        let earned = after.points_earned - before.points_earned;
        let kind = if earned > 0 { EntryKind::Rewarded } else { EntryKind::RewardTakenBack };
        self.accounts.post_for_order(&held.member_id, &held.order_sn, kind, earned);
    }

    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        let mut skus = Vec::new();
        for (sku, as_read) in &self.as_read {
            skus.push((Value::of(sku), counter_columns(&self.skus[sku]).changed_since(as_read)));
        }
        update_rows(tx, SKUS, skus).await?;
        for sku in self.as_read.keys() {
            if self.skus[sku].shortfall > 0 {
                stock::write_off_shortfall(tx, sku).await?;
            }
        }
        let mut coupons = Vec::new();
        for code in &self.changed_coupons {
            coupons.push((Value::of(code), Row::new().set("used", self.coupons[code].used)));
        }
        update_rows(tx, COUPONS, coupons).await?;
        points::save(tx, self.accounts).await
    }
}

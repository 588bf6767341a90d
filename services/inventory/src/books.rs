//! The counters that a batch works on: read in one fixed order, changed in memory, and written back together.

use std::collections::{BTreeMap, BTreeSet};

use order_store::{Result, Tx, sql, update_each};
use order_types::{CouponCode, MemberId, Sku};
use orderly_proto::promotions::CouponView;

use crate::holding::Holding;
use crate::points::{self, EntryKind, Wallets};
use crate::reservations::Reservation;
use crate::skus::{self, SkuRow};
use crate::stock;

#[derive(Default)]
pub struct Wanted<'a> {
    pub skus: BTreeSet<&'a Sku>,
    pub coupons: BTreeSet<&'a CouponCode>,
    pub spenders: BTreeSet<&'a MemberId>,
    /// Members who may gain points, and so need a balance row.
    pub earners: BTreeSet<&'a MemberId>,
}

pub struct Books {
    pub skus: BTreeMap<Sku, SkuRow>,
    pub coupons: BTreeMap<CouponCode, CouponView>,
    pub wallets: Wallets,
    changed_skus: BTreeSet<Sku>,
    /// Whether a counter other than `available` and `reserved` has changed.
    has_sales: bool,
    changed_coupons: BTreeSet<CouponCode>,
}

impl Books {
    /// Locks SKUs, then coupons, then balances, each by ascending key, so that batches do not deadlock.
    pub async fn open(tx: &mut Tx, wanted: Wanted<'_>, lock: bool) -> Result<Self> {
        let hold = if lock { " FOR UPDATE" } else { "" };
        let skus = skus::select().push(" FORCE INDEX (PRIMARY) WHERE sku IN (?)");
        let skus: Vec<SkuRow> = skus.list(wanted.skus).push(hold).all(tx).await?;
        let coupons = sql("SELECT * FROM coupons FORCE INDEX (PRIMARY) WHERE code IN (?)");
        let coupons: Vec<CouponView> = coupons.list(wanted.coupons).push(hold).all(tx).await?;
        points::open_accounts(tx, &wanted.earners).await?;
        Ok(Self {
            skus: skus.into_iter().map(|row| (row.sku.clone(), row)).collect(),
            coupons: coupons.into_iter().map(|row| (row.code.clone(), row)).collect(),
            wallets: Wallets::read(tx, &(&wanted.spenders | &wanted.earners), lock).await?,
            changed_skus: BTreeSet::new(),
            has_sales: false,
            changed_coupons: BTreeSet::new(),
        })
    }

    /// Books the difference between what a reservation held `before` and what it holds now.
    pub fn post(&mut self, reservation: &Reservation, before: &Holding) {
        let (Some(quote), after) = (&reservation.quote, reservation.holding()) else { return };
        for (index, (line, now)) in quote.lines.iter().zip(&after.lines).enumerate() {
            let was = before.lines.get(index).copied().unwrap_or_default();
            let Some(sku) = self.skus.get_mut(&line.sku).filter(|_| was != *now) else { continue };
            sku.available -= (now.reserved + now.sold) - (was.reserved + was.sold);
            sku.reserved += now.reserved - was.reserved;
            sku.sold += now.sold - was.sold;
            sku.unshipped += now.unshipped - was.unshipped;
            self.has_sales |= (now.sold, now.unshipped) != (was.sold, was.unshipped);
            if line.sale.is_some() && line.sale == sku.sale_id {
                sku.sale_taken += now.counted - was.counted;
                self.has_sales = true;
            }
            self.changed_skus.insert(line.sku.clone());
        }
        if let Some(coupon) = reservation.coupon.as_ref().and_then(|code| self.coupons.get_mut(code)) {
            coupon.used += after.coupon_uses - before.coupon_uses;
            self.changed_coupons.insert(coupon.code.clone());
        }
        let (back, earned) = (before.points_spent - after.points_spent, after.points_earned - before.points_earned);
        self.wallets.post(reservation, if back > 0 { EntryKind::GivenBack } else { EntryKind::Spent }, back);
        self.wallets.post(
            reservation,
            if earned > 0 { EntryKind::Rewarded } else { EntryKind::RewardTakenBack },
            earned,
        );
    }

    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        let skus: Vec<_> = self.changed_skus.iter().map(|sku| &self.skus[sku]).collect();
        if self.has_sales {
            let counters = ("skus", "sku", ["available", "reserved", "sold", "unshipped", "sale_taken"]);
            update_each(tx, counters, &skus, |row| {
                (&row.sku, [&row.available, &row.reserved, &row.sold, &row.unshipped, &row.sale_taken])
            })
            .await?;
        } else {
            // Other batches wait for these locks, and each column costs MySQL a search for each row.
            let counters = ("skus", "sku", ["available", "reserved"]);
            update_each(tx, counters, &skus, |row| (&row.sku, [&row.available, &row.reserved])).await?;
        }
        for row in skus.into_iter().filter(|row| row.shortfall > 0) {
            stock::write_off_shortfall(tx, &row.sku).await?;
        }
        let coupons: Vec<_> = self.changed_coupons.iter().map(|code| &self.coupons[code]).collect();
        update_each(tx, ("coupons", "code", ["used"]), &coupons, |row| (&row.code, [&row.used])).await?;
        self.wallets.save(tx).await
    }
}

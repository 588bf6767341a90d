//! Routes each gRPC call to the module that does the work.

use futures::FutureExt;
use order_pricing::Quote;
use order_store::{Cause, Db, Result, actions};
use order_types::{Money, Paging};
use orderly_proto::catalogue::*;
use orderly_proto::common::{ActionPage, Empty, Findings};
use orderly_proto::inventory::*;
use orderly_proto::promotions::*;

use crate::{audit, coupons, import, points, reservations, reserve, sales, settle, shipping, skus, stock};

pub struct Service {
    pub db: Db,
    pub point_value: Money,
}

impl Inventory for Service {
    async fn reserve(&self, batch: ReserveBatch, _: Cause) -> Result<ReserveAnswers> {
        let answers =
            self.db.transact_each(&batch.items, |tx, items| reserve::reserve(tx, items, self.point_value).boxed());
        let failed = |error: order_store::Error| ReserveAnswer { failure: Some(error.into()), ..Default::default() };
        Ok(ReserveAnswers { items: answers.await.into_iter().map(|answer| answer.unwrap_or_else(failed)).collect() })
    }

    async fn settle(&self, batch: SettleBatch, _: Cause) -> Result<SettleAnswers> {
        let outcomes = settle::settle(&self.db, &batch.items).await.into_iter();
        Ok(SettleAnswers { items: outcomes.map(|done| SettleAnswer { failure: done.err().map(Into::into) }).collect() })
    }

    async fn price_cart(&self, cart: Cart, _: Cause) -> Result<Quote> {
        self.db.transact(|tx| reserve::quote(tx, &cart, self.point_value).boxed()).await
    }

    async fn price_shipping(&self, parcel: Parcel, _: Cause) -> Result<ShippingFee> {
        shipping::fee(&mut self.db.conn().await?, &parcel).await
    }

    async fn list_reservations(&self, filter: ReservationFilter, _: Cause) -> Result<Reservations> {
        let found = reservations::list(&mut self.db.conn().await?, &filter.from, filter.limit).await?;
        Ok(Reservations { items: found.into_iter().map(Into::into).collect() })
    }

    async fn audit(&self, _: Empty, _: Cause) -> Result<Findings> {
        audit::run(self.db.conn().await?.patient()).await
    }

    async fn put_sku(&self, put: PutSku, cause: Cause) -> Result<SkuView> {
        self.db.transact(|tx| skus::put(tx, &put, &cause).boxed()).await
    }

    async fn patch_sku(&self, patch: PatchSku, cause: Cause) -> Result<SkuView> {
        self.db.transact(|tx| skus::patch(tx, &patch, &cause).boxed()).await
    }

    async fn put_sale(&self, put: PutSale, cause: Cause) -> Result<SkuView> {
        self.db.transact(|tx| sales::put(tx, &put, &cause).boxed()).await
    }

    async fn get_sku(&self, wanted: SkuRef, _: Cause) -> Result<SkuView> {
        skus::view(&mut self.db.conn().await?, &wanted.sku).await
    }

    async fn list_skus(&self, filter: SkuFilter, _: Cause) -> Result<SkuPage> {
        skus::list(&mut self.db.conn().await?, &filter).await
    }

    async fn adjust_stock(&self, adjust: AdjustStock, cause: Cause) -> Result<SkuView> {
        self.db.transact(|tx| stock::adjust(tx, &adjust, &cause).boxed()).await
    }

    async fn take_stock(&self, take: TakeStock, cause: Cause) -> Result<Stocktake> {
        self.db.transact(|tx| stock::take(tx, &take, &cause).boxed()).await
    }

    async fn import_skus(&self, import: ImportSkus, cause: Cause) -> Result<Imported> {
        self.db.transact(|tx| import::run(tx, &import, &cause).boxed()).await
    }

    async fn erase_member(&self, member: MemberRef, _: Cause) -> Result<Empty> {
        points::erase_reasons(&mut self.db.conn().await?, &member.member_id).await.map(|()| Empty {})
    }

    async fn list_actions(&self, paging: Paging, _: Cause) -> Result<ActionPage> {
        actions::list(&mut self.db.conn().await?, &paging).await
    }

    async fn list_adjustments(&self, filter: LedgerFilter, _: Cause) -> Result<AdjustmentPage> {
        stock::ledger(&mut self.db.conn().await?, &filter).await
    }

    async fn put_shipping(&self, table: ShippingTable, cause: Cause) -> Result<ShippingTable> {
        self.db.transact(|tx| shipping::put(tx, &table, &cause).boxed()).await
    }

    async fn get_shipping(&self, _: Empty, _: Cause) -> Result<ShippingTable> {
        shipping::table(&mut self.db.conn().await?).await
    }

    async fn create_coupon(&self, terms: CouponTerms, cause: Cause) -> Result<CouponView> {
        self.db.transact(|tx| coupons::create(tx, &terms, &cause).boxed()).await
    }

    async fn switch_coupon(&self, switch: SwitchCoupon, cause: Cause) -> Result<CouponView> {
        self.db.transact(|tx| coupons::switch(tx, &switch, &cause).boxed()).await
    }

    async fn get_coupon(&self, wanted: CouponRef, _: Cause) -> Result<CouponView> {
        coupons::view(&mut self.db.conn().await?, &wanted.code).await
    }

    async fn list_coupons(&self, paging: Paging, _: Cause) -> Result<CouponPage> {
        coupons::list(&mut self.db.conn().await?, &paging).await
    }

    async fn adjust_points(&self, adjust: AdjustPoints, cause: Cause) -> Result<Balance> {
        self.db.transact(|tx| points::adjust(tx, &adjust, &cause).boxed()).await
    }

    async fn get_points(&self, member: MemberRef, _: Cause) -> Result<Balance> {
        points::balance(&mut self.db.conn().await?, &member.member_id).await
    }

    async fn list_point_entries(&self, filter: PointFilter, _: Cause) -> Result<PointPage> {
        points::ledger(&mut self.db.conn().await?, &filter).await
    }
}

//! The inventory service, and the messages about reservations.

use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::reservation::ReservationStatus;
use order_places::Destination;
use order_pricing::{Amounts, Quote, QuotedLine, Refunded, RefundedUnits};
use order_types::{Count, CouponCode, MemberId, Money, OrderSn, Paging, Refusal, Sku, Units};

use crate::catalogue::*;
use crate::common::{ActionPage, Empty, Failure, Findings};
use crate::pb;
use crate::promotions::*;
use crate::wire::Wire;

service! {
    trait Inventory, client InventoryClient, in inventory_client inventory_server::InventoryServer;

    // Shorter than a placement's lease, so that an attempt ends before others may end it.
    fn reserve(ReserveBatch) -> ReserveAnswers, 4;
    fn settle(SettleBatch) -> SettleAnswers, 10;
    fn price_cart(Cart) -> Quote, 5;
    fn price_shipping(Parcel) -> ShippingFee, 5;
    fn list_reservations(ReservationFilter) -> Reservations, 30;
    fn audit(Empty) -> Findings, 3600;

    fn put_sku(PutSku) -> SkuView, 10;
    fn patch_sku(PatchSku) -> SkuView, 10;
    fn put_sale(PutSale) -> SkuView, 10;
    fn get_sku(SkuRef) -> SkuView, 5;
    fn list_skus(SkuFilter) -> SkuPage, 5;
    fn adjust_stock(AdjustStock) -> SkuView, 10;
    fn take_stock(TakeStock) -> Stocktake, 10;
    fn import_skus(ImportSkus) -> Imported, 300;
    fn list_adjustments(LedgerFilter) -> AdjustmentPage, 5;
    fn put_shipping(ShippingTable) -> ShippingTable, 10;
    fn get_shipping(Empty) -> ShippingTable, 5;

    fn create_coupon(CouponTerms) -> CouponView, 10;
    fn switch_coupon(SwitchCoupon) -> CouponView, 10;
    fn get_coupon(CouponRef) -> CouponView, 5;
    fn list_coupons(Paging) -> CouponPage, 5;
    fn adjust_points(AdjustPoints) -> Balance, 10;
    fn get_points(MemberRef) -> Balance, 5;
    fn list_point_entries(PointFilter) -> PointPage, 5;
    fn erase_member(MemberRef) -> Empty, 10;
    fn list_actions(Paging) -> ActionPage, 5;
}

pair!(Destination { country, region });
pair!(QuotedLine { sku, name, quantity, unit_price, discount, payable, points, reward_points, sale });
pair!(Amounts { subtotal, coupon_discount, points_discount, shipping, payable });
pair!(Quote { lines, amounts, points_spent, pay_within_seconds });

messages! {
    struct Cart {
        member_id: MemberId,
        lines: Vec<Units>,
        destination: Option<Destination>,
        coupon: Option<CouponCode>,
        points: i64,
        expected_payable: Option<Money>,
    }

    struct Reserve { order_sn: OrderSn, cart: Cart }
    struct ReserveBatch { items: Vec<Reserve> }
    #[derive(Default)]
    struct ReserveAnswer {
        quote: Option<Quote>,
        failure: Option<Failure>,
        sold_out: Option<Sku>,
        coupon: Option<CouponCode>,
    }
    struct ReserveAnswers { items: Vec<ReserveAnswer> }

    /// An order as it stands. It is also what inventory reads from an event.
    #[derive(serde::Deserialize)]
    struct Report {
        order_sn: OrderSn,
        member_id: MemberId,
        status: OrderStatus,
        refunded_lines: Refunded,
        close_reason: Option<OrderEvent>,
        #[serde(default)]
        reward_forfeited: bool,
    }

    struct SettleBatch { items: Vec<Report> }
    struct SettleAnswer { failure: Option<Failure> }
    struct SettleAnswers { items: Vec<SettleAnswer> }

    struct Parcel { destination: Destination, goods: Money }
    struct ShippingFee { fee: Money }

    struct ReservationFilter { from: String, limit: i64 }

    struct ReservationView {
        order_sn: OrderSn,
        member_id: MemberId,
        status: ReservationStatus,
        quote: Option<Quote>,
        coupon: Option<CouponCode>,
        refunded_lines: Refunded,
        reward_forfeited: bool,
    }

    struct Reservations { items: Vec<ReservationView> }
}

impl Report {
    pub fn never_placed(order_sn: OrderSn, member_id: MemberId) -> Self {
        Self {
            order_sn,
            member_id,
            status: OrderStatus::Closed,
            refunded_lines: Refunded::default(),
            close_reason: None,
            reward_forfeited: false,
        }
    }
}

impl Wire<Vec<pb::RefundedLine>> for Refunded {
    fn to_wire(&self) -> Vec<pb::RefundedLine> {
        let line = |(sku, &RefundedUnits { refunded, restocked }): (&Sku, _)| pb::RefundedLine {
            sku: sku.to_string(),
            refunded,
            restocked,
        };
        self.0.iter().map(line).collect()
    }

    fn from_wire(wire: Vec<pb::RefundedLine>) -> Result<Self, Refusal> {
        let line = |line: pb::RefundedLine| {
            let (refunded, restocked) = (Count::try_from(line.refunded)?.get(), Count::try_from(line.restocked)?.get());
            Ok((line.sku.try_into()?, RefundedUnits { refunded, restocked }))
        };
        wire.into_iter().map(line).collect::<Result<_, _>>().map(Self)
    }
}

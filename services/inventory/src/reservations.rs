//! Storage of reservations: one row an order number, which also serves as the marker of an early release.

use std::collections::HashMap;

use order_fsm::Status;
use order_fsm::reservation::ReservationStatus;
use order_pricing::{Quote, Refunded};
use order_store::keys::KEPT;
use order_store::{Conn, Json, Result, Sql, Tx, insert, sql, versioned};
use order_types::{CouponCode, MemberId, OrderSn};
use orderly_proto::inventory::ReservationView;

use crate::holding::Holding;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Reservation {
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    #[sqlx(try_from = "order_store::Coded<ReservationStatus>")]
    pub status: ReservationStatus,
    pub version: i64,
    /// Absent on a marker.
    pub quote: Option<Json<Quote>>,
    pub coupon: Option<CouponCode>,
    #[sqlx(json)]
    pub refunded_lines: Refunded,
    pub reward_forfeited: bool,
}

versioned!(Reservation, ReservationStatus, "reservations", order_sn);

impl Reservation {
    /// With no quote, this is the marker that refuses a reserve which comes after its release.
    pub fn new(order_sn: &OrderSn, member_id: &MemberId, quote: Option<Quote>, coupon: Option<CouponCode>) -> Self {
        Self {
            order_sn: order_sn.clone(),
            member_id: member_id.clone(),
            status: if quote.is_some() { ReservationStatus::Reserved } else { ReservationStatus::Released },
            version: 0,
            quote: quote.map(Json),
            coupon,
            refunded_lines: Refunded::default(),
            reward_forfeited: false,
        }
    }

    pub fn holding(&self) -> Holding {
        let Some(quote) = &self.quote else { return Holding::default() };
        Holding::of(self.status, quote, &self.refunded_lines, self.reward_forfeited)
    }
}

impl From<Reservation> for ReservationView {
    fn from(row: Reservation) -> Self {
        let Reservation { order_sn, member_id, status, quote, coupon, refunded_lines, reward_forfeited, .. } = row;
        Self { order_sn, member_id, status, quote: quote.map(|json| json.0), coupon, refunded_lines, reward_forfeited }
    }
}

pub fn closed_codes() -> [u8; 2] {
    ReservationStatus::CLOSED.map(Status::code)
}

/// Begins a query for the units that count against limits, after the given columns of the lines `l`.
/// Those are the units in orders that are not closed, less the refunded ones.
pub fn select_counted_units(columns: &'static str) -> Sql {
    let units = "CAST(COALESCE(SUM(l.quantity - COALESCE(CAST(JSON_EXTRACT(r.refunded_lines, \
                 CONCAT('$.', JSON_QUOTE(l.sku) COLLATE utf8mb4_0900_bin, '.refunded')) AS SIGNED), 0)), 0) AS SIGNED) \
                 FROM reservation_lines l STRAIGHT_JOIN reservations r ON r.order_sn = l.order_sn \
                 WHERE r.status NOT IN (?)";
    sql("SELECT ").push(columns).push(units).list(closed_codes())
}

pub async fn load_all(conn: &mut Conn, sns: &[&OrderSn]) -> Result<HashMap<OrderSn, Reservation>> {
    let query = sql("SELECT * FROM reservations FORCE INDEX (PRIMARY) WHERE order_sn IN (?)");
    let found: Vec<Reservation> = query.list(sns.iter().copied()).all(conn).await?;
    Ok(found.into_iter().map(|reservation| (reservation.order_sn.clone(), reservation)).collect())
}

pub async fn list(conn: &mut Conn, from: &str, limit: i64) -> Result<Vec<Reservation>> {
    let query = sql("SELECT * FROM reservations WHERE order_sn >= ? ORDER BY order_sn LIMIT ?");
    query.bind(from).bind(limit.clamp(1, 1000)).all(conn).await
}

pub async fn create(tx: &mut Tx, new: &[&Reservation]) -> Result<()> {
    let now = tx.now();
    let statement = "INSERT INTO reservations \
                     (order_sn, member_id, status, version, quote, coupon, refunded_lines, marked_at) VALUES ?";
    insert(tx, statement, new, |row, new| {
        let row = row.bind(&new.order_sn).bind(&new.member_id).bind(new.status.code()).bind(new.version);
        row.bind(&new.quote).bind(&new.coupon).bind(Json(&new.refunded_lines)).bind(new.quote.is_none().then_some(now))
    })
    .await?;

    let mut lines = Vec::new();
    for reservation in new {
        lines.extend(reservation.quote.iter().flat_map(|quote| &quote.lines).map(|line| (reservation, line)));
    }
    let statement = "INSERT INTO reservation_lines (sku, member_id, order_sn, quantity, sale) VALUES ?";
    insert(tx, statement, &lines, |row, (reservation, line)| {
        row.bind(&line.sku).bind(&reservation.member_id).bind(&reservation.order_sn).bind(line.quantity).bind(line.sale)
    })
    .await
}

/// A reserve is on its way for seconds at most, so a marker that is days old has nothing left to refuse.
pub async fn prune_markers(conn: &mut Conn) -> Result<()> {
    let old = "DELETE FROM reservations WHERE marked_at < UTC_TIMESTAMP(3) - INTERVAL ? SECOND";
    Sql::prune(|| sql(old).bind(KEPT.as_secs()), conn).await
}

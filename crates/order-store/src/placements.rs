//! Attempts to place an order. Each has its own order number, so a stalled one cannot act for its successor.

use std::collections::HashMap;
use std::time::Duration;

use order_fsm::Status;
use order_fsm::placement::{PlacementEvent, PlacementStatus};
use order_types::{IdempotencyKey, MemberId, OrderSn, Timestamp};

use crate::cas::{Change, apply_all};
use crate::events::EventType;
use crate::keys::{KEPT, Keyed};
use crate::{Cause, Conn, Result, Sql, Tx, insert, sql, versioned};

/// How long an attempt may stay started before anyone may abandon it.
pub const LEASE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Placement {
    pub order_sn: OrderSn,
    pub member_id: MemberId,
    pub idempotency_key: IdempotencyKey,
    pub fingerprint: Vec<u8>,
    #[sqlx(try_from = "crate::Coded<PlacementStatus>")]
    pub status: PlacementStatus,
    pub version: i64,
    pub created_at: Timestamp,
}

versioned!(Placement, PlacementStatus, "placements", order_sn);

impl Placement {
    pub fn start(keyed: &Keyed, now: Timestamp) -> Self {
        Self {
            order_sn: OrderSn::generate(),
            member_id: keyed.caller.clone(),
            idempotency_key: keyed.key.clone(),
            fingerprint: keyed.fingerprint.clone(),
            status: PlacementStatus::Started,
            version: 0,
            created_at: now,
        }
    }

    pub fn has_lapsed(&self, now: Timestamp) -> bool {
        self.status == PlacementStatus::Started && now >= self.created_at + LEASE
    }
}

pub async fn find(conn: &mut Conn, keys: &[&Keyed]) -> Result<HashMap<(MemberId, IdempotencyKey), Placement>> {
    let query = sql("SELECT * FROM placements FORCE INDEX (by_key) WHERE (member_id, idempotency_key) IN (?)");
    let query = query.tuples("(?,?)", keys, |sql, keyed| sql.bind(&keyed.caller).bind(&keyed.key));
    let found: Vec<Placement> = query.all(conn).await?;
    Ok(found.into_iter().map(|found| ((found.member_id.clone(), found.idempotency_key.clone()), found)).collect())
}

/// Stores new attempts, in place of the unplaced ones that had their keys.
pub async fn start(tx: &mut Tx, started: &[Placement], replaced: &[Placement]) -> Result<()> {
    abandon(tx, replaced.iter().filter(|old| old.status == PlacementStatus::Started).cloned().collect()).await?;
    sql("DELETE FROM placements WHERE order_sn IN (?)").list(replaced.iter().map(|old| &old.order_sn)).run(tx).await?;
    let statement = "INSERT INTO placements \
                     (order_sn, member_id, idempotency_key, fingerprint, status, version, created_at) VALUES ?";
    insert(tx, statement, started, |row, new| {
        let row = row.bind(&new.order_sn).bind(&new.member_id).bind(&new.idempotency_key).bind(&new.fingerprint);
        row.bind(new.status.code()).bind(new.version).bind(new.created_at)
    })
    .await
}

/// Ends attempts whose outcome in inventory is unknown, and owes inventory a release for each.
pub async fn abandon(tx: &mut Tx, placements: Vec<Placement>) -> Result<()> {
    let changes = placements.into_iter().map(|placement| Change::event(placement, PlacementEvent::Abandon));
    for won in apply_all(tx, changes.collect::<Result<_, _>>()?).await? {
        tx.announce(&won, EventType::PlacementAbandoned, &Cause::system());
    }
    Ok(())
}

/// Abandons up to `limit` attempts whose lease has run out, and says how many.
pub async fn abandon_lapsed(tx: &mut Tx, limit: usize) -> Result<usize> {
    let query = sql("SELECT * FROM placements WHERE status = ? AND created_at <= ? LIMIT ?");
    let query = query.bind(PlacementStatus::Started.code()).bind(tx.now() - LEASE).bind(limit as u64);
    let lapsed: Vec<Placement> = query.all(tx).await?;
    let count = lapsed.len();
    abandon(tx, lapsed).await?;
    Ok(count)
}

pub async fn prune(conn: &mut Conn) -> Result<()> {
    let ended = [PlacementStatus::Placed, PlacementStatus::Refused, PlacementStatus::Abandoned].map(Status::code);
    let old = "DELETE FROM placements WHERE status IN (?) AND created_at < UTC_TIMESTAMP(3) - INTERVAL ? SECOND";
    Sql::prune(|| sql(old).list(ended).bind(KEPT.as_secs()), conn).await
}

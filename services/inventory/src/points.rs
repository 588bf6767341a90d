//! Members' points: balances, and the ledger that explains them.

use std::collections::{BTreeMap, BTreeSet};

use order_store::{Cause, Conn, Direction, Result, Tx, insert, keys, sql, update_each};
use order_types::{Code, Count, Cursor, MemberId, OrderSn, Refusal, Text};
use orderly_proto::promotions::{AdjustPoints, Balance, PointEntry, PointFilter, PointPage};

use crate::reservations::Reservation;

#[derive(Clone, Copy)]
pub enum EntryKind {
    Adjusted,
    Spent,
    GivenBack,
    Rewarded,
    RewardTakenBack,
}

impl EntryKind {
    fn name(self) -> &'static str {
        match self {
            Self::Adjusted => "adjusted",
            Self::Spent => "spent",
            Self::GivenBack => "given_back",
            Self::Rewarded => "rewarded",
            Self::RewardTakenBack => "reward_taken_back",
        }
    }
}

struct Entry {
    member_id: MemberId,
    kind: EntryKind,
    delta: i64,
    waived: i64,
    order_sn: Option<OrderSn>,
    reason: Option<Text>,
    actor: Option<String>,
}

/// Some members' balances, and the entries to write for them.
pub struct Wallets {
    balances: BTreeMap<MemberId, i64>,
    entries: Vec<Entry>,
}

/// READ COMMITTED does not lock an absent row, so a balance must exist before it can be held.
pub async fn open_accounts(tx: &mut Tx, members: &BTreeSet<&MemberId>) -> Result<()> {
    let statement =
        "INSERT INTO point_balances (member_id, balance) VALUES ? ON DUPLICATE KEY UPDATE balance = balance";
    insert(tx, statement, &Vec::from_iter(members), |row, member| row.bind(member).bind(0)).await
}

impl Wallets {
    pub async fn read(conn: &mut Conn, members: &BTreeSet<&MemberId>, lock: bool) -> Result<Self> {
        let query = sql("SELECT member_id, balance FROM point_balances FORCE INDEX (PRIMARY) WHERE member_id IN (?)");
        let found =
            query.list(members).push(if lock { " FOR UPDATE" } else { "" }).all::<(MemberId, i64)>(conn).await?;
        Ok(Self { balances: found.into_iter().collect(), entries: Vec::new() })
    }

    pub fn balance(&self, member: &MemberId) -> i64 {
        self.balances.get(member).copied().unwrap_or(0)
    }

    /// Moves as much of `due` as the balance allows. A reward that was already spent is not turned into a debt.
    pub fn post(&mut self, reservation: &Reservation, kind: EntryKind, due: i64) {
        if due != 0 {
            let (member_id, order_sn) = (reservation.member_id.clone(), Some(reservation.order_sn.clone()));
            let balance = self.balance(&member_id);
            let delta = (balance + due).clamp(0, Count::MAX) - balance;
            self.enter(Entry { member_id, kind, delta, waived: due - delta, order_sn, reason: None, actor: None });
        }
    }

    fn enter(&mut self, entry: Entry) {
        *self.balances.entry(entry.member_id.clone()).or_default() += entry.delta;
        self.entries.push(entry);
    }

    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        let changed: BTreeSet<_> = self.entries.iter().map(|entry| &entry.member_id).collect();
        let changed: Vec<_> = self.balances.iter().filter(|(member, _)| changed.contains(member)).collect();
        update_each(tx, ("point_balances", "member_id", ["balance"]), &changed, |(member, balance)| {
            (*member, [*balance])
        })
        .await?;
        let now = tx.now();
        let statement = "INSERT INTO point_entries \
                         (member_id, kind, delta, waived, order_sn, reason, actor, created_at) VALUES ?";
        insert(tx, statement, &self.entries, |row, entry| {
            let row = row.bind(&entry.member_id).bind(entry.kind.name()).bind(entry.delta).bind(entry.waived);
            row.bind(&entry.order_sn).bind(&entry.reason).bind(&entry.actor).bind(now)
        })
        .await
    }
}

pub async fn adjust(tx: &mut Tx, request: &AdjustPoints, cause: &Cause) -> Result<Balance> {
    let AdjustPoints { keyed, member_id, adjustment } = request;
    if keys::claim(tx, keyed, member_id.as_str()).await?.is_none() {
        let members = BTreeSet::from([member_id]);
        open_accounts(tx, &members).await?;
        let mut wallets = Wallets::read(tx, &members, true).await?;
        let (balance, delta) = (wallets.balance(member_id), adjustment.delta.get());
        if balance + delta < 0 {
            return Err(Code::InsufficientPoints
                .because(format!("the balance is {balance}, less than {}", -delta))
                .into());
        }
        if balance + delta > Count::MAX {
            return Err(Refusal::invalid(format!("delta: the balance would pass {}", Count::MAX)).into());
        }
        let (member_id, reason, actor) = (member_id.clone(), adjustment.reason.clone(), Some(cause.actor.clone()));
        wallets.enter(Entry { member_id, kind: EntryKind::Adjusted, delta, waived: 0, order_sn: None, reason, actor });
        wallets.save(tx).await?;
    }
    balance(tx, member_id).await
}

pub async fn balance(conn: &mut Conn, member: &MemberId) -> Result<Balance> {
    Ok(Balance { balance: Wallets::read(conn, &BTreeSet::from([member]), false).await?.balance(member) })
}

pub async fn ledger(conn: &mut Conn, PointFilter { member_id, paging }: &PointFilter) -> Result<PointPage> {
    let query = "SELECT CAST(id AS CHAR) AS id, kind, delta, waived, order_sn, reason, actor, created_at \
                 FROM point_entries e WHERE member_id = ?";
    let position = |entry: &PointEntry| Cursor { at: entry.created_at, id: entry.id.clone() };
    sql(query).bind(member_id).page(conn, paging, ("created_at", "e.id", Direction::NewestFirst), position).await
}

pub async fn erase_reasons(conn: &mut Conn, member: &MemberId) -> Result<()> {
    sql("UPDATE point_entries SET reason = NULL WHERE member_id = ?").bind(member).run(conn).await.map(drop)
}

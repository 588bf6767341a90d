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
    DebtRepaid,
}

impl EntryKind {
    fn name(self) -> &'static str {
        match self {
            Self::Adjusted => "adjusted",
            Self::Spent => "spent",
            Self::GivenBack => "given_back",
            Self::Rewarded => "rewarded",
            Self::RewardTakenBack => "reward_taken_back",
            Self::DebtRepaid => "debt_repaid",
        }
    }
}

struct Entry {
    member_id: MemberId,
    kind: EntryKind,
    delta: i64,
    /// The change in what the member owes.
    owed: i64,
    waived: i64,
    order_sn: Option<OrderSn>,
    reason: Option<Text>,
    actor: Option<String>,
}

impl Entry {
    fn new(member_id: &MemberId, kind: EntryKind, delta: i64) -> Self {
        Self {
            member_id: member_id.clone(),
            kind,
            delta,
            owed: 0,
            waived: 0,
            order_sn: None,
            reason: None,
            actor: None,
        }
    }
}

/// At most one of the two is above zero.
#[derive(Clone, Copy, Default)]
struct Account {
    balance: i64,
    owed: i64,
}

/// Some members' balances, and the entries to write for them.
pub struct Wallets {
    accounts: BTreeMap<MemberId, Account>,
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
        let query = "SELECT member_id, balance, owed FROM point_balances FORCE INDEX (PRIMARY) WHERE member_id IN (?)";
        let query = sql(query).list(members).push(if lock { " FOR UPDATE" } else { "" });
        let found: Vec<(MemberId, i64, i64)> = query.all(conn).await?;
        let accounts = found.into_iter().map(|(member, balance, owed)| (member, Account { balance, owed }));
        Ok(Self { accounts: accounts.collect(), entries: Vec::new() })
    }

    fn account(&self, member: &MemberId) -> Account {
        self.accounts.get(member).copied().unwrap_or_default()
    }

    pub fn balance(&self, member: &MemberId) -> i64 {
        self.account(member).balance
    }

    /// What the balance cannot cover becomes a debt. Only a credit past the largest balance is let go.
    pub fn post(&mut self, reservation: &Reservation, kind: EntryKind, due: i64) {
        if due == 0 {
            return;
        }
        let balance = self.balance(&reservation.member_id);
        let delta = (balance + due).clamp(0, Count::MAX) - balance;
        let unmoved = due - delta;
        self.enter(Entry {
            owed: (-unmoved).max(0),
            waived: unmoved.max(0),
            order_sn: Some(reservation.order_sn.clone()),
            ..Entry::new(&reservation.member_id, kind, delta)
        });
    }

    /// Any credit goes first to what the member owes.
    fn enter(&mut self, entry: Entry) {
        let account = self.accounts.entry(entry.member_id.clone()).or_default();
        account.balance += entry.delta;
        account.owed += entry.owed;
        let repaid = account.balance.min(account.owed);
        let repayment = Entry { owed: -repaid, ..Entry::new(&entry.member_id, EntryKind::DebtRepaid, -repaid) };
        self.entries.push(entry);
        if repaid > 0 {
            self.enter(repayment);
        }
    }

    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        let changed: BTreeSet<_> = self.entries.iter().map(|entry| &entry.member_id).collect();
        let changed: Vec<_> = self.accounts.iter().filter(|(member, _)| changed.contains(member)).collect();
        update_each(tx, ("point_balances", "member_id", ["balance", "owed"]), &changed, |(member, account)| {
            (*member, [&account.balance, &account.owed])
        })
        .await?;
        let now = tx.now();
        let statement = "INSERT INTO point_entries \
                         (member_id, kind, delta, owed, waived, order_sn, reason, actor, created_at) VALUES ?";
        insert(tx, statement, &self.entries, |row, entry| {
            let row = row.bind(&entry.member_id).bind(entry.kind.name()).bind(entry.delta).bind(entry.owed);
            row.bind(entry.waived).bind(&entry.order_sn).bind(&entry.reason).bind(&entry.actor).bind(now)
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
        let entry = Entry::new(member_id, EntryKind::Adjusted, delta);
        wallets.enter(Entry { reason: adjustment.reason.clone(), actor: Some(cause.actor.clone()), ..entry });
        wallets.save(tx).await?;
    }
    balance(tx, member_id).await
}

pub async fn balance(conn: &mut Conn, member: &MemberId) -> Result<Balance> {
    let Account { balance, owed } = Wallets::read(conn, &BTreeSet::from([member]), false).await?.account(member);
    Ok(Balance { balance, owed })
}

pub async fn ledger(conn: &mut Conn, PointFilter { member_id, paging }: &PointFilter) -> Result<PointPage> {
    let query = "SELECT CAST(id AS CHAR) AS id, kind, delta, owed, waived, order_sn, reason, actor, created_at \
                 FROM point_entries e WHERE member_id = ?";
    let position = |entry: &PointEntry| Cursor { at: entry.created_at, id: entry.id.clone() };
    sql(query).bind(member_id).page(conn, paging, ("created_at", "e.id", Direction::NewestFirst), position).await
}

pub async fn erase_reasons(conn: &mut Conn, member: &MemberId) -> Result<()> {
    sql("UPDATE point_entries SET reason = NULL WHERE member_id = ?").bind(member).run(conn).await.map(drop)
}

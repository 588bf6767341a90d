//! How points enter and leave members' accounts. There is no I/O here.

use std::collections::BTreeMap;

use order_types::{Count, MemberId, OrderSn, Text};

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Adjusted,
    Spent,
    GivenBack,
    Rewarded,
    RewardTakenBack,
    DebtRepaid,
}

pub struct Entry {
    pub member_id: MemberId,
    pub kind: EntryKind,
    pub delta: i64,
    /// The change in what the member owes.
    pub owed: i64,
    pub waived: i64,
    pub order_sn: Option<OrderSn>,
    pub reason: Option<Text>,
    pub actor: Option<String>,
}

impl Entry {
    pub fn new(member_id: &MemberId, kind: EntryKind, delta: i64) -> Self {
        let member_id = member_id.clone();
        Self { member_id, kind, delta, owed: 0, waived: 0, order_sn: None, reason: None, actor: None }
    }
}

/// At most one of the two is above zero.
#[derive(Clone, Copy, Default)]
pub struct Account {
    pub balance: i64,
    pub owed: i64,
}

/// Some members' accounts, and the entries that have been made in them.
pub struct Accounts {
    pub by_member: BTreeMap<MemberId, Account>,
    pub new_entries: Vec<Entry>,
}

impl Accounts {
    pub fn of(&self, member: &MemberId) -> Account {
        self.by_member.get(member).copied().unwrap_or_default()
    }

    /// What the balance cannot cover becomes a debt. Only a credit past the largest balance is let go.
    pub fn post_for_order(&mut self, member: &MemberId, order_sn: &OrderSn, kind: EntryKind, due: i64) {
        if due == 0 {
            return;
        }
        let balance = self.of(member).balance;
        let delta = (balance + due).clamp(0, Count::MAX) - balance;
        let unmoved = due - delta;
        self.enter(Entry {
            owed: (-unmoved).max(0),
            waived: unmoved.max(0),
            order_sn: Some(order_sn.clone()),
            ..Entry::new(member, kind, delta)
        });
    }

    /// Any credit goes first to what the member owes.
    pub fn enter(&mut self, entry: Entry) {
        let account = self.by_member.entry(entry.member_id.clone()).or_default();
        account.balance += entry.delta;
        account.owed += entry.owed;
        let repaid = account.balance.min(account.owed);
        let repayment = Entry { owed: -repaid, ..Entry::new(&entry.member_id, EntryKind::DebtRepaid, -repaid) };
        self.new_entries.push(entry);
        if repaid > 0 {
            self.enter(repayment);
        }
    }
}

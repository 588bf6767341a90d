//! What a stand-in provider remembers, and the switches that make it misbehave.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use crate::support::*;

#[derive(Default)]
pub struct Ledger {
    books: Mutex<Books>,
    /// While a test holds this for writing, requests take effect and their replies wait.
    pub replies: tokio::sync::RwLock<()>,
}

#[derive(Default)]
pub struct Books {
    pub trades: Vec<Trade>,
    pub refunds: Vec<Refund>,
    pub refund_requests: usize,
    /// Calls that broke the provider's rules.
    pub breaches: Vec<String>,
    /// The request first made under each id or key, and its answer.
    pub first_use: HashMap<String, (String, Value)>,
    /// `Failed` refuses them for lack of balance.
    pub new_refunds: RefundState,
    pub is_down: bool,
    pub loses_next_reply: bool,
    pub forges_replies: bool,
    /// Where the provider is also served over TLS.
    pub tls_port: u16,
    /// Links to statements are plain HTTP, whatever was asked for.
    pub has_plain_links: bool,
    /// Trades that the statement lists as paid, though they are not.
    pub falsely_listed: Vec<String>,
    /// The payment methods that were last asked for.
    pub payment_methods: Vec<String>,
}

#[derive(Clone)]
pub struct Trade {
    /// The merchant's id for it.
    pub id: String,
    pub transaction_id: String,
    pub amount: i64,
    pub currency: String,
    pub state: TradeState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TradeState {
    Open,
    Paid,
    Closed,
}

#[derive(Clone)]
pub struct Refund {
    pub key: String,
    pub id: String,
    pub trade: String,
    pub amount: i64,
    pub state: RefundState,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RefundState {
    Pending,
    #[default]
    Succeeded,
    Failed,
}

impl Ledger {
    pub fn lock(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }

    pub fn trade(&self, payment: &Value) -> Trade {
        self.lock().trade(text(payment, "id")).expect("the provider knows the payment").clone()
    }

    pub fn pay(&self, payment: &Value) {
        let mut books = self.lock();
        let trade = books.trade(text(payment, "id")).unwrap();
        assert_eq!(trade.state, TradeState::Open);
        trade.state = TradeState::Paid;
    }

    /// A paid sale that the merchant made through some other system.
    pub fn foreign_sale(&self, amount: i64) -> Trade {
        let mut books = self.lock();
        let trade = books.open(&format!("till_{}", random_hex(4)), amount, "CNY");
        trade.state = TradeState::Paid;
        trade.clone()
    }
}

impl Books {
    pub fn require(&mut self, rule: &str, holds: bool) {
        self.breaches.extend((!holds).then(|| rule.to_owned()));
    }

    /// Finds a trade by the merchant's id or the provider's.
    pub fn trade(&mut self, id: &str) -> Option<&mut Trade> {
        self.trades.iter_mut().find(|trade| trade.id == id || trade.transaction_id == id)
    }

    pub fn open(&mut self, id: &str, amount: i64, currency: &str) -> &mut Trade {
        if self.trade(id).is_none() {
            let transaction_id = format!("t{}", random_hex(10));
            self.trades.push(Trade {
                id: id.into(),
                transaction_id,
                amount,
                currency: currency.into(),
                state: TradeState::Open,
            });
        }
        self.trade(id).unwrap()
    }

    /// An id may be used again only for the very same request.
    pub fn same_as_before(&mut self, id: &str, request: &str) {
        let is_same = self.first_use.entry(id.into()).or_insert((request.into(), Value::Null)).0 == request;
        self.require("a repeat must not change its fields", is_same);
    }

    /// Makes a new refund, or gives `None` for lack of balance.
    pub fn refund(&mut self, transaction: &str, key: &str, amount: i64) -> Option<Refund> {
        let trade = self.trade(transaction).unwrap().clone();
        let live = self.refunds.iter().filter(|refund| refund.trade == trade.id && refund.state != RefundState::Failed);
        let total = live.map(|refund| refund.amount).sum::<i64>() + amount;
        self.require(
            "refunds must stay within what was paid",
            trade.state == TradeState::Paid && amount > 0 && total <= trade.amount,
        );
        let refund = Refund {
            key: key.into(),
            id: format!("r{}", random_hex(8)),
            trade: trade.id,
            amount,
            state: self.new_refunds,
        };
        let made = (refund.state != RefundState::Failed).then_some(refund);
        self.refunds.extend(made.clone());
        made
    }

    pub fn refund_under(&self, key: &str) -> Option<Refund> {
        self.refunds.iter().find(|refund| refund.key == key).cloned()
    }

    /// The paid trades, and then each refund with its trade.
    pub fn statement(&self) -> Vec<(&Trade, Option<&Refund>)> {
        let is_listed = |trade: &&Trade| trade.state == TradeState::Paid || self.falsely_listed.contains(&trade.id);
        let paid = self.trades.iter().filter(is_listed).map(|trade| (trade, None));
        let refunds = self
            .refunds
            .iter()
            .map(|refund| (self.trades.iter().find(|trade| trade.id == refund.trade).unwrap(), Some(refund)));
        paid.chain(refunds).collect()
    }
}

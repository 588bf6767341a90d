//! The one write path: lock the orders, decide each command in turn, and store the decisions together.

use std::collections::{HashMap, HashSet};

use order_domain::{Command, Decision, Order, decide};
use order_fsm::Event;
use order_fsm::order::OrderStatus;
use order_store::{Conn, Error, Locking, Result, Tx, cas};
use order_types::{Actor, Code, OrderSn, Refusal, Timestamp};

use crate::orders::{self, Orders};
use crate::writes::{self, Step};

pub struct OrderBatch {
    /// As the decisions so far have left them.
    orders: Orders,
    /// Those that another transaction holds.
    skipped: HashSet<OrderSn>,
    /// A round has at most one step for each order, so each of its statements names an order once.
    rounds: Vec<Vec<Step>>,
    steps_so_far: HashMap<OrderSn, usize>,
    now: Timestamp,
}

impl OrderBatch {
    pub async fn load(tx: &mut Tx, sns: &[&OrderSn], locking: Locking) -> Result<Self> {
        let orders = orders::load_all(tx, sns, locking).await?;
        let skipped = find_skipped(tx, sns, &orders, locking).await?;
        Ok(Self { skipped, ..Self::of(orders, tx.now()) })
    }

    /// For orders that the transaction has just stored.
    pub(crate) fn of(orders: Orders, now: Timestamp) -> Self {
        Self { orders, skipped: HashSet::new(), rounds: Vec::new(), steps_so_far: HashMap::new(), now }
    }

    pub fn order(&self, sn: &OrderSn) -> Result<&Order> {
        match self.orders.get(sn) {
            Some(order) => Ok(order),
            None if self.skipped.contains(sn) => Err(Error::Locked),
            None => Err(Refusal::not_found("order", sn).into()),
        }
    }

    /// Later commands on the order see this one's effect. A refused command has none.
    pub fn decide(&mut self, sn: &OrderSn, command: Command, actor: &Actor) -> Result<&Decision> {
        let event = command.action.order_event();
        let outcome = decide(self.order(sn)?, command, &actor.principal, self.now);
        if let Some((event, label)) = event.zip(label_without_change(&outcome)) {
            cas::transitions::<OrderStatus>(event.name(), label).increment(1);
        }
        let decision = outcome?;
        let before = self.orders.insert(sn.clone(), decision.order.clone()).expect("the order was just read");
        let steps_so_far = self.steps_so_far.entry(sn.clone()).or_default();
        if *steps_so_far == self.rounds.len() {
            self.rounds.push(Vec::new());
        }
        let round = &mut self.rounds[*steps_so_far];
        *steps_so_far += 1;
        round.push(Step { before, decision, actor: actor.clone() });
        Ok(&round[round.len() - 1].decision)
    }

    /// Returns the orders as they now stand.
    pub async fn save(self, tx: &mut Tx) -> Result<Orders> {
        for round in &self.rounds {
            writes::store(tx, round).await?;
        }
        Ok(self.orders)
    }
}

/// A read that skips locked rows cannot tell them from missing ones.
async fn find_skipped(
    conn: &mut Conn,
    sns: &[&OrderSn],
    loaded: &Orders,
    locking: Locking,
) -> Result<HashSet<OrderSn>> {
    if locking != Locking::SkipLocked {
        return Ok(HashSet::new());
    }
    let absent: Vec<&OrderSn> = sns.iter().copied().filter(|sn| !loaded.contains_key(sn)).collect();
    Ok(orders::versions(conn, &absent, Locking::None).await?.into_keys().collect())
}

/// How the metrics name an event that never reaches the compare-and-swap.
fn label_without_change(outcome: &Result<Decision, Refusal>) -> Option<&'static str> {
    match outcome {
        Ok(decision) if !decision.is_change() => Some("idempotent"),
        Err(refusal) if refusal.code == Code::IllegalTransition => Some("illegal"),
        _ => None,
    }
}

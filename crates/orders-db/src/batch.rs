//! The one write path: lock the orders, decide each command in turn, and store the decisions together.

use std::collections::HashMap;

use order_domain::{Command, Decision, FollowUp, Order, decide};
use order_fsm::Event;
use order_fsm::order::OrderStatus;
use order_store::{Conn, Error, Locking, Result, SqlBuilder, Statement, Tx, cas};
use order_types::{Actor, Code, MemberId, OrderSn, Principal, Refusal, Timestamp};

use crate::loaded::Orders;
use crate::orders;
use crate::writes::{self, Step};

pub struct OrderBatch {
    /// As the decisions so far have left them.
    orders: Orders,
    /// Those that another transaction holds, and their members.
    skipped: HashMap<OrderSn, MemberId>,
    /// A round has at most one step for each order, so each of its statements names an order once.
    rounds: Vec<Vec<Step>>,
    steps_so_far: HashMap<OrderSn, usize>,
    follow_ups: Vec<(FollowUp, Actor)>,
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
        Self {
            orders,
            skipped: HashMap::new(),
            rounds: Vec::new(),
            steps_so_far: HashMap::new(),
            follow_ups: Vec::new(),
            now,
        }
    }

    /// Another buyer's order is indistinguishable from none, also while it is locked.
    pub fn order(&self, sn: &OrderSn, viewer: &Principal) -> Result<&Order> {
        if self.skipped.get(sn).is_some_and(|owner| viewer.may_see(owner)) {
            return Err(Error::Locked);
        }
        let order = self.orders.get(sn).filter(|order| viewer.may_see(&order.member_id));
        Ok(order.ok_or_else(|| Refusal::not_found("order", sn))?)
    }

    /// Later commands on the order see this one's effect. A refused command has none.
    pub fn decide(&mut self, sn: &OrderSn, command: Command, actor: &Actor) -> Result<&Decision> {
        let event = command.action.order_event();
        let outcome = decide(self.order(sn, &actor.principal)?, command, &actor.principal, self.now);
        if let Some((event, label)) = event.zip(label_without_change(&outcome)) {
            cas::transitions::<OrderStatus>(event.name(), label).increment(1);
        }
        let decision = outcome?;
        if let Some(follow_up) = &decision.follow_up {
            self.follow_ups.push((follow_up.clone(), Actor { principal: Principal::System, ..actor.clone() }));
        }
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
    pub async fn save(mut self, tx: &mut Tx) -> Result<Orders> {
        self.decide_follow_ups(tx).await?;
        for round in &self.rounds {
            writes::store(tx, round).await?;
        }
        Ok(self.orders)
    }

    /// A follow-up belongs to a decision that has been made, so it waits for its order and must not be refused.
    async fn decide_follow_ups(&mut self, tx: &mut Tx) -> Result<()> {
        while let Some((FollowUp { sn, action }, actor)) = self.follow_ups.pop() {
            if !self.orders.contains_key(&sn) {
                self.skipped.remove(&sn);
                self.orders.extend(orders::load_all(tx, &[&sn], Locking::Wait).await?);
            }
            self.decide(&sn, action.into(), &actor).map_err(Error::internal)?;
        }
        Ok(())
    }
}

/// A read that skips locked rows cannot tell them from missing ones.
async fn find_skipped(
    conn: &mut Conn,
    sns: &[&OrderSn],
    loaded: &Orders,
    locking: Locking,
) -> Result<HashMap<OrderSn, MemberId>> {
    if locking != Locking::SkipLocked {
        return Ok(HashMap::new());
    }
    let absent = sns.iter().filter(|sn| !loaded.contains_key(sn));
    let select = SqlBuilder::new("SELECT sn, member_id FROM orders FORCE INDEX (PRIMARY) WHERE sn IN ").list(absent);
    Ok(select.all(conn).await?.into_iter().collect())
}

/// How the metrics name an event that never reaches the compare-and-swap.
fn label_without_change(outcome: &Result<Decision, Refusal>) -> Option<&'static str> {
    match outcome {
        Ok(decision) if !decision.is_change() => Some("idempotent"),
        Err(refusal) if refusal.code == Code::IllegalTransition => Some("illegal"),
        _ => None,
    }
}

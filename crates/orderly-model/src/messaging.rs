//! The way from a committed change to inventory, and inventory itself. Each order is for one unit.

use std::collections::{BTreeMap, BTreeSet};

use order_fsm::Status;
use order_fsm::reservation::{ReservationEvent, ReservationStatus};

use crate::Safeguards;

pub type Sn = u8;
/// What an order, as it stands, asks of its reservation.
pub type Implied = Option<ReservationEvent>;
type News = (Sn, Implied);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Messaging {
    /// The outbox table or, with that switched off, the winner's memory.
    unpublished: BTreeSet<News>,
    unsettled: BTreeSet<Sn>,
    broker: BTreeSet<News>,
    pub reservations: BTreeMap<Sn, ReservationStatus>,
    pub available: i8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// With `again`, the sender dies before it learns of its success, so the message will repeat.
    Publish {
        news: News,
        again: bool,
    },
    Deliver {
        news: News,
        again: bool,
    },
    Resettle(Sn),
    WipeBroker,
    CrashBeforePublishing,
}

impl Messaging {
    pub fn with_stock(available: i8) -> Self {
        Self { available, ..Self::default() }
    }

    /// Part of the winner's transaction.
    pub fn announce(&mut self, sn: Sn, implied: Implied, guards: Safeguards) {
        self.unpublished.insert((sn, implied));
        if guards.outbox && guards.resettle_pass {
            self.unsettled.insert(sn);
        }
    }

    pub fn reserve(&mut self, sn: Sn) -> bool {
        if !self.reservations.contains_key(&sn) && self.available > 0 {
            self.available -= 1;
            self.reservations.insert(sn, ReservationStatus::Reserved);
        }
        self.holds(sn)
    }

    pub fn holds(&self, sn: Sn) -> bool {
        self.reservations.get(&sn).is_some_and(|&status| status != ReservationStatus::Released)
    }

    pub fn conserves(&self, stock: i8) -> bool {
        self.available >= 0
            && self.available + self.reservations.keys().filter(|&&sn| self.holds(sn)).count() as i8 == stock
    }

    pub fn steps(&self, guards: Safeguards) -> Vec<Step> {
        let mut steps = Vec::new();
        for again in [false, true] {
            steps.extend(self.unpublished.iter().map(|&news| Step::Publish { news, again }));
            steps.extend(self.broker.iter().map(|&news| Step::Deliver { news, again }));
        }
        steps.extend(self.unsettled.iter().map(|&sn| Step::Resettle(sn)));
        // Each experiment is left with only the fault that its mechanism is there for.
        steps.push(if guards.outbox { Step::WipeBroker } else { Step::CrashBeforePublishing });
        steps
    }

    /// `implied_for` reads the orders database, where an order that was never placed counts as closed.
    pub fn take(&mut self, step: Step, guards: Safeguards, implied_for: impl Fn(Sn) -> Implied) {
        match step {
            Step::Publish { news, again } => {
                self.broker.insert(news);
                self.unpublished.retain(|&other| again || other != news);
            }
            Step::Deliver { news, again } => {
                self.settle(news, guards);
                self.broker.retain(|&other| again || other != news);
            }
            Step::Resettle(sn) => {
                self.settle((sn, implied_for(sn)), guards);
                self.unsettled.remove(&sn);
            }
            Step::WipeBroker => self.broker.clear(),
            Step::CrashBeforePublishing => self.unpublished.clear(),
        }
    }

    /// With the faults over, lets the background work run until none is left.
    pub fn drain(&mut self, guards: Safeguards, implied_for: impl Fn(Sn) -> Implied) {
        while let [step, _, ..] = self.steps(guards)[..] {
            let step = self.steps(guards).into_iter().find(|step| matches!(step, Step::Publish { .. })).unwrap_or(step);
            self.take(step, guards, &implied_for);
        }
    }

    fn settle(&mut self, (sn, implied): News, guards: Safeguards) {
        let Some(event) = implied else { return };
        match self.reservations.get(&sn).map(|current| current.on(event)) {
            Some(Ok(transition)) if transition.changed => {
                self.available += i8::from(transition.to == ReservationStatus::Released);
                self.reservations.insert(sn, transition.to);
            }
            None if event == ReservationEvent::Release && guards.release_marker => {
                self.reservations.insert(sn, ReservationStatus::Released);
            }
            _ => {}
        }
    }
}

//! The way from a committed change to inventory, and inventory itself. Each order is for one unit.

use std::collections::{BTreeMap, BTreeSet};

use crate::Safeguards;

pub type Sn = u8;

/// Where an order's unit should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Reserved,
    Sold,
    Shipped,
    Available,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub sn: Sn,
    pub version: u8,
    pub unit: Unit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Messaging {
    /// The log beyond the broker's cursor or, with the log switched off, the winner's memory.
    unpublished: Vec<Target>,
    /// The log beyond the cursor of the safety pass.
    unconfirmed: Vec<Target>,
    broker: BTreeSet<Target>,
    pub reservations: BTreeMap<Sn, Target>,
    pub available: i8,
}

/// With `again`, the sender dies before it learns of its success, so the message will repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Publish { again: bool },
    Deliver { target: Target, again: bool },
    SafetyPass { again: bool },
    WipeBroker,
    CrashBeforePublishing,
}

impl Messaging {
    pub fn with_stock(available: i8) -> Self {
        Self { available, ..Self::default() }
    }

    /// Part of the winner's transaction.
    pub fn append(&mut self, target: Target, guards: Safeguards) {
        self.unpublished.push(target);
        if guards.event_log && guards.safety_pass {
            self.unconfirmed.push(target);
        }
    }

    pub fn reserve(&mut self, sn: Sn) -> bool {
        if self.available == 0 {
            return false;
        }
        self.available -= 1;
        self.reservations.insert(sn, Target { sn, version: 0, unit: Unit::Reserved });
        true
    }

    pub fn holds(&self, sn: Sn) -> bool {
        self.reservations.get(&sn).is_some_and(|held| held.unit != Unit::Available)
    }

    pub fn conserves(&self, stock: i8) -> bool {
        let held = self.reservations.keys().filter(|&&sn| self.holds(sn)).count() as i8;
        self.available >= 0 && self.available + held == stock
    }

    pub fn steps(&self, guards: Safeguards) -> Vec<Step> {
        let mut steps = Vec::new();
        for again in [false, true] {
            steps.extend(self.unpublished.first().map(|_| Step::Publish { again }));
            steps.extend(self.unconfirmed.first().map(|_| Step::SafetyPass { again }));
            steps.extend(self.broker.iter().map(|&target| Step::Deliver { target, again }));
        }
        // Each experiment is left with only the fault that its mechanism is there for.
        steps.push(if guards.event_log { Step::WipeBroker } else { Step::CrashBeforePublishing });
        steps
    }

    pub fn take(&mut self, step: Step, guards: Safeguards) {
        match step {
            Step::Publish { again } => {
                let target = if again { self.unpublished[0] } else { self.unpublished.remove(0) };
                self.broker.insert(target);
            }
            Step::Deliver { target, again } => {
                self.apply(target, guards);
                if !again {
                    self.broker.remove(&target);
                }
            }
            Step::SafetyPass { again } => {
                let target = if again { self.unconfirmed[0] } else { self.unconfirmed.remove(0) };
                self.apply(target, guards);
            }
            Step::WipeBroker => self.broker.clear(),
            Step::CrashBeforePublishing => self.unpublished.clear(),
        }
    }

    /// With the faults over, lets the background work run until none is left.
    pub fn drain(&mut self, guards: Safeguards) {
        while let [step, _, ..] = self.steps(guards)[..] {
            self.take(step, guards);
        }
    }

    pub fn apply(&mut self, target: Target, guards: Safeguards) {
        let held = self.reservations[&target.sn];
        if target.version > held.version || !guards.target_version {
            self.available += i8::from(target.unit == Unit::Available) - i8::from(held.unit == Unit::Available);
            self.reservations.insert(target.sn, target);
        }
    }
}

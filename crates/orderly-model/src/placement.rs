//! Up to three copies of one request, sent at any time, against the pass that checks new numbers and a rival buyer.

use std::collections::BTreeSet;

use stateright::{Model, Property};

use crate::Safeguards;
use crate::messaging::{Messaging, Sn, Step, Target, Unit};

const COPIES_MAX: usize = 3;

pub struct PlacementModel {
    pub guards: Safeguards,
    pub stock: i8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    sent: usize,
    /// Those that have not ended. They are kept sorted, as it does not matter which is which.
    copies: Vec<RequestCopy>,
    orders: BTreeSet<Sn>,
    tombstones: BTreeSet<Sn>,
    /// The numbers that batch rows list.
    unchecked: BTreeSet<Sn>,
    /// A number that the pass has found no order for, and has yet to act on.
    suspect: Option<Sn>,
    /// Inventory finds a request's reservation for ten minutes or more. Those below this number are past that.
    forgotten_below: Sn,
    rival_holds_unit: bool,
    acknowledged: Option<Sn>,
    /// The buyer's last copy was refused, and no other was still awaited.
    was_told_no: bool,
    was_refused_for_own_unit: bool,
    rest: Messaging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct RequestCopy {
    stage: Stage,
    /// False once the buyer has hung up, or has been answered.
    is_awaited: bool,
    /// Whether no other copy was awaited when it was sent, and none has been sent since.
    is_last_word: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    ReadKey,
    Reserve,
    CheckBuyer(Sn),
    Insert(Sn),
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Send,
    /// A copy takes its next step. Any time may pass between two.
    Proceed(usize),
    /// To the protocol, a call that times out is the same: the step may yet happen, and nobody waits for it.
    HangUp(usize),
    Crash(usize),
    LookForOrder(Sn),
    WriteTombstone,
    /// The tombstone's transaction commits, and its batch row is deleted later.
    DeleteBatchRow(Sn),
    ForgetRequest,
    RivalBuysOrCancels,
    Background(Step),
}

const ENDED: RequestCopy = RequestCopy { stage: Stage::Ended, is_awaited: false, is_last_word: false };

impl State {
    fn send(&mut self) {
        let is_last_word = self.copies.iter().all(|copy| !copy.is_awaited);
        for copy in &mut self.copies {
            copy.is_last_word = false;
        }
        self.copies.push(RequestCopy { stage: Stage::ReadKey, is_awaited: true, is_last_word });
        self.sent += 1;
        self.was_told_no = false;
    }

    fn proceed(&mut self, copy: RequestCopy, guards: Safeguards) -> Stage {
        match copy.stage {
            Stage::ReadKey if self.orders.is_empty() => Stage::Reserve,
            Stage::ReadKey => self.acknowledge(self.orders.first().copied()),
            Stage::Reserve => self.reserve(copy, guards),
            Stage::CheckBuyer(sn) if copy.is_awaited || !guards.hang_up_check => Stage::Insert(sn),
            Stage::Insert(sn) => self.insert(sn, guards),
            Stage::CheckBuyer(_) | Stage::Ended => Stage::Ended,
        }
    }

    fn reserve(&mut self, copy: RequestCopy, guards: Safeguards) -> Stage {
        let next_sn = self.rest.reservations.len() as Sn;
        let own = (self.forgotten_below..next_sn).find(|&sn| self.rest.holds(sn));
        if let Some(sn) = own.filter(|_| guards.idempotent_reserve) {
            return Stage::CheckBuyer(sn);
        }
        if self.rest.reserve(next_sn) {
            self.unchecked.extend(guards.batch_list.then_some(next_sn));
            return Stage::CheckBuyer(next_sn);
        }
        // A copy that has stalled for that long has no buyer left to hear this.
        if self.forgotten_below == 0 {
            self.was_refused_for_own_unit |= own.is_some();
            self.was_told_no |= copy.is_awaited && copy.is_last_word;
        }
        Stage::Ended
    }

    fn insert(&mut self, sn: Sn, guards: Safeguards) -> Stage {
        if guards.unique_key && !self.orders.is_empty() {
            return self.acknowledge(self.orders.first().copied());
        }
        if self.tombstones.contains(&sn) && guards.tombstone {
            return Stage::Ended;
        }
        self.orders.insert(sn);
        self.acknowledge(Some(sn))
    }

    fn acknowledge(&mut self, sn: Option<Sn>) -> Stage {
        self.acknowledged = sn;
        Stage::Ended
    }

    fn write_tombstone(&mut self, sn: Sn, guards: Safeguards) {
        let is_placed = self.orders.contains(&sn) && guards.tombstone;
        if !is_placed && self.tombstones.insert(sn) {
            self.rest.append(Target { sn, version: 1, unit: Unit::Available }, guards);
        }
    }

    fn is_decided(&self, sn: Sn) -> bool {
        self.orders.contains(&sn) || self.tombstones.contains(&sn)
    }

    /// Where things end if every gateway dies now, and stray reserves still arrive.
    fn at_rest(&self, guards: Safeguards) -> Self {
        let mut state = self.clone();
        for copy in self.copies.iter().filter(|copy| copy.stage == Stage::Reserve) {
            state.reserve(*copy, guards);
        }
        for sn in std::mem::take(&mut state.unchecked) {
            state.write_tombstone(sn, guards);
        }
        state.rest.drain(guards);
        state
    }
}

impl Model for PlacementModel {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State { rest: Messaging::with_stock(self.stock), ..State::default() }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend((state.sent < COPIES_MAX).then_some(Action::Send));
        for index in 0..state.copies.len() {
            actions.extend([Action::Proceed(index), Action::HangUp(index), Action::Crash(index)]);
        }
        for &sn in &state.unchecked {
            actions.push(if state.is_decided(sn) { Action::DeleteBatchRow(sn) } else { Action::LookForOrder(sn) });
        }
        actions.extend([Action::WriteTombstone, Action::ForgetRequest, Action::RivalBuysOrCancels]);
        actions.extend(state.rest.steps(self.guards).into_iter().map(Action::Background));
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        match action {
            Action::Send => state.send(),
            Action::Proceed(index) => {
                let copy = last.copies[index];
                state.copies[index].stage = state.proceed(copy, self.guards);
            }
            Action::HangUp(index) => state.copies[index] = RequestCopy { stage: last.copies[index].stage, ..ENDED },
            Action::Crash(index) => state.copies[index] = ENDED,
            Action::LookForOrder(sn) => state.suspect = Some(sn),
            Action::WriteTombstone => {
                let sn = state.suspect.take()?;
                state.write_tombstone(sn, self.guards);
            }
            Action::DeleteBatchRow(sn) => drop(state.unchecked.remove(&sn)),
            Action::ForgetRequest if last.is_decided(last.forgotten_below) => state.forgotten_below += 1,
            Action::RivalBuysOrCancels if last.rival_holds_unit || last.rest.available > 0 => {
                state.rest.available += if last.rival_holds_unit { 1 } else { -1 };
                state.rival_holds_unit = !last.rival_holds_unit;
            }
            Action::ForgetRequest | Action::RivalBuysOrCancels => return None,
            Action::Background(step) => state.rest.take(step, self.guards),
        }
        state.copies.retain(|copy| copy.stage != Stage::Ended);
        state.copies.sort();
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("one key, one order", |_, state: &State| state.orders.len() <= 1),
            Property::always("an acknowledged order exists", |_, state: &State| {
                state.acknowledged.is_none_or(|sn| state.orders.contains(&sn))
            }),
            Property::always("every order has its stock", |model: &Self, state: &State| {
                let stock = model.stock - i8::from(state.rival_holds_unit);
                state.rest.conserves(stock) && state.orders.iter().all(|&sn| state.rest.holds(sn))
            }),
            Property::always("no copy is refused for the unit that its twin holds", |_, state: &State| {
                !state.was_refused_for_own_unit
            }),
            Property::always("a buyer who was told no has no order", |_, state: &State| {
                !state.was_told_no || state.orders.is_empty()
            }),
            Property::always("in the end only orders hold stock", |model: &Self, state: &State| {
                let end = state.at_rest(model.guards);
                end.rest.reservations.keys().all(|sn| !end.rest.holds(*sn) || end.orders.contains(sn))
            }),
            Property::sometimes("a third number is placed", |_, state: &State| state.acknowledged == Some(2)),
        ]
    }
}

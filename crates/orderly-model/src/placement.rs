//! One key, retried up to three times, against the sweep and a rival who wants the same stock.

use order_fsm::Status;
use order_fsm::placement::{PlacementEvent, PlacementStatus};
use order_fsm::reservation::ReservationEvent;
use stateright::{Model, Property};

use crate::Safeguards;
use crate::messaging::{Implied, Messaging, Sn, Step};

const ATTEMPTS_MAX: usize = 3;
const STOCK: i8 = 2;
const RIVALS: [Sn; 2] = [100, 101];

pub struct PlacementModel(pub Safeguards);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// By order number. The last is the key's current one.
    attempts: Vec<Attempt>,
    acknowledged: Option<Sn>,
    rest: Messaging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Attempt {
    status: PlacementStatus,
    /// Its one `Reserve` is on its way, and may arrive at any later time.
    is_reserving: bool,
    gateway: Gateway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gateway {
    Waiting,
    Ending(PlacementEvent),
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// The client sends its request. An attempt that is still started is taken to have lapsed.
    Claim,
    ReserveArrives(Sn),
    ReserveIsLost(Sn),
    TimeOut(Sn),
    Finish(Sn),
    Crash(Sn),
    Sweep(Sn),
    RivalBuys(Sn),
    Background(Step),
}

impl State {
    /// The CAS on one attempt.
    fn end(&mut self, sn: Sn, event: PlacementEvent, guards: Safeguards) -> bool {
        let attempt = &mut self.attempts[usize::from(sn)];
        let Some(transition) = attempt.status.on(event).ok().filter(|transition| transition.changed) else {
            return false;
        };
        attempt.status = transition.to;
        if event == PlacementEvent::Abandon {
            self.rest.announce(sn, Some(ReservationEvent::Release), guards);
        }
        true
    }

    fn orders(&self) -> impl Iterator<Item = Sn> + '_ {
        (0..).zip(&self.attempts).filter(|(_, attempt)| attempt.status == PlacementStatus::Placed).map(|(sn, _)| sn)
    }

    fn implied_for(&self) -> impl Fn(Sn) -> Implied + use<> {
        let orders: Vec<_> = self.orders().collect();
        move |sn| (!orders.contains(&sn)).then_some(ReservationEvent::Release)
    }

    /// Where things end if every gateway dies now, and stray reserves arrive as late as they can.
    fn settled(&self, guards: Safeguards) -> Self {
        let (mut state, sns) = (self.clone(), 0..self.attempts.len() as Sn);
        for sn in sns.clone() {
            state.end(sn, PlacementEvent::Abandon, guards);
        }
        state.rest.drain(guards, state.implied_for());
        for sn in sns.filter(|&sn| self.attempts[usize::from(sn)].is_reserving) {
            state.rest.reserve(sn);
        }
        state
    }
}

impl Model for PlacementModel {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State { attempts: Vec::new(), acknowledged: None, rest: Messaging::with_stock(STOCK) }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.push(Action::Claim);
        for sn in 0..state.attempts.len() as Sn {
            use Action::*;
            actions.extend([ReserveArrives, ReserveIsLost, TimeOut, Finish, Crash, Sweep].map(|action| action(sn)));
        }
        actions.extend(RIVALS.into_iter().find(|&sn| !state.rest.holds(sn)).map(Action::RivalBuys));
        actions.extend(state.rest.steps(self.0).into_iter().map(Action::Background));
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let (mut state, guards) = (last.clone(), self.0);
        match action {
            Action::Claim if last.attempts.last().is_some_and(|current| current.status == PlacementStatus::Placed) => {
                state.acknowledged = Some(last.attempts.len() as Sn - 1);
            }
            Action::Claim if last.attempts.len() < ATTEMPTS_MAX => {
                if let Some(current) = (last.attempts.len() as Sn).checked_sub(1) {
                    state.end(current, PlacementEvent::Abandon, guards);
                }
                state.attempts.push(Attempt {
                    status: PlacementStatus::Started,
                    is_reserving: true,
                    gateway: Gateway::Waiting,
                });
            }
            Action::Claim => return None,
            Action::ReserveArrives(sn) | Action::ReserveIsLost(sn) => {
                let attempt = &mut state.attempts[usize::from(sn)];
                std::mem::take(&mut attempt.is_reserving).then_some(())?;
                if action == Action::ReserveArrives(sn) {
                    let ending = if state.rest.reserve(sn) { PlacementEvent::Place } else { PlacementEvent::Refuse };
                    if attempt.gateway == Gateway::Waiting {
                        attempt.gateway = Gateway::Ending(ending);
                    }
                }
            }
            // Also after the reserve has arrived: then it is the answer that was lost.
            Action::TimeOut(sn) => {
                let gateway = &mut state.attempts[usize::from(sn)].gateway;
                *gateway = (*gateway != Gateway::Gone).then_some(Gateway::Ending(PlacementEvent::Abandon))?;
            }
            Action::Finish(sn) => {
                let gateway = std::mem::replace(&mut state.attempts[usize::from(sn)].gateway, Gateway::Gone);
                let Gateway::Ending(event) = gateway else { return None };
                if state.end(sn, event, guards) && event == PlacementEvent::Place {
                    state.acknowledged = Some(sn);
                }
            }
            Action::Crash(sn) => state.attempts[usize::from(sn)].gateway = Gateway::Gone,
            Action::Sweep(sn) => state.end(sn, PlacementEvent::Abandon, guards).then_some(())?,
            Action::RivalBuys(sn) => state.rest.reserve(sn).then_some(())?,
            Action::Background(step) => state.rest.take(step, guards, last.implied_for()),
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("one key, one order", |_, state: &State| state.orders().count() <= 1),
            Property::always("an acknowledged order exists", |_, state: &State| {
                state.acknowledged.is_none_or(|sn| state.orders().eq([sn]))
            }),
            Property::always("every order has its stock", |_, state: &State| {
                state.rest.conserves(STOCK) && state.orders().all(|sn| state.rest.holds(sn))
            }),
            Property::always("in the end only orders hold stock", |model: &Self, state: &State| {
                let end = state.settled(model.0);
                (0..end.attempts.len() as Sn).filter(|&sn| end.rest.holds(sn)).eq(end.orders())
            }),
            Property::sometimes("a third attempt is placed", |_, state: &State| state.acknowledged == Some(2)),
            Property::sometimes("an attempt is refused", |_, state: &State| {
                state.attempts.iter().any(|attempt| attempt.status == PlacementStatus::Refused)
            }),
        ]
    }
}

//! Two paid orders for one SKU at two locations: parcels, voids, refunds, transfers, backorders and moves.
//!
//! Each of these is for one unit. A parcel that takes grants in its own transaction is here two steps, with a target
//! between them that need not arrive.

use order_fsm::Status;
use order_fsm::order::{OrderEvent, OrderStatus};
use stateright::{Model, Property};

use crate::Safeguards;

/// In order of priority.
const LOCATIONS: [Location; 2] = [0, 1];
/// Of the orders, which are placed in turn.
const QUANTITIES: [i8; 2] = [2, 1];

pub struct FulfilmentModel(pub Safeguards);

type Location = usize;
type ByLocation = [i8; 2];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    purchases: Vec<Purchase>,
    available: ByLocation,
    /// What deliveries and transfers have really left at each location.
    supplied: ByLocation,
    /// The first order as a slow packer read it. Every other write reads and commits in one step.
    packers_copy: Option<Order>,
    left: Budget,
}

/// How many more times each may happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Budget {
    deliveries: u8,
    transfers: u8,
    moves: u8,
    voids: u8,
    slow_reads: u8,
}

/// An order, its reservation, and the messages between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Purchase {
    order: Order,
    reservation: Reservation,
    /// Any of these may arrive at any time, any number of times. So may the offers.
    targets: Vec<Order>,
    offers: Vec<Grant>,
    /// What the parcels and the refunds say, whatever the order's allocation does.
    sent: i8,
    refunded: i8,
}

/// A copy of it serves as its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Order {
    status: OrderStatus,
    version: u8,
    on_shelf: ByLocation,
    waiting: i8,
    gone: ByLocation,
    grants_taken: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Reservation {
    target: Order,
    open_grants: Vec<Grant>,
    grants_made: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grant {
    number: u8,
    /// `None` fills a backorder.
    from: Option<Location>,
    to: Location,
}

/// The first field is the order, where there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Place,
    DeliverTo(Location),
    TransferFrom(Location),
    SendFrom(usize, Location),
    VoidFrom(usize, Location),
    Refund(usize),
    /// The gateway asks on the strength of a read that may be of any age, and may die before it uses the grant.
    RequestMoveTo(usize, Location),
    TakeGrant(usize, Grant),
    ApplyTarget(usize, u8),
    SlowPackerReads,
    SlowPackerSendsFrom(Location),
}

fn other(location: Location) -> Location {
    1 - location
}

fn total(units: ByLocation) -> i8 {
    units[0] + units[1]
}

impl Order {
    fn is_to_ship(&self) -> bool {
        self.status == OrderStatus::PendingShipment
    }

    fn units_at(&self, location: Location) -> i8 {
        self.on_shelf[location] + self.gone[location]
    }
}

impl Reservation {
    /// A fill is held only while a unit still waits. A move is held at both of its ends.
    fn held_at(&self, location: Location, guards: Safeguards) -> i8 {
        let mut held = self.target.units_at(location);
        let mut waiting = self.target.waiting;
        for grant in &self.open_grants {
            let is_fill = grant.from.is_none();
            if is_fill && waiting == 0 {
                continue;
            }
            waiting -= i8::from(is_fill);
            held += i8::from(grant.to == location && guards.grant_hold);
        }
        held
    }

    fn has_backorder(&self) -> bool {
        let fills = self.open_grants.iter().filter(|grant| grant.from.is_none()).count();
        self.target.waiting > fills as i8
    }
}

impl Purchase {
    fn new(order: Order) -> Self {
        let reservation = Reservation { target: order, open_grants: Vec::new(), grants_made: 0 };
        Self { order, reservation, targets: Vec::new(), offers: Vec::new(), sent: 0, refunded: 0 }
    }

    /// The write that leaves nothing to send ships the order, or closes it if no parcel has left.
    fn commit(&mut self, mut order: Order) {
        if order.is_to_ship() && total(order.on_shelf) + order.waiting == 0 {
            let event = if total(order.gone) > 0 { OrderEvent::Ship } else { OrderEvent::RefundClose };
            order.status = order.status.on(event).expect("the order is to ship").to;
        }
        order.version = self.order.version + 1;
        self.order = order;
        self.targets.push(order);
    }

    /// Decides on the order as it was `read`, and commits if the CAS matches.
    fn send(&mut self, mut read: Order, location: Location, guards: Safeguards) -> Option<()> {
        let is_same_version = read.version == self.order.version || !guards.version_check;
        let is_match = read.status == self.order.status && is_same_version;
        if !is_match || !read.is_to_ship() || read.on_shelf[location] == 0 {
            return None;
        }
        read.on_shelf[location] -= 1;
        read.gone[location] += 1;
        self.sent += 1;
        self.commit(read);
        Some(())
    }

    fn void(&mut self, location: Location) -> Option<()> {
        let mut order = self.order;
        if !order.is_to_ship() || order.gone[location] == 0 {
            return None;
        }
        order.gone[location] -= 1;
        order.on_shelf[location] += 1;
        self.sent -= 1;
        self.commit(order);
        Some(())
    }

    /// Gives up an unsent unit, as an approved cancellation also does. One that waits goes first.
    fn refund(&mut self) -> Option<()> {
        let mut order = self.order;
        if order.waiting > 0 {
            order.waiting -= 1;
        } else {
            let location = LOCATIONS.into_iter().find(|&location| order.on_shelf[location] > 0)?;
            order.on_shelf[location] -= 1;
        }
        self.refunded += 1;
        self.commit(order);
        Some(())
    }

    fn take_grant(&mut self, grant: Grant, guards: Safeguards) {
        let mut order = self.order;
        let is_in_turn = grant.number == order.grants_taken + 1 || !guards.grant_numbers;
        if order.status == OrderStatus::Closed || !is_in_turn {
            return;
        }
        let source = match grant.from {
            Some(from) => &mut order.on_shelf[from],
            None => &mut order.waiting,
        };
        let moved = (*source).min(1);
        *source -= moved;
        order.on_shelf[grant.to] += if guards.grant_clamp { moved } else { 1 };
        order.grants_taken = order.grants_taken.max(grant.number);
        self.commit(order);
    }

    /// Drops the messages that can never again have an effect, so that they do not tell states apart.
    fn forget_dead_messages(&mut self, guards: Safeguards) {
        let order = self.order;
        let applied = self.reservation.target.version;
        self.targets.retain(|target| target.version > applied || !guards.target_version);
        self.offers.retain(|grant| grant.number > order.grants_taken || !guards.grant_numbers);
        if order.status == OrderStatus::Closed {
            self.offers.clear();
        }
    }
}

impl State {
    fn place(&mut self, guards: Safeguards) -> Option<()> {
        let quantity = *QUANTITIES.get(self.purchases.len())?;
        let on_shelf = self.allocate(quantity, guards);
        for location in LOCATIONS {
            self.available[location] -= on_shelf[location];
        }
        self.purchases.push(Purchase::new(Order {
            status: OrderStatus::PendingShipment,
            version: 0,
            on_shelf,
            waiting: quantity - total(on_shelf),
            gone: [0, 0],
            grants_taken: 0,
        }));
        Some(())
    }

    /// The first location that has all the units gives them. Otherwise each gives what it has.
    fn allocate(&self, quantity: i8, guards: Safeguards) -> ByLocation {
        let covers = |&location: &Location| {
            let units = if guards.location_check { self.available[location] } else { total(self.available) };
            units >= quantity
        };
        let mut on_shelf = [0, 0];
        if let Some(location) = LOCATIONS.into_iter().find(covers) {
            on_shelf[location] = quantity;
            return on_shelf;
        }
        for location in LOCATIONS {
            on_shelf[location] = self.available[location].min(quantity - total(on_shelf));
        }
        on_shelf
    }

    fn supply(&mut self, location: Location, units: i8) {
        self.supplied[location] += units;
        self.available[location] += units;
    }

    fn check_is_available(&self, location: Location) -> Option<()> {
        (self.available[location] > 0).then_some(())
    }

    /// Moves the difference in what it holds to or from `available`.
    fn replace_reservation(&mut self, index: usize, new: Reservation, guards: Safeguards) {
        let old = &self.purchases[index].reservation;
        for location in LOCATIONS {
            self.available[location] += old.held_at(location, guards) - new.held_at(location, guards);
        }
        self.purchases[index].reservation = new;
    }

    fn grant(&mut self, index: usize, from: Option<Location>, to: Location, guards: Safeguards) {
        let mut reservation = self.purchases[index].reservation.clone();
        reservation.grants_made += 1;
        let grant = Grant { number: reservation.grants_made, from, to };
        reservation.open_grants.push(grant);
        self.replace_reservation(index, reservation, guards);
        self.purchases[index].offers.push(grant);
    }

    /// Part of the transaction that makes units available. The oldest order goes first.
    fn fill_backorders(&mut self, guards: Safeguards) {
        for index in 0..self.purchases.len() {
            for location in LOCATIONS {
                while self.available[location] > 0 && self.purchases[index].reservation.has_backorder() {
                    self.grant(index, None, location, guards);
                }
            }
        }
    }

    fn request_move(&mut self, index: usize, to: Location, guards: Safeguards) -> Option<()> {
        self.check_is_available(to)?;
        if self.purchases[index].reservation.target.status == OrderStatus::Closed {
            return None;
        }
        self.grant(index, Some(other(to)), to, guards);
        Some(())
    }

    fn apply_target(&mut self, index: usize, target: Order, guards: Safeguards) {
        let mut reservation = self.purchases[index].reservation.clone();
        if target.version <= reservation.target.version && guards.target_version {
            return;
        }
        reservation.target = target;
        reservation.open_grants.retain(|grant| grant.number > target.grants_taken);
        if target.status == OrderStatus::Closed || !guards.grants_taken {
            reservation.open_grants.clear();
        }
        self.replace_reservation(index, reservation, guards);
        if guards.fill_on_release {
            self.fill_backorders(guards);
        }
    }

    /// What the orders have at a location, or have sent from it.
    fn claimed_at(&self, location: Location) -> i8 {
        self.purchases.iter().map(|purchase| purchase.order.units_at(location)).sum()
    }

    /// Where things end if every request dies now, and only the background work goes on.
    fn at_rest(&self, guards: Safeguards) -> Self {
        let mut state = self.clone();
        loop {
            let before = state.clone();
            for index in 0..state.purchases.len() {
                state.settle(index, guards);
            }
            if state == before {
                return state;
            }
        }
    }

    fn settle(&mut self, index: usize, guards: Safeguards) {
        let purchase = &mut self.purchases[index];
        if guards.grant_notices {
            for grant in purchase.reservation.open_grants.clone() {
                purchase.take_grant(grant, guards);
            }
        }
        for target in std::mem::take(&mut purchase.targets) {
            self.apply_target(index, target, guards);
        }
    }

    /// `None` if the action is refused.
    fn take(&mut self, action: Action, guards: Safeguards) -> Option<()> {
        match action {
            Action::Place => self.place(guards)?,
            Action::DeliverTo(location) => {
                self.left.deliveries = self.left.deliveries.checked_sub(1)?;
                self.supply(location, 1);
                self.fill_backorders(guards);
            }
            Action::TransferFrom(location) => {
                self.left.transfers = self.left.transfers.checked_sub(1)?;
                self.check_is_available(location)?;
                self.supply(location, -1);
                self.supply(other(location), 1);
                self.fill_backorders(guards);
            }
            Action::SendFrom(index, location) => {
                let read = self.purchases[index].order;
                self.purchases[index].send(read, location, guards)?;
            }
            Action::VoidFrom(index, location) => {
                self.left.voids = self.left.voids.checked_sub(1)?;
                self.purchases[index].void(location)?;
            }
            Action::Refund(index) => self.purchases[index].refund()?,
            Action::RequestMoveTo(index, location) => {
                self.left.moves = self.left.moves.checked_sub(1)?;
                self.request_move(index, location, guards)?;
            }
            Action::TakeGrant(index, grant) => self.purchases[index].take_grant(grant, guards),
            Action::ApplyTarget(index, version) => {
                let target = *self.purchases[index].targets.iter().find(|target| target.version == version)?;
                self.apply_target(index, target, guards);
            }
            Action::SlowPackerReads => {
                self.left.slow_reads = self.left.slow_reads.checked_sub(1)?;
                let first = self.purchases.first().filter(|first| first.order.is_to_ship())?;
                self.packers_copy = Some(first.order);
            }
            Action::SlowPackerSendsFrom(location) => {
                let read = self.packers_copy.take()?;
                self.purchases[0].send(read, location, guards)?;
            }
        }
        Some(())
    }
}

impl Model for FulfilmentModel {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let left = Budget { deliveries: 2, transfers: 1, moves: 2, voids: 1, slow_reads: 1 };
        vec![State { purchases: Vec::new(), available: [0, 0], supplied: [0, 0], packers_copy: None, left }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend([Action::Place, Action::SlowPackerReads]);
        for location in LOCATIONS {
            actions.push(Action::DeliverTo(location));
            actions.push(Action::TransferFrom(location));
            actions.push(Action::SlowPackerSendsFrom(location));
        }
        for (index, purchase) in state.purchases.iter().enumerate() {
            for location in LOCATIONS {
                actions.push(Action::SendFrom(index, location));
                actions.push(Action::VoidFrom(index, location));
                actions.push(Action::RequestMoveTo(index, location));
            }
            actions.push(Action::Refund(index));
            actions.extend(purchase.offers.iter().map(|&grant| Action::TakeGrant(index, grant)));
            actions.extend(purchase.targets.iter().map(|target| Action::ApplyTarget(index, target.version)));
        }
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        state.take(action, self.0)?;
        for purchase in &mut state.purchases {
            purchase.forget_dead_messages(self.0);
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("no location is oversold", |_, state: &State| {
                LOCATIONS.into_iter().all(|at| state.available[at] >= 0 && state.claimed_at(at) <= state.supplied[at])
            }),
            Property::always("no unit is sent twice, or both sent and refunded", |_, state: &State| {
                let mut purchases = state.purchases.iter().zip(QUANTITIES);
                purchases.all(|(purchase, quantity)| purchase.sent + purchase.refunded <= quantity)
            }),
            Property::always("in the end each location holds just what orders have", |model: &Self, state: &State| {
                let end = state.at_rest(model.0);
                let has_no_grants = end.purchases.iter().all(|purchase| purchase.reservation.open_grants.is_empty());
                let adds_up = |at: Location| end.available[at] + end.claimed_at(at) == end.supplied[at];
                has_no_grants && LOCATIONS.into_iter().all(adds_up)
            }),
            Property::always("in the end no order waits for an available unit", |model: &Self, state: &State| {
                let end = state.at_rest(model.0);
                total(end.available) == 0 || end.purchases.iter().all(|purchase| purchase.order.waiting == 0)
            }),
            Property::sometimes("an order is sent from both locations", |_, state: &State| {
                state.purchases.iter().any(|purchase| purchase.order.gone == [1, 1])
            }),
            Property::sometimes("an order takes two fills and a move", |_, state: &State| {
                state.purchases.iter().any(|purchase| purchase.order.grants_taken >= 3)
            }),
        ]
    }
}

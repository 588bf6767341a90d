//! One order, with two payments and three transactions against cancel, timeout, an edit, shipping and both refund closes.

use order_fsm::Status;
use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::payment::{PaymentEvent, PaymentStatus};
use order_fsm::refund::{RefundEvent, RefundStatus};
use stateright::{Model, Property};

use crate::Safeguards;
use crate::messaging::{Messaging, Step, Target, Unit};

/// The payment of each transaction: the first payment is paid twice.
const PAYMENT_OF: [usize; 3] = [0, 0, 1];
const REQUESTS: [Request; 6] = [
    Request::Event(OrderEvent::Cancel),
    Request::Event(OrderEvent::TimeoutClose),
    Request::Event(OrderEvent::RefundClose),
    Request::Event(OrderEvent::Ship),
    Request::Event(OrderEvent::ReturnClose),
    Request::Edit,
];

pub struct PaymentModel(pub Safeguards);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Event(OrderEvent),
    Edit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Snapshot {
    status: OrderStatus,
    version: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    order: Snapshot,
    /// The version that each winner believes it wrote.
    history: Vec<u8>,
    /// One request at a time is between its read and its CAS, while any number of others come and go.
    stalled: Option<(Request, Snapshot)>,
    was_edited: bool,
    was_returned: bool,
    payments: [PaymentStatus; 2],
    transactions: [Transaction; 3],
    rest: Messaging,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Transaction {
    has_receipt: bool,
    paid_the_order: bool,
    refunds_made: u8,
    refund: Option<RefundStatus>,
    /// Sent under the refund's id, so the provider pays it once however often it is asked.
    provider_has_refund: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Run(Request),
    Read(Request),
    Resume,
    Crash,
    /// May come any number of times. It holds its payment and the order, as the service does.
    Callback(usize),
    Payment(PaymentEvent),
    SendRefund(usize),
    RecordRefund(usize),
    Background(Step),
}

impl Transaction {
    fn refund(&mut self) {
        self.refund = Some(RefundStatus::Pending);
        self.refunds_made += 1;
    }
}

impl State {
    /// Evaluates a request on a snapshot and tries the CAS. `None` unless it wins.
    fn write(&mut self, request: Request, seen: Snapshot, guards: Safeguards) -> Option<()> {
        let to = match request {
            Request::Event(event) => seen.status.on(event).ok().filter(|transition| transition.changed)?.to,
            Request::Edit => {
                (seen.status <= OrderStatus::PendingShipment && !self.was_edited).then_some(seen.status)?
            }
        };
        (self.order.status == seen.status && (self.order.version == seen.version || !guards.version_check))
            .then_some(())?;
        self.order = Snapshot { status: to, version: self.order.version + 1 };
        self.history.push(seen.version + 1);
        self.was_edited |= request == Request::Edit;
        self.was_returned |= request == Request::Event(OrderEvent::ReturnClose);
        if matches!(request, Request::Event(OrderEvent::RefundClose | OrderEvent::ReturnClose)) {
            self.transactions.iter_mut().filter(|money| money.paid_the_order).for_each(Transaction::refund);
        }
        if to != seen.status {
            self.rest.append(Target { sn: 0, version: self.order.version, unit: self.unit() }, guards);
        }
        Some(())
    }

    fn callback(&mut self, index: usize, guards: Safeguards) -> Option<()> {
        (!self.transactions[index].has_receipt).then_some(())?;
        let payment = self.payments[PAYMENT_OF[index]].on(PaymentEvent::Succeed).ok()?;
        self.payments[PAYMENT_OF[index]] = payment.to;
        let paid_the_order =
            payment.changed && self.write(Request::Event(OrderEvent::Pay), self.order, guards).is_some();
        self.transactions[index] = Transaction { has_receipt: true, paid_the_order, ..Transaction::default() };
        if !paid_the_order && guards.surplus_refund {
            self.transactions[index].refund();
        }
        Some(())
    }

    fn unit(&self) -> Unit {
        match self.order.status {
            OrderStatus::PendingPayment => Unit::Reserved,
            OrderStatus::PendingShipment => Unit::Sold,
            OrderStatus::Closed if !self.was_returned => Unit::Available,
            OrderStatus::Shipped | OrderStatus::Completed | OrderStatus::Closed => Unit::Shipped,
        }
    }

    fn kept(&self) -> usize {
        self.transactions.iter().filter(|money| money.has_receipt && money.refund.is_none()).count()
    }
}

impl Model for PaymentModel {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let mut rest = Messaging::with_stock(1);
        rest.reserve(0);
        vec![State {
            order: Snapshot { status: OrderStatus::PendingPayment, version: 0 },
            history: vec![0],
            stalled: None,
            was_edited: false,
            was_returned: false,
            payments: [PaymentStatus::Pending; 2],
            transactions: Default::default(),
            rest,
        }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(REQUESTS.map(Action::Run));
        match state.stalled {
            None => actions.extend(REQUESTS.map(Action::Read)),
            Some(_) => actions.extend([Action::Resume, Action::Crash]),
        }
        actions.extend(
            (0..3).flat_map(|index| [Action::Callback(index), Action::SendRefund(index), Action::RecordRefund(index)]),
        );
        actions.extend([PaymentEvent::Fail, PaymentEvent::Close].map(Action::Payment));
        actions.extend(state.rest.steps(self.0).into_iter().map(Action::Background));
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = last.clone();
        let guards = self.0;
        match action {
            Action::Run(request) => state.write(request, last.order, guards)?,
            Action::Read(request) => state.stalled = Some((request, last.order)),
            Action::Resume => state.stalled.take().and_then(|(request, seen)| state.write(request, seen, guards))?,
            Action::Crash => state.stalled = None,
            Action::Callback(index) => state.callback(index, guards)?,
            Action::Payment(event) => state.payments[1] = last.payments[1].on(event).ok()?.to,
            Action::SendRefund(index) => {
                (last.transactions[index].refund? == RefundStatus::Pending).then_some(())?;
                state.transactions[index].provider_has_refund = true;
            }
            Action::RecordRefund(index) => {
                let money = &mut state.transactions[index];
                money.refund =
                    Some(money.refund.filter(|_| money.provider_has_refund)?.on(RefundEvent::Succeed).ok()?.to);
            }
            Action::Background(step) => state.rest.take(step, guards),
        }
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always("one winner for each version", |_, state: &State| {
                state.history.iter().copied().eq(0..=state.order.version)
            }),
            Property::always("money pays its order once or is refunded", |_, state: &State| {
                state.kept()
                    == usize::from(matches!(state.order.status, OrderStatus::PendingShipment | OrderStatus::Shipped))
            }),
            Property::always("nothing is refunded twice", |_, state: &State| {
                state.transactions.iter().all(|money| money.refunds_made <= 1)
            }),
            Property::always("stock is held until the order closes", |_, state: &State| {
                state.rest.conserves(1) && (state.rest.holds(0) || state.order.status == OrderStatus::Closed)
            }),
            Property::always("in the end the reservation follows the order", |model: &Self, state: &State| {
                let mut rest = state.rest.clone();
                rest.drain(model.0);
                rest.reservations[&0].unit == state.unit()
            }),
            Property::sometimes("all three transactions are refunded after one has paid", |_, state: &State| {
                state.transactions.iter().any(|money| money.paid_the_order)
                    && state.transactions.iter().all(|money| money.refund == Some(RefundStatus::Succeeded))
            }),
        ]
    }
}

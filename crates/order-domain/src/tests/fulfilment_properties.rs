//! Fulfilment commands in any order, against books that the test keeps from those that are accepted.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::StockTarget;

const CASES: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Parcel,
    Void,
    Grant,
    RefundLines,
    RefundAmount,
    Cancellation,
    ShortPick,
    Approve,
    Reject,
    Return,
    Exchange,
    Withdraw,
    Receive,
    Replace,
    Undo,
}

/// Each kind with its weight. Those that others depend on come more often.
const KINDS: [(Kind, usize); 15] = [
    (Kind::Parcel, 3),
    (Kind::Void, 1),
    (Kind::Grant, 1),
    (Kind::RefundLines, 1),
    (Kind::RefundAmount, 1),
    (Kind::Cancellation, 1),
    (Kind::ShortPick, 1),
    (Kind::Approve, 1),
    (Kind::Reject, 1),
    (Kind::Return, 1),
    (Kind::Exchange, 2),
    (Kind::Withdraw, 1),
    (Kind::Receive, 1),
    (Kind::Replace, 2),
    (Kind::Undo, 1),
];

impl Kind {
    /// The kinds of earlier step that it is about. With none, it starts something.
    fn follows(self) -> &'static [Self] {
        match self {
            Self::Void => &[Self::Parcel],
            Self::Approve | Self::Reject => &[Self::Cancellation, Self::ShortPick],
            Self::Withdraw => &[Self::Return, Self::Exchange],
            Self::Receive => &[Self::Return],
            Self::Replace => &[Self::Exchange],
            Self::Undo => &[Self::Replace],
            _ => &[],
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Step {
    kind: Kind,
    /// Picks the line, or the earlier step.
    choice: usize,
    quantity: i64,
    at: Option<&'static str>,
    /// Whether to restock, to ask for grants, or to grant units at the main location.
    flag: bool,
}

/// The units of a parcel, a cancellation or a return, and the kind of step that last dealt with them.
#[derive(Clone, Copy, Debug)]
struct Subject {
    number: usize,
    kind: Kind,
    line: usize,
    quantity: i64,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    ToSend,
    Held,
    WithBuyer,
    InReturn,
    Exchanged,
    Refunded,
}

#[derive(Default)]
struct LineBook {
    /// By [`Place`].
    units: [i64; 6],
    /// Refunded or exchanged without a restock.
    written_off: i64,
}

#[derive(Default)]
struct Books {
    lines: Vec<LineBook>,
    open: Vec<Subject>,
    refunded_by_amount: i64,
}

impl LineBook {
    fn at(&self, place: Place) -> i64 {
        self.units[place as usize]
    }

    fn shift(&mut self, quantity: i64, from: Place, to: Place) {
        assert!(quantity <= self.at(from), "{quantity} went from {from:?} to {to:?}, of {:?}", self.units);
        self.units[from as usize] -= quantity;
        self.units[to as usize] += quantity;
    }
}

impl Books {
    fn new(order: &Order) -> Self {
        let mut books = Self::default();
        for line in &order.lines {
            let mut book = LineBook::default();
            let place = if line.requires_shipping { Place::ToSend } else { Place::WithBuyer };
            book.units[place as usize] = line.quantity;
            books.lines.push(book);
        }
        books
    }

    fn subject_of(&self, number: usize, Step { kind, choice, quantity, .. }: Step) -> Option<Subject> {
        if kind.follows().is_empty() {
            return Some(Subject { number, kind, line: choice % self.lines.len(), quantity });
        }
        let candidates: Vec<_> = self.open.iter().filter(|open| kind.follows().contains(&open.kind)).collect();
        choice.checked_rem(candidates.len()).map(|index| *candidates[index])
    }

    /// Enters an accepted step. `waits_ended` is the fall in its line's backorder.
    fn enter(&mut self, step: Step, subject: Subject, waits_ended: i64) {
        use Place::{Exchanged, Held, InReturn, Refunded, ToSend, WithBuyer};

        let book = &mut self.lines[subject.line];
        let (all, part) = (subject.quantity, subject.quantity.min(step.quantity));
        match step.kind {
            Kind::Parcel => book.shift(all, ToSend, WithBuyer),
            Kind::Void => book.shift(all, WithBuyer, ToSend),
            Kind::Grant | Kind::RefundAmount => {}
            Kind::RefundLines => {
                let unsent = all.min(book.at(ToSend));
                book.shift(unsent, ToSend, Refunded);
                book.shift(all - unsent, WithBuyer, Refunded);
                book.written_off += if step.flag { 0 } else { all - waits_ended };
            }
            Kind::Cancellation | Kind::ShortPick => book.shift(all, ToSend, Held),
            Kind::Approve => book.shift(all, Held, Refunded),
            Kind::Reject => book.shift(all, Held, ToSend),
            Kind::Return | Kind::Exchange => book.shift(all, WithBuyer, InReturn),
            Kind::Withdraw => book.shift(all, InReturn, WithBuyer),
            Kind::Receive | Kind::Replace => {
                book.shift(part, InReturn, if step.kind == Kind::Receive { Refunded } else { Exchanged });
                book.shift(all - part, InReturn, WithBuyer);
                book.written_off += if step.flag { 0 } else { part };
            }
            Kind::Undo => book.shift(part, Exchanged, Refunded),
        }
        self.open.retain(|open| open.number != subject.number);
        if step.kind != Kind::Undo {
            self.open.push(Subject { kind: step.kind, quantity: part, ..subject });
        } else if part < all {
            self.open.push(Subject { quantity: all - part, ..subject });
        }
    }

    fn check_units(&self, order: &Order) {
        let is_closed = order.status == Closed;
        for (((line, counts), book), stock) in
            order.counted_lines().into_iter().zip(&self.lines).zip(&order.allocation.lines)
        {
            let LineCounts { unsent, held, in_returns, exchanged, refunded, .. } = counts;
            let mut expected = book.units;
            // Closing ends every hold.
            if is_closed {
                expected[Place::ToSend as usize] += book.at(Place::Held);
                expected[Place::Held as usize] = 0;
            }
            assert_eq!(
                [unsent - held, held, counts.with_buyer(), in_returns, exchanged, refunded],
                expected,
                "{}",
                line.sku
            );
            assert_eq!(stock.gone.total(), book.at(Place::WithBuyer) + book.at(Place::InReturn) + book.written_off);
            assert!(stock.waiting >= 0 && stock.on_shelf.iter().all(|(_, units)| units > 0), "{stock:?}");
        }
        let has_unsent = self.lines.iter().any(|book| book.at(Place::ToSend) + book.at(Place::Held) > 0);
        assert_eq!(order.status == PendingShipment, has_unsent && !is_closed);
    }

    /// The refunds are the units' worth, the amounts, and perhaps the fee once its goods are gone, up to what was paid.
    fn check_money(&self, order: &Order) {
        let paid = order.amounts.payable.minor_units();
        let given: i64 = order.ledger.refunds.iter().map(|refund| refund.amount.minor_units()).sum();
        let mut due = self.refunded_by_amount;
        let mut kept_back = 0;
        let mut fee = order.amounts.shipping.minor_units();
        for (line, book) in order.lines.iter().zip(&self.lines) {
            due += line.payable.minor_units() * book.at(Place::Refunded) / line.quantity;
            kept_back += line.payable.minor_units() * book.at(Place::Exchanged) / line.quantity;
            // A unit's worth can be a minor unit less than what was kept back for it.
            kept_back += book.at(Place::Refunded);
            if line.requires_shipping && book.at(Place::Refunded) < line.quantity {
                fee = 0;
            }
        }
        // Amounts that went back before the fee did count against it.
        let fees = if self.refunded_by_amount == 0 { vec![0, fee] } else { (0..=fee).collect() };
        let is_all_that_is_due = fees.iter().any(|fee| (due + fee).min(paid) == given);
        // After a refund by amount, units may get less, so that replacements stay paid for.
        let has_replaced = order.returns.iter().any(|it| it.replacement_sn.is_some());
        let is_rest_kept_back = has_replaced && self.refunded_by_amount > 0 && given < due && paid - given <= kept_back;
        assert!(is_all_that_is_due || is_rest_kept_back, "{given} of {paid}, for {due} and {fee}");
        assert_eq!(given + order.ledger.refundable().minor_units(), paid);
        assert!(order.status != Closed || given == paid);
    }
}

fn nth_return_id(number: usize) -> ReturnId {
    format!("ret_{number:026}").parse().unwrap()
}

fn action_for(order: &Order, step: Step, subject: Subject) -> Action {
    let Step { kind, at, flag, .. } = step;
    let Subject { number, quantity, .. } = subject;
    let line = &order.lines[subject.line];
    let (sku, part) = (line.sku.as_str(), quantity.min(step.quantity));
    let wanted = vec![units(sku, quantity)];
    let (label, id, next_grant) = (format!("SF{number}"), nth_return_id(number), order.allocation.grants_taken + 1);
    match kind {
        Kind::Parcel => {
            let ship = Ship { location: at.map(location), ..parcel_of(&label, wanted) };
            let moves = if flag { order.moves_for(&ship).unwrap_or_default() } else { Vec::new() };
            let grants = (next_grant..).zip(moves).map(|(number, allows)| Grant { number, allows }).collect();
            Action::AddParcel(Ship { grants, ..ship })
        }
        Kind::Void => void(&label),
        Kind::Grant => {
            let mut granted = grant(next_grant, at, if flag { "main" } else { "north" }, quantity);
            granted.allows.line_id = line.id;
            Action::TakeGrants(vec![granted])
        }
        Kind::RefundLines => refund_lines(wanted, flag),
        Kind::RefundAmount if step.choice < 4 => refund_amount(order.ledger.refundable().minor_units()),
        Kind::RefundAmount => refund_amount(quantity * 37),
        Kind::Cancellation => request_cancellation(number, Some(wanted)),
        Kind::ShortPick => report_short_pick(number, wanted, at),
        Kind::Approve => approve_cancellation(number),
        Kind::Reject => reject_cancellation(number),
        Kind::Return => request_return_of(id, vec![returned(sku, quantity, None)]),
        Kind::Exchange => request_return_of(id, vec![returned(sku, quantity, Some("cup"))]),
        Kind::Withdraw => Action::WithdrawReturn(id),
        Kind::Receive | Kind::Replace => {
            let reception = Reception {
                lines: Some(vec![came(sku, part, Some(flag))]),
                location: at.map(location),
                replacement_sn: (kind == Kind::Replace).then(OrderSn::generate),
                ..Reception::default()
            };
            Action::ReceiveReturn { id, reception }
        }
        Kind::Undo => Action::UndoExchange(undoing(id, part)),
    }
}

/// The units of a line that inventory cannot sell at a location, because of this order.
fn claimed(target: &StockTarget, line_id: LineId, at: &LocationCode) -> i64 {
    let line = target.lines.iter().find(|line| line.line_id == line_id);
    line.map_or(0, |line| line.units.on_shelf.at(at) + line.units.gone.at(at) + not_found_at(&line.units, at))
}

fn check_target(before: &Order, action: &Action, decision: &Decision) {
    let grants: &[Grant] = match action {
        Action::AddParcel(ship) => ship.grants.as_slice(),
        Action::TakeGrants(grants) => grants.as_slice(),
        _ => &[],
    };
    let (old, new) = (before.stock_target(), decision.order.stock_target());
    for line in &before.lines {
        for at in ["main", "north"].map(location) {
            let moves = grants.iter().map(|grant| &grant.allows).filter(|it| it.line_id == line.id && it.to == at);
            let allowed = claimed(&old, line.id, &at) + moves.map(|it| it.quantity).sum::<i64>();
            assert!(claimed(&new, line.id, &at) <= allowed, "more of {} at {at}: {action:?}", line.sku);
        }
    }
    if new.lines != old.lines {
        assert_eq!(decision.stock_target(), Some(&new), "inventory is not told: {action:?}");
    }
}

/// Runs the steps until the order closes, and returns the kinds that were accepted.
fn play(mut order: Order, steps: Vec<Step>) -> BTreeSet<Kind> {
    let mut books = Books::new(&order);
    let mut accepted = BTreeSet::new();
    for (number, step) in steps.into_iter().enumerate() {
        let Some(subject) = books.subject_of(number, step) else { continue };
        let action = action_for(&order, step, subject);
        let Ok(decision) = run(&order, action.clone()) else { continue };
        assert!(decision.is_change(), "{action:?}");
        check_target(&order, &action, &decision);

        let waiting = |order: &Order| order.allocation.lines[subject.line].waiting;
        books.enter(step, subject, waiting(&order) - waiting(&decision.order));
        if let Action::Refund { scope: RefundScope::Amount(amount), .. } = action {
            books.refunded_by_amount += amount.minor_units();
        }
        order = decision.order;
        if matches!(step.kind, Kind::Return | Kind::Exchange) {
            order = after(
                &order,
                [Action::ApproveReturn { id: nth_return_id(number), message: None, return_address: None }],
            );
        }
        books.check_units(&order);
        books.check_money(&order);
        accepted.insert(step.kind);
        if order.status == Closed {
            break;
        }
    }
    accepted
}

/// A paid order whose goods cost what a cup does, so that any of them can be exchanged for one.
fn any_order() -> impl Strategy<Value = Order> {
    let any_line = (1..6i64, 0..5i64, 0..3i64, 0..1000i64);
    (prop::collection::vec(any_line, 1..4), any::<bool>(), 0..900i64).prop_map(|(shipped, has_ebook, fee)| {
        let mut lines = Vec::new();
        for (index, (main, north, waiting, discount)) in shipped.into_iter().enumerate() {
            let priced = with_coupon(line(&format!("sku-{index}"), main + north + waiting, 1000), discount);
            lines.push(QuotedLine { elsewhere: shelves(0, north), waiting, ..priced });
        }
        if has_ebook {
            lines.push(QuotedLine { needs_no_shipping: true, ..line("ebook", 2, 1000) });
        }
        brought_to(&placed(lines, fee), PendingShipment)
    })
}

fn any_step() -> impl Strategy<Value = Step> {
    let kinds: Vec<_> = KINDS.into_iter().flat_map(|(kind, weight)| std::iter::repeat_n(kind, weight)).collect();
    let places = prop::sample::select(vec![None, Some("main"), Some("north")]);
    (prop::sample::select(kinds), 0..60usize, 1..3i64, places, any::<bool>())
        .prop_map(|(kind, choice, quantity, at, flag)| Step { kind, choice, quantity, at, flag })
}

#[test]
fn any_sequence_keeps_each_unit_in_one_place_and_the_money_and_stock_within_bounds() {
    let config =
        ProptestConfig { cases: CASES, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() };
    let accepted = RefCell::new(Vec::new());
    let cases = (any_order(), prop::collection::vec(any_step(), 0..160));
    let result = TestRunner::new(config).run(&cases, |(order, steps)| {
        let kinds = play(order, steps);
        accepted.borrow_mut().extend(kinds);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }

    // A command that was always refused would pass every check.
    let accepted: Vec<Kind> = accepted.into_inner();
    for (kind, _) in KINDS {
        let count = accepted.iter().filter(|&&other| other == kind).count();
        assert!(count * 10 >= CASES as usize, "{kind:?} was accepted in only {count} of {CASES} cases");
    }
}

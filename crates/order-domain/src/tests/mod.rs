//! The rules, tested through `decide`. This file has the orders and commands that the subjects share.

mod access;
mod address;
mod history;
mod lifecycle;
mod money_in;
mod parcels;
mod refund_attempts;
mod refund_properties;
mod refunds;
mod returns;
mod stock;
mod versions;

use std::time::Duration;

use order_fsm::order::OrderStatus::{Closed, Completed, PendingPayment, PendingShipment, Shipped};
use order_fsm::order::{OrderEvent, OrderStatus};
use order_fsm::refund::RefundStatus;
use order_places::CheckedAddress;
use order_pricing::{Amounts, Quote, QuotedLine};
use order_types::{
    Address, Code, Money, OrderSn, PaymentId, Principal, ReceiptId, RefundId, RefundReason, Refusal, ReturnId,
    Shipment, Timestamp, Units,
};

use self::Outcome::{Changed, Refused, Repeat};
use crate::{
    Action, Command, Decision, NewOrder, Order, Receipt, Refund, RefundOutcome, RefundReport, RefundScope, Ship,
    ShippingFees, decide,
};

const DAY: Duration = Duration::from_secs(86_400);
const ILLEGAL: Outcome = Refused(Code::IllegalTransition);

/// What came of a command, with the order's status if it changed anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Changed(OrderStatus),
    Repeat,
    Refused(Code),
}

// Running commands.

/// Every test comes through here, so every decision has its history checked.
fn run_at(order: &Order, command: Command, principal: &Principal, time: Timestamp) -> Result<Decision, Refusal> {
    let decision = decide(order, command, principal, time)?;
    history::check_one_entry_and_event_for_each_version(order, &decision);
    Ok(decision)
}

fn run(order: &Order, action: Action) -> Result<Decision, Refusal> {
    let principal = usual_caller(&action);
    run_at(order, action.into(), &principal, now())
}

fn after(order: &Order, actions: impl IntoIterator<Item = Action>) -> Order {
    let mut order = order.clone();
    for action in actions {
        order = run(&order, action).unwrap().order;
    }
    order
}

fn outcome_as(order: &Order, command: Command, principal: &Principal) -> Outcome {
    match run_at(order, command, principal, now()) {
        Err(refusal) => Refused(refusal.code),
        Ok(decision) if decision.is_change() => Changed(decision.order.status),
        Ok(decision) => {
            assert_eq!(&decision.order, order, "a repeat must leave the order as it is");
            Repeat
        }
    }
}

fn outcome(order: &Order, action: Action) -> Outcome {
    let principal = usual_caller(&action);
    outcome_as(order, action.into(), &principal)
}

fn usual_caller(action: &Action) -> Principal {
    match action {
        Action::PayNothing
        | Action::Cancel
        | Action::ChangeAddress { .. }
        | Action::ConfirmReceipt
        | Action::RequestReturn { .. }
        | Action::WithdrawReturn(_)
        | Action::ShipReturn { .. } => owner(),
        Action::ReceiveMoney(_) | Action::ReportRefund(_) => channel(),
        Action::TimeoutClose | Action::AutoConfirmReceipt => Principal::System,
        _ => staff(),
    }
}

fn event_names(decision: &Decision) -> Vec<&'static str> {
    decision.events.iter().map(|event| event.kind.name()).collect()
}

fn staff_action_name(decision: &Decision) -> Option<&'static str> {
    decision.staff_action.as_ref().map(|action| action.name)
}

fn last_refund(order: &Order) -> &Refund {
    order.ledger.refunds.last().unwrap()
}

// Values.

fn now() -> Timestamp {
    Timestamp::from_millis(1_800_000_000_000).unwrap()
}

fn money(amount: i64) -> Money {
    amount.try_into().unwrap()
}

fn owner() -> Principal {
    Principal::Member("ann".parse().unwrap())
}

fn staff() -> Principal {
    Principal::Staff("sam".parse().unwrap())
}

fn channel() -> Principal {
    Principal::Channel("sandbox".to_owned())
}

fn address_in(city: &str) -> Address {
    Address {
        name: "Ann Lee".to_owned(),
        phone: "138 0000 0000".to_owned(),
        line1: "1 Renmin Road".to_owned(),
        line2: None,
        city: city.to_owned(),
        region: None,
        postal_code: None,
        country: "CN".to_owned(),
    }
}

fn shipment(tracking_number: &str) -> Shipment {
    Shipment { carrier: "SF".parse().unwrap(), tracking_number: tracking_number.parse().unwrap() }
}

fn units(sku: &str, quantity: i64) -> Units {
    Units { sku: sku.parse().unwrap(), quantity: quantity.try_into().unwrap() }
}

/// The id of the return that [`request_return`] makes.
fn return_id() -> ReturnId {
    format!("ret_{}", "0".repeat(26)).parse().unwrap()
}

/// Money from a new payment.
fn receipt(order: &Order, amount: i64) -> Receipt {
    let id = ReceiptId::generate();
    Receipt {
        transaction_id: format!("txn_{id}"),
        id,
        payment_id: PaymentId::generate(),
        order_sn: order.sn.clone(),
        member_id: order.member_id.clone(),
        channel: "sandbox".to_owned(),
        amount: money(amount),
        currency: order.currency.clone(),
        committed: Money::ZERO,
        received_at: now(),
    }
}

// Orders.

fn line(sku: &str, quantity: i64, unit_price: i64) -> QuotedLine {
    QuotedLine {
        sku: sku.parse().unwrap(),
        name: sku.to_owned(),
        quantity,
        unit_price: money(unit_price),
        coupon_discount: Money::ZERO,
        points_discount: Money::ZERO,
        payable: money(unit_price * quantity),
        points: 0,
        reward_points: 0,
        sale: None,
    }
}

fn with_coupon(line: QuotedLine, discount: i64) -> QuotedLine {
    QuotedLine { coupon_discount: money(discount), payable: line.payable.minus(money(discount)).unwrap(), ..line }
}

fn placed(lines: Vec<QuotedLine>, shipping: i64) -> Order {
    let total = |field: fn(&QuotedLine) -> Money| Money::total(lines.iter().map(field)).unwrap();
    let amounts = Amounts {
        subtotal: total(|line| line.unit_price.times(line.quantity).unwrap()),
        coupon_discount: total(|line| line.coupon_discount),
        points_discount: total(|line| line.points_discount),
        shipping: money(shipping),
        payable: total(|line| line.payable).plus(money(shipping)).unwrap(),
    };
    let points_spent = lines.iter().map(|line| line.points).sum();
    placed_from(Quote { lines, amounts, points_spent, pay_within_seconds: None })
}

fn placed_from(quote: Quote) -> Order {
    let new = NewOrder {
        sn: OrderSn::generate(),
        member_id: "ann".parse().unwrap(),
        quote,
        currency: "CNY".parse().unwrap(),
        coupon: None,
        address: address_in("Shanghai"),
        note: None,
        usual_pay_within: DAY,
    };
    Order::new(new, now())
}

/// Takes a new order the usual way to a status. It ships as `SF1`, and closes by being cancelled.
fn brought_to(order: &Order, status: OrderStatus) -> Order {
    let actions = match status {
        PendingPayment => Vec::new(),
        PendingShipment => vec![pay(order)],
        Shipped => vec![pay(order), ship("SF1")],
        Completed => vec![pay(order), ship("SF1"), Action::ConfirmReceipt],
        Closed => vec![Action::Cancel],
    };
    after(order, actions)
}

/// Three mugs at 1000, with 1000 off and 800 for shipping: a line of 2000, and 2800 to pay.
fn mugs(status: OrderStatus) -> Order {
    brought_to(&placed(vec![with_coupon(line("mug", 3, 1000), 1000)], 800), status)
}

/// Two mugs that cost nothing.
fn free_mugs(status: OrderStatus) -> Order {
    brought_to(&placed(vec![line("mug", 2, 0)], 0), status)
}

// Actions.

fn pay(order: &Order) -> Action {
    match order.amounts.payable.minor_units() {
        0 => Action::PayNothing,
        payable => Action::ReceiveMoney(receipt(order, payable)),
    }
}

fn ship(tracking_number: &str) -> Action {
    Action::Ship(Ship { shipment: shipment(tracking_number), confirm_within: DAY * 7 })
}

fn ship_from_file(tracking_number: &str) -> Action {
    Action::ShipFromFile(Ship { shipment: shipment(tracking_number), confirm_within: DAY * 7 })
}

fn change_address(fees: Option<ShippingFees>) -> Action {
    Action::ChangeAddress { address: CheckedAddress::new(&address_in("Lhasa")).unwrap(), fees }
}

fn refund_amount(amount: i64) -> Action {
    Action::Refund { id: RefundId::generate(), scope: RefundScope::Amount(money(amount)) }
}

fn refund_lines(units: Vec<Units>, restock: bool) -> Action {
    Action::Refund { id: RefundId::generate(), scope: RefundScope::Lines { units, restock } }
}

/// They are restocked.
fn refund_mugs(quantity: i64) -> Action {
    refund_lines(vec![units("mug", quantity)], true)
}

fn report(id: &RefundId, attempt: i64, outcome: RefundOutcome) -> Action {
    let refund_id = id.clone();
    Action::ReportRefund(RefundReport { refund_id, attempt, outcome, provider_id: None, ask_again_after: None })
}

fn request_return_as(id: ReturnId, quantity: i64) -> Action {
    let reason = "chipped".parse().unwrap();
    Action::RequestReturn { id, units: vec![units("mug", quantity)], reason, window: DAY * 14 }
}

fn request_return(quantity: i64) -> Action {
    request_return_as(return_id(), quantity)
}

fn approve_return() -> Action {
    Action::ApproveReturn(return_id())
}

fn receive_return(restock: bool) -> Action {
    Action::ReceiveReturn { id: return_id(), restock }
}

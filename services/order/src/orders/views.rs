//! What the API shows of an order, and of a quote for one.

use order_domain::{Line, LineId, Order};
use order_fsm::order::OrderStatus;
use order_fsm::{Event, Status};
use order_pricing::{Amounts, Quote};
use order_types::{Currency, Money};
use orderly_api::orders::{AmountsView, History, HistoryEntry, LineView, OrderChange, OrderView, QuoteView};
use orders_db::commands::Applied;

pub fn order(order: Order) -> OrderView {
    OrderView {
        lines: order.counted_lines().into_iter().map(|(each, counts)| line(each, counts.refunded)).collect(),
        shipment: order.shipment().cloned().map(Into::into),
        amounts: amounts(order.amounts, order.ledger.refunded()),
        sn: order.sn,
        member_id: order.member_id,
        status: order.status,
        status_code: order.status.code(),
        version: order.version,
        currency: order.currency,
        address: order.address,
        note: order.note.map(String::from),
        allowed_events: order.status.allowed_events().collect(),
        coupon: order.coupon,
        points_spent: order.points_spent,
        pay_by: order.pay_by,
        paid_at: order.paid_at,
        payment_channel: order.payment_channel,
        auto_confirm_at: order.due_at.filter(|_| order.status == OrderStatus::Shipped),
        completed_at: order.completed_at,
        close_reason: order.close_reason.map(|event| event.name().to_owned()),
        created_at: order.created_at,
        updated_at: order.updated_at,
    }
}

pub fn change(applied: Applied) -> OrderChange {
    OrderChange { changed: applied.changed, order: order(applied.order) }
}

pub fn quote(quote: Quote, currency: Currency, includes_shipping: bool) -> QuoteView {
    let lines =
        quote.lines.into_iter().enumerate().map(|(index, quoted)| line(&Line::new(LineId::at(index), quoted), 0));
    let amounts = amounts(quote.amounts, Money::ZERO);
    QuoteView { currency, lines: lines.collect(), amounts, points_spent: quote.points_spent, includes_shipping }
}

fn line(line: &Line, refunded_quantity: i64) -> LineView {
    LineView {
        sku: line.sku.clone(),
        name: line.name.clone(),
        quantity: line.quantity,
        refunded_quantity,
        unit_price: line.unit_price,
        discount: line.discount(),
        payable: line.payable,
    }
}

fn amounts(amounts: Amounts, refunded: Money) -> AmountsView {
    let Amounts { subtotal, coupon_discount, points_discount, shipping, payable } = amounts;
    AmountsView { subtotal, coupon_discount, points_discount, shipping, payable, refunded }
}

/// Buyers are not told which of the staff acted.
pub fn history_for_buyer(mut items: Vec<HistoryEntry>) -> History {
    for entry in items.iter_mut().filter(|entry| entry.actor.starts_with("staff:")) {
        entry.actor = "staff".into();
    }
    History { items }
}

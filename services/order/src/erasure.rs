//! Erasing what identifies a member. The member's id, the amounts and the ledgers stay, so the books still balance.

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_fsm::placement::PlacementStatus;
use order_fsm::refund::RefundStatus;
use order_store::{Cause, Coded, Result, Tx, returns, sql};
use order_types::{Code, MemberId, OrderSn};

/// Each is finished with `order_sn IN (…)`.
const SCRUBS: [&str; 4] = [
    "UPDATE returns SET reason = NULL, carrier = NULL, tracking_number = NULL WHERE",
    "UPDATE payments SET options = '{}', checkout = NULL WHERE",
    "UPDATE refunds SET failure = NULL, offline_reference = IF(offline_reference IS NULL, NULL, 'erased') WHERE",
    "DELETE FROM order_notes WHERE",
];

/// Returns the number of orders.
pub async fn erase(tx: &mut Tx, member: &MemberId, cause: &Cause) -> Result<usize> {
    let refuse = |what: String| Err(Code::IllegalTransition.because(format!("cannot erase the member: {what}")).into());
    let started = sql("SELECT order_sn FROM placements WHERE member_id = ? AND status = ?").bind(member);
    if !started.bind(PlacementStatus::Started.code()).scalars::<OrderSn>(tx).await?.is_empty() {
        return refuse("an order is being placed".into());
    }
    // The locks keep returns and refunds from starting meanwhile.
    let held = sql("SELECT sn, status FROM orders FORCE INDEX (by_member) WHERE member_id = ? FOR UPDATE").bind(member);
    let orders: Vec<(OrderSn, Coded<OrderStatus>)> = held.all(tx).await?;
    if let Some((sn, Coded(status))) = orders.iter().find(|(_, Coded(status))| status.allowed_events().next().is_some())
    {
        return refuse(format!("order {sn} is {}", status.name()));
    }
    for chunk in orders.chunks(1000) {
        let sns: Vec<_> = chunk.iter().map(|(sn, _)| sn).collect();
        for (table, open) in [
            ("returns", returns::open_codes()),
            ("refunds", vec![RefundStatus::Pending.code(), RefundStatus::Failed.code()]),
        ] {
            let query = sql("SELECT id FROM ").push(table).push(" WHERE order_sn IN (?) AND status IN (?) LIMIT 1");
            if let Some(id) = query.list(&sns).list(open).scalars::<String>(tx).await?.pop() {
                return refuse(format!("{id}, one of their {table}, is open"));
            }
        }
        let scrub = "UPDATE orders SET address = NULL, phone_key = NULL, note = NULL, carrier = NULL, \
                     tracking_number = NULL, tracking_key = NULL, updated_at = ? WHERE sn IN (?)";
        sql(scrub).bind(tx.now()).list(&sns).run(tx).await?;
        for scrub in SCRUBS {
            sql(scrub).push(" order_sn IN (?)").list(&sns).run(tx).await?;
        }
    }
    // A fingerprint could confirm a guessed address. The key stays, so a repeat is refused and never acts twice.
    sql("UPDATE placements SET fingerprint = '' WHERE member_id = ?").bind(member).run(tx).await?;
    sql("UPDATE idempotency_keys SET fingerprint = '' WHERE caller = ?").bind(member).run(tx).await?;
    tx.note_action(cause, "erase_member", member.as_str()).await?;
    Ok(orders.len())
}

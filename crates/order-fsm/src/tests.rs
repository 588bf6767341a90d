use crate::cancellation::{CancellationEvent, CancellationStatus};
use crate::order::{OrderEvent, OrderStatus};
use crate::{Event, Status, payment, refund, reservation, returns};

/// Rows are events and columns are status codes 0 to 4. A digit is the new status, `=` an idempotent success.
const EXPECTED: &str = "
    pay                   1 = x x x
    cancel                4 x x x =
    timeout_close         4 x x x =
    ship                  x 2 = x x
    confirm_receipt       x x 3 = x
    auto_confirm_receipt  x x 3 = x
    refund_close          x 4 x x =
    return_close          x x 4 x =";

#[test]
fn all_40_pairs_match_the_written_table() {
    let mut pairs = 0;
    for row in EXPECTED.trim().lines() {
        let mut cells = row.split_whitespace();
        let name = cells.next().unwrap();
        let event = *OrderEvent::ALL.iter().find(|event| event.name() == name).unwrap();
        for (code, expected) in (0..).zip(cells) {
            let status = OrderStatus::from_code(code).unwrap();
            let found = match status.on(event) {
                Ok(transition) if transition.changed => transition.to.code().to_string(),
                Ok(transition) if transition.to == status => "=".to_owned(),
                Ok(transition) => panic!("unchanged yet moved: {transition:?}"),
                Err(_) => "x".to_owned(),
            };
            assert_eq!(found, expected, "{name} on {code}");
            pairs += 1;
        }
    }
    assert_eq!((pairs, OrderStatus::ALL.len() * OrderEvent::ALL.len()), (40, 40));
}

#[test]
fn a_cancellation_is_decided_once() {
    use CancellationStatus::{Approved, Rejected, Requested, Withdrawn};

    let statuses = [0, 1, 2, 3].map(|code| CancellationStatus::from_code(code).unwrap());
    assert_eq!(statuses, [Requested, Approved, Rejected, Withdrawn]);
    assert_eq!((CancellationStatus::ALL.len(), CancellationEvent::ALL.len()), (4, 3));
    for (event, expected) in [
        (CancellationEvent::Approve, [Some((Approved, true)), Some((Approved, false)), None, None]),
        (CancellationEvent::Reject, [Some((Rejected, true)), None, Some((Rejected, false)), None]),
        (CancellationEvent::Withdraw, [Some((Withdrawn, true)), None, None, Some((Withdrawn, false))]),
    ] {
        let found = statuses.map(|status| status.on(event).ok().map(|transition| (transition.to, transition.changed)));
        assert_eq!(found, expected, "{event:?}");
    }
}

#[test]
fn stored_codes_keep_their_meaning() {
    let names: Vec<_> = (0..5).map(|code| OrderStatus::from_code(code).unwrap().name()).collect();
    assert_eq!(names, ["pending_payment", "pending_shipment", "shipped", "completed", "closed"]);
    for code in [-1, 5, 256] {
        assert_eq!(OrderStatus::from_code(code).unwrap_err().to_string(), format!("unknown order status `{code}`"));
    }
}

#[test]
fn allowed_events_are_the_edges_out_of_a_status() {
    let allowed: Vec<_> = OrderStatus::PendingPayment.allowed_events().map(Event::name).collect();
    assert_eq!(allowed, ["pay", "cancel", "timeout_close"]);
    assert_eq!(OrderStatus::Closed.allowed_events().count(), 0);
}

#[test]
fn every_status_of_every_table_is_reachable() {
    fn check<S: Status>() {
        let mut reached = vec![S::ALL[0]];
        while let Some(edge) = S::EDGES.iter().find(|e| reached.contains(&e.from) && !reached.contains(&e.to)) {
            reached.push(edge.to);
        }
        assert_eq!(reached.len(), S::ALL.len(), "{}", S::SUBJECT);
    }
    check::<OrderStatus>();
    check::<CancellationStatus>();
    check::<crate::delivery::DeliveryStatus>();
    check::<payment::PaymentStatus>();
    check::<refund::RefundStatus>();
    check::<reservation::ReservationStatus>();
    check::<returns::ReturnStatus>();
}

//! Naming a line by its id or its SKU.

use super::*;

/// Two lines of mugs, at 1000 and at 600, with tea between them.
fn twins(status: OrderStatus) -> Order {
    brought_to(&placed(vec![line("mug", 2, 1000), line("tea", 2, 500), line("mug", 2, 600)], 0), status)
}

fn one_of(line_id: Option<i64>, sku: Option<&str>) -> LineRequest {
    let sku = sku.map(|sku| sku.parse().unwrap());
    LineRequest { line_id: line_id.map(LineId), sku, quantity: 1_i64.try_into().unwrap() }
}

fn refund(units: Vec<LineRequest>) -> Action {
    Action::Refund {
        id: RefundId::generate(),
        scope: RefundScope::Lines { units, restock: true, are_sent: false },
        note: None,
    }
}

#[test]
fn a_line_is_found_by_its_id_or_by_a_sku_that_only_it_has() {
    let order = twins(PendingShipment);
    for (line_id, sku, expected) in [
        (Some(2), None, Ok(2)),
        (Some(2), Some("mug"), Ok(2)),
        (None, Some("tea"), Ok(1)),
        (None, Some("mug"), Err(Code::InvalidRequest)),
        (Some(1), Some("mug"), Err(Code::InvalidRequest)),
        (Some(3), None, Err(Code::InvalidRequest)),
        (Some(-1), None, Err(Code::InvalidRequest)),
        (None, None, Err(Code::InvalidRequest)),
        (None, Some("jug"), Err(Code::UnknownSku)),
    ] {
        let found = order.find_line(&one_of(line_id, sku)).map(|line| line.id.0).map_err(|refusal| refusal.code);
        assert_eq!(found, expected, "{line_id:?}, {sku:?}");
    }
}

#[test]
fn every_command_takes_an_id_and_refuses_an_ambiguous_sku() {
    for (wanted, is_clear) in [(one_of(Some(2), None), true), (one_of(None, Some("mug")), false)] {
        let lines = vec![wanted.clone()];
        let id = cancellation_id(1);
        for (status, action) in [
            (PendingShipment, Action::AddParcel(Ship { lines: Some(lines.clone()), ..parcel("SF1") })),
            (PendingShipment, refund(lines.clone())),
            (PendingShipment, Action::RequestCancellation { id: id.clone(), lines: Some(lines.clone()), reason: None }),
            (PendingShipment, Action::ReportShortPick { id, lines, location: None, reason: None }),
            (Shipped, request_return_of(return_id(), vec![ReturnedLine { units: wanted, exchange_for: None }])),
        ] {
            let expected = if is_clear { Changed(status) } else { INVALID };
            assert_eq!(outcome(&twins(status), action.clone()), expected, "{action:?}");
        }
    }
}

#[test]
fn two_names_for_one_line_add_up_and_two_lines_of_one_sku_stay_apart() {
    let wanted = vec![one_of(Some(1), None), one_of(Some(2), None), one_of(None, Some("tea"))];
    let order = after(&twins(Shipped), [refund(wanted)]);
    let refunded: Vec<_> = order.counted_lines().iter().map(|(_, counts)| counts.refunded).collect();
    assert_eq!((refunded, last_refund(&order).lines.len(), last_refunded(&order)), (vec![0, 2, 1], 2, 1600));
}

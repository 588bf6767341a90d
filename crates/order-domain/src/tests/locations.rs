//! Which shelves a parcel comes from, and the grants that move units between them.

use super::*;

fn mugs_from(at: Option<&str>, quantity: i64) -> Ship {
    Ship { location: at.map(location), ..parcel_of("SF1", vec![units("mug", quantity)]) }
}

fn to_north(number: i64, quantity: i64) -> Grant {
    grant(number, Some("main"), "north", quantity)
}

#[test]
fn a_parcel_leaves_from_the_named_location_or_else_from_one_that_has_it_all() {
    for (at, quantity, expected) in [
        (None, 1, Ok((shelves(1, 0), Some("main")))),
        (None, 2, Ok((shelves(0, 2), Some("north")))),
        (None, 3, Ok((shelves(1, 2), None))),
        (Some("north"), 1, Ok((shelves(0, 1), Some("north")))),
        (Some("main"), 2, Err(Code::OutOfStock)),
        (Some("south"), 1, Err(Code::OutOfStock)),
    ] {
        let sent = run(&mugs_at(1, 2, 0), Action::AddParcel(mugs_from(at, quantity))).map(|decision| decision.order);
        let found = match &sent {
            Ok(order) => Ok((held_stock(order).gone, order.parcels[0].location().map(LocationCode::as_str))),
            Err(refusal) => Err(refusal.code),
        };
        assert_eq!(found, expected, "{quantity} from {at:?}");
    }
}

#[test]
fn a_parcel_asks_only_for_the_moves_that_it_lacks() {
    for (at, quantity, grants, expected) in [
        (None, 3, Vec::new(), Ok(0)),
        (Some("north"), 1, Vec::new(), Ok(0)),
        (Some("north"), 3, Vec::new(), Ok(2)),
        (Some("north"), 3, vec![to_north(1, 1)], Ok(1)),
        // The fourth waits for stock.
        (Some("north"), 4, Vec::new(), Err(Code::OutOfStock)),
        (Some("north"), 5, Vec::new(), Err(Code::IllegalTransition)),
    ] {
        let found = mugs_at(2, 1, 1).moves_for(&Ship { grants, ..mugs_from(at, quantity) });
        let expected =
            expected.map(|lacking| if lacking == 0 { Vec::new() } else { vec![to_north(0, lacking).allows] });
        assert_eq!(found.map_err(|refusal| refusal.code), expected, "{quantity} from {at:?}");
    }
}

#[test]
fn a_parcel_takes_its_grants_in_the_same_version() {
    let ship = Ship { grants: vec![to_north(1, 2)], ..mugs_from(Some("north"), 2) };
    let order = after(&mugs_at(3, 0, 0), [Action::AddParcel(ship)]);
    assert_eq!((order.version, order.stock_target().grants_taken), (2, 1));
    assert_eq!(held_stock(&order), LineStock { on_shelf: shelves(1, 0), gone: shelves(0, 2), ..LineStock::default() });
    assert_eq!(held_stock(&after(&order, [void("SF1")])).on_shelf, shelves(1, 2));
}

#[test]
fn grants_are_taken_once_in_turn_and_for_no_more_than_is_there() {
    for (name, grants, taken, on_shelf) in [
        ("one", vec![to_north(1, 1)], 1, shelves(2, 1)),
        ("two", vec![to_north(1, 1), to_north(2, 1)], 2, shelves(1, 2)),
        ("a copy", vec![to_north(1, 1), to_north(1, 1)], 1, shelves(2, 1)),
        ("a gap", vec![to_north(1, 1), to_north(3, 1)], 1, shelves(2, 1)),
        ("too many", vec![to_north(1, 5)], 1, shelves(0, 3)),
        ("from an empty shelf", vec![grant(1, Some("north"), "main", 1)], 1, shelves(3, 0)),
    ] {
        let order = after(&mugs_at(3, 0, 0), [Action::TakeGrants(grants.clone())]);
        assert_eq!((order.stock_target().grants_taken, held_stock(&order).on_shelf), (taken, on_shelf), "{name}");
        assert_eq!(outcome(&order, Action::TakeGrants(grants)), Repeat, "{name}");
    }
}

#[test]
fn an_order_takes_grants_until_it_closes() {
    for status in [PendingPayment, PendingShipment, Shipped, Completed, Closed] {
        let expected = if status == Closed { Repeat } else { Changed(status) };
        assert_eq!(outcome(&mugs(status), Action::TakeGrants(vec![to_north(1, 1)])), expected);
    }
}

#[test]
fn an_order_at_the_main_location_has_the_usual_allocation() {
    let write_off = refund_lines(vec![units("mug", 1)], false);
    for history in [
        Vec::new(),
        vec![void("SF1")],
        vec![refund_mugs(1), ship("SF2")],
        vec![write_off.clone()],
        vec![ship("SF2"), refund_mugs(1), write_off],
        vec![request_return(1), approve_return(), receive_return(true), ship("SF2")],
    ] {
        let order = after(&partly_sent(), history.clone());
        assert_eq!(order.usual_allocation(), order.allocation, "{history:?}");
    }
}

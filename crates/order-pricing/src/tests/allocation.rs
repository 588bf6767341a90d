//! Which locations a cart's units come from. Figures for locations are in order of priority: north, main and east.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn stocked(index: usize, units: [i64; 3], backorder_room: i64) -> Offer {
    let available = LOCATIONS.iter().cloned().zip(units).collect();
    Offer { supply: Supply::Tracked { available, backorder_room }, ..offer(index, 100) }
}

/// The units at each location, and then those that wait.
fn drawn(line: &QuotedLine) -> [i64; 4] {
    let [north, main, east] = LOCATIONS.each_ref().map(|location| line.on_shelf().at(location));
    [north, main, east, line.waiting]
}

/// What each line draws, or the most that the refused line could have.
fn allocated(cart: &Cart<'_>) -> Result<Vec<[i64; 4]>, i64> {
    match price(cart) {
        Ok(quote) => Ok(quote.lines.iter().map(drawn).collect()),
        Err(refusal) => {
            assert_eq!(refusal.code, Code::OutOfStock, "{refusal}");
            Err(refusal.facts.lines[0].available.unwrap())
        }
    }
}

#[test]
fn a_line_comes_from_the_first_location_that_covers_it_or_else_from_each_in_turn() {
    for (quantity, backorder_room, expected) in [
        (1, 0, Ok([1, 0, 0, 0])),
        (2, 0, Ok([0, 2, 0, 0])),
        (3, 0, Ok([0, 0, 3, 0])),
        (4, 0, Ok([1, 2, 1, 0])),
        (7, 0, Err(6)),
        // Nothing waits while any location has stock.
        (6, 2, Ok([1, 2, 3, 0])),
        (8, 2, Ok([1, 2, 3, 2])),
        (9, 2, Err(8)),
    ] {
        let mug = stocked(0, [1, 2, 3], backorder_room);
        assert_eq!(allocated(&cart([(&mug, quantity)])), expected.map(|units| vec![units]), "{quantity}");
    }
}

#[test]
fn a_location_is_preferred_only_if_it_covers_the_whole_cart() {
    let mug = stocked(0, [1, 2, 2], 0);
    for (tea, expected) in [
        ([1, 1, 1], [[0, 2, 0, 0], [0, 1, 0, 0]]),
        ([1, 0, 1], [[0, 0, 2, 0], [0, 0, 1, 0]]),
        ([1, 0, 0], [[1, 1, 0, 0], [1, 0, 0, 0]]),
    ] {
        assert_eq!(allocated(&cart([(&mug, 2), (&stocked(1, tea, 0), 1)])), Ok(expected.to_vec()), "{tea:?}");
    }
}

#[test]
fn a_refusal_names_the_line_that_is_short() {
    let (mug, tea) = (stocked(0, [1, 0, 0], 0), stocked(1, [0, 0, 0], 0));
    let refusal = price(&cart([(&mug, 1), (&tea, 2)])).unwrap_err();
    assert_eq!(refusal.detail, "`sku-1` is sold out, and has 0 available, 2 requested");
}

#[test]
fn untracked_goods_never_run_out_and_go_with_the_rest() {
    let (mug, card) = (stocked(0, [0, 0, 1], 0), Offer { supply: Supply::Untracked, ..offer(1, 100) });
    assert_eq!(allocated(&cart([(&card, 100_000)])), Ok(vec![[100_000, 0, 0, 0]]));
    assert_eq!(allocated(&cart([(&mug, 1), (&card, 5)])), Ok(vec![[0, 0, 1, 0], [0, 0, 5, 0]]));
    let lines = price(&cart([(&mug, 1), (&card, 5)])).unwrap().lines;
    assert_eq!([lines[0].is_untracked, lines[1].is_untracked], [false, true]);
}

#[test]
fn goods_that_need_no_shipping_do_not_split_the_parcel() {
    let (licence, mug) = (Offer { requires_shipping: false, ..stocked(0, [1, 0, 0], 0) }, stocked(1, [1, 2, 0], 0));
    assert_eq!(allocated(&cart([(&licence, 1), (&mug, 2)])), Ok(vec![[1, 0, 0, 0], [0, 2, 0, 0]]));
}

#[test]
fn a_pickup_draws_only_on_its_own_location_for_what_is_collected() {
    let (rates, collect) = (rates_of([pickup("east")]), method("collect"));
    let licence = Offer { requires_shipping: false, ..stocked(1, [1, 0, 0], 0) };
    for (quantity, backorder_room, expected) in [(2, 0, Ok([0, 0, 2, 0])), (3, 0, Err(2)), (3, 1, Ok([0, 0, 2, 1]))] {
        let mug = stocked(0, [9, 9, 2], backorder_room);
        let cart = Cart { rates: &rates, shipping_method: Some(&collect), ..cart([(&mug, quantity), (&licence, 1)]) };
        assert_eq!(allocated(&cart), expected.map(|units| vec![units, [1, 0, 0, 0]]), "{quantity}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_cart_takes_no_more_than_a_location_has_and_is_refused_only_for_want_of_stock(
        // Each is the stock, the room for backorders, and the quantity.
        lines in prop::collection::vec((prop::array::uniform3(0..5i64), 0..3i64, 1..8i64), 1..4),
    ) {
        let offers: Vec<_> = lines.iter().enumerate().map(|(index, line)| stocked(index, line.0, line.1)).collect();
        let found = allocated(&cart(offers.iter().zip(lines.iter().map(|line| line.2))));
        let shortage = lines.iter().find_map(|&(stock, room, quantity)| {
            let most = stock.iter().sum::<i64>() + room;
            (quantity > most).then_some(most)
        });
        prop_assert_eq!(found.as_ref().err().copied(), shortage);

        let covering = (0..3usize).find(|&place| lines.iter().all(|line| line.0[place] >= line.2));
        for (units, &(stock, _, quantity)) in found.unwrap_or_default().into_iter().zip(&lines) {
            prop_assert!(units.iter().zip(stock).all(|(taken, there)| (0..=there).contains(taken)));
            prop_assert_eq!(units.iter().sum::<i64>(), quantity);
            prop_assert_eq!(units[3], (quantity - stock.iter().sum::<i64>()).max(0));
            prop_assert!(covering.is_none_or(|place| units[place] == quantity));
        }
    }
}

//! Discounts, taxes and refunds add up to the minor unit, for any cart.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::any_cart::{SPEND_PROMOTION, Sample, any_sample};
use super::*;

/// An amount as it was priced, and the rates on it.
type Priced = (Money, Vec<TaxRate>);

fn sum(amounts: impl IntoIterator<Item = Money>) -> Money {
    Money::total(amounts).unwrap()
}

/// One for each line, and then the parts of the shipping fee.
fn charges(quote: &Quote) -> Vec<Charge> {
    let mut charges: Vec<Charge> = quote.lines.iter().map(line_charge).collect();
    charges.extend(quote.taxation.shipping.iter().cloned());
    if quote.taxation.shipping.is_empty() {
        charges.push(Charge::untaxed(quote.amounts.shipping));
    }
    charges
}

fn tax_at(rate: &TaxRate, charges: &[Charge]) -> Money {
    let shares = charges.iter().flat_map(|charge| &charge.taxes);
    sum(shares.filter(|share| share.rate == *rate).map(|share| share.amount))
}

fn before_discounts(line: &QuotedLine) -> Money {
    line.unit_price.times(line.quantity).unwrap()
}

/// The lines' rates are read from the sample, so that a missing tax is noticed too.
fn priced_amounts(sample: &Sample, quote: &Quote) -> Vec<Priced> {
    let mut priced: Vec<Priced> = Vec::new();
    for line in &quote.lines {
        let rows = sample.tax_rows.iter().filter(|row| row.0 == line.tax_class.as_str());
        let amount = before_discounts(line).minus(line.discount()).unwrap();
        priced.push((amount, rows.map(|row| row.1.clone()).collect()));
    }
    for part in &quote.taxation.shipping {
        let amount = if sample.is_tax_included { part.gross() } else { part.net };
        priced.push((amount, part.rates().cloned().collect()));
    }
    priced
}

/// Adds true fractions over a common denominator, which is not how pricing does it.
fn exact_tax_rounded_once(rate: &TaxRate, priced: &[Priced], is_included: bool) -> Money {
    let mut fractions: Vec<(i128, i128)> = Vec::new();
    for (amount, rates) in priced.iter().filter(|(_, rates)| rates.contains(rate)) {
        let included: u32 = if is_included { rates.iter().map(|rate| rate.percent.millionths()).sum() } else { 0 };
        let numerator = i128::from(amount.minor_units()) * i128::from(rate.percent.millionths());
        fractions.push((numerator, 1_000_000 + i128::from(included)));
    }
    let denominators: BTreeSet<i128> = fractions.iter().map(|fraction| fraction.1).collect();
    let common: i128 = denominators.into_iter().product();
    let exact: i128 = fractions.iter().map(|&(numerator, denominator)| numerator * (common / denominator)).sum();
    money(i64::try_from((2 * exact + common) / (2 * common)).unwrap())
}

/// A sample, and the same with its lines in another order.
fn any_reordered_sample() -> impl Strategy<Value = (Sample, Sample)> {
    any_sample().prop_flat_map(|sample| {
        let shuffled = Just(sample.lines.clone()).prop_shuffle();
        shuffled.prop_map(move |lines| (sample.clone(), Sample { lines, ..sample.clone() }))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_shares_of_a_spend_step_sum_to_its_amount(sample in any_sample()) {
        let quote = sample.quote();
        let id = promotion(SPEND_PROMOTION, spend(&[])).id;
        let shares = || quote.lines.iter().flat_map(|line| &line.promotions);
        let free_units = sum(shares().filter(|share| share.id != id).map(|share| share.amount));
        let saved = sum(shares().filter(|share| share.id == id).map(|share| share.amount));

        let spent = quote.amounts.subtotal.minus(free_units).unwrap();
        let reached = sample.terms.spend_step.filter(|step| money(step.0) <= spent);
        prop_assert_eq!(saved, reached.map_or(Money::ZERO, |step| money(step.1).min(spent)));
        prop_assert_eq!(sum([free_units, saved]), quote.amounts.promotion_discount);
    }

    #[test]
    fn the_shares_of_a_coupon_and_of_points_sum_to_their_worth(sample in any_sample()) {
        let quote = sample.quote();
        let covered = quote.amounts.subtotal.minus(quote.amounts.promotion_discount).unwrap();
        let coupon_worth = match sample.terms.coupon {
            Some(Discount::Fixed(amount)) => amount.min(covered),
            Some(Discount::Percent(percent)) => money(covered.minor_units() * percent.get() / 100),
            Some(Discount::FreeShipping) | None => Money::ZERO,
        };
        prop_assert_eq!(sum(quote.lines.iter().map(|line| line.coupon_discount)), coupon_worth);

        let points_worth = money(quote.points_spent * sample.terms.point_value);
        prop_assert_eq!(sum(quote.lines.iter().map(|line| line.points_discount)), points_worth);
        prop_assert_eq!(quote.lines.iter().map(|line| line.points).sum::<i64>(), quote.points_spent);
    }

    #[test]
    fn lines_shipping_and_tax_come_to_what_is_payable(sample in any_sample()) {
        let quote = sample.quote();
        let amounts = quote.amounts;
        prop_assert_eq!(sum(quote.lines.iter().map(before_discounts)), amounts.subtotal);
        prop_assert_eq!(amounts.shipping, money(sample.fee));

        let goods = amounts.subtotal.minus(amounts.discount()).unwrap();
        let added_tax = if sample.is_tax_included { Money::ZERO } else { amounts.tax };
        prop_assert_eq!(sum([goods, amounts.shipping, added_tax]), amounts.payable);

        let charges = charges(&quote);
        prop_assert_eq!(sum(charges.iter().map(Charge::gross)), amounts.payable);
        prop_assert_eq!(sum(charges.iter().map(Charge::tax)), amounts.tax);
    }

    #[test]
    fn included_tax_never_moves_the_gross(sample in any_sample()) {
        let taxed = Sample { is_tax_included: true, ..sample.clone() }.quote();
        let untaxed = Sample { tax_rows: Vec::new(), ..sample }.quote();

        prop_assert_eq!(taxed.amounts.payable, untaxed.amounts.payable);
        for (with, without) in taxed.lines.iter().zip(&untaxed.lines) {
            prop_assert_eq!(with.payable, without.payable);
        }
    }

    #[test]
    fn the_tax_at_each_rate_is_the_exact_sum_rounded_once(sample in any_sample()) {
        let quote = sample.quote();
        let priced = priced_amounts(&sample, &quote);
        let charges = charges(&quote);
        for (_, rate) in &sample.tax_rows {
            let expected = exact_tax_rounded_once(rate, &priced, sample.is_tax_included);
            let stated = quote.taxation.totals.rates.iter().find(|total| total.rate == *rate);
            prop_assert_eq!(stated.map_or(Money::ZERO, |total| total.amount), expected);
            prop_assert_eq!(tax_at(rate, &charges), expected);
        }
    }

    #[test]
    fn an_exempt_buyer_pays_the_net_of_what_others_pay(sample in any_sample()) {
        let usual = sample.quote().amounts;
        let exempt = Sample { is_tax_exempt: true, ..sample }.quote().amounts;

        prop_assert_eq!(exempt.tax, Money::ZERO);
        prop_assert_eq!(exempt.payable, usual.payable.minus(usual.tax).unwrap());
    }

    #[test]
    fn the_order_of_lines_changes_no_total_and_no_share((sample, reordered) in any_reordered_sample()) {
        let quote = sample.quote();
        let other = reordered.quote();

        prop_assert_eq!(quote.amounts, other.amounts);
        prop_assert_eq!(&quote.taxation, &other.taxation);
        for line in &quote.lines {
            prop_assert_eq!(Some(line), other.lines.iter().find(|it| it.sku == line.sku));
        }
    }

    #[test]
    fn refunds_never_overdraw_and_end_by_giving_back_each_net_and_tax(
        sample in any_sample(),
        steps in prop::collection::vec((0..60i64, 1..4i64), 0..12),
    ) {
        let mut remaining = charges(&sample.quote());
        // Each refund is a percentage of what is left and a few minor units. The last asks for more than is left.
        for (percent, extra) in steps.into_iter().chain([(100, 1)]) {
            let left = sum(remaining.iter().map(Charge::gross));
            let amount = money(left.minor_units() * percent / 100 + extra);
            let shares = share_refund(amount, &remaining);

            prop_assert_eq!(shares.len(), remaining.len());
            prop_assert_eq!(sum(shares.iter().map(Charge::gross)), amount.min(left));
            for (charge, share) in remaining.iter_mut().zip(&shares) {
                prop_assert!(share.rates().eq(charge.rates()));
                *charge = charge.minus(share).expect("no net or tax is overdrawn");
            }
        }
        for charge in &remaining {
            prop_assert_eq!((charge.net, charge.tax()), (Money::ZERO, Money::ZERO));
        }
    }
}

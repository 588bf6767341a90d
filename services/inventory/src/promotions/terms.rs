//! Checking a promotion's terms, and reading them for pricing. There is no I/O here.

use std::collections::BTreeSet;

use order_pricing::{Promotion, PromotionRule, SpendStep, Tier};
use order_types::{PromotionId, Refusal};
use orderly_api::promotions::{self as api, PromotionTerms};

const STEPS_MAX: usize = 50;

pub fn read_promotion(id: &PromotionId, terms: &PromotionTerms) -> Result<Promotion, Refusal> {
    if terms.starts_at.zip(terms.ends_at).is_some_and(|(start, end)| end <= start) {
        return Err(Refusal::invalid("must be after starts_at").in_field("ends_at"));
    }
    let rule = match (&terms.spend, terms.multi_buy, &terms.tiers) {
        (Some(steps), None, None) => read_steps(steps)?,
        (None, Some(offer), None) => PromotionRule::MultiBuy { buy: offer.buy.get(), free: offer.free.get() },
        (None, None, Some(tiers)) => read_tiers(tiers)?,
        _ => return Err(Refusal::invalid("give exactly one of spend, multi_buy and tiers")),
    };
    Ok(Promotion {
        id: id.clone(),
        rule,
        currency: terms.currency.clone(),
        skus: terms.skus.clone(),
        starts_at: terms.starts_at,
        ends_at: terms.ends_at,
    })
}

fn read_steps(steps: &[api::SpendStep]) -> Result<PromotionRule, Refusal> {
    check_thresholds("spend", "from", steps.iter().map(|step| step.from.minor_units()).collect())?;
    if let Some(index) = steps.iter().position(|step| step.amount_off.is_zero()) {
        return Err(Refusal::invalid("must be at least 1").in_field(&format!("spend[{index}].amount_off")));
    }
    let read = |step: &api::SpendStep| SpendStep { from: step.from, amount_off: step.amount_off };
    Ok(PromotionRule::Spend(steps.iter().map(read).collect()))
}

fn read_tiers(tiers: &[api::Tier]) -> Result<PromotionRule, Refusal> {
    check_thresholds("tiers", "from_quantity", tiers.iter().map(|tier| tier.from_quantity.get()).collect())?;
    let read = |tier: &api::Tier| Tier { from_quantity: tier.from_quantity.get(), unit_price: tier.unit_price };
    Ok(PromotionRule::Tiers(tiers.iter().map(read).collect()))
}

fn check_thresholds(list: &str, field: &str, thresholds: Vec<i64>) -> Result<(), Refusal> {
    if !(1..=STEPS_MAX).contains(&thresholds.len()) {
        return Err(Refusal::invalid(format!("list 1 to {STEPS_MAX} rows")).in_field(list));
    }
    let mut seen = BTreeSet::new();
    for (index, threshold) in thresholds.into_iter().enumerate() {
        if !seen.insert(threshold) {
            return Err(Refusal::invalid("an earlier row has the same").in_field(&format!("{list}[{index}].{field}")));
        }
    }
    Ok(())
}

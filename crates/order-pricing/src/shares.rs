//! Dividing whole numbers without losing any.

use std::cmp::Reverse;

use order_types::Money;

/// `total × part / whole`, rounded down. With `part <= whole` the result is at most `total`.
pub fn portion(total: i64, part: i64, whole: i64) -> i64 {
    let exact = (i128::from(total) * i128::from(part)).checked_div(whole.into()).unwrap_or(0);
    i64::try_from(exact).expect("a part is no larger than its whole")
}

/// Splits `total` in proportion to `weights` by largest remainder; ties go to the earlier weight.
/// The shares sum to `total` unless every weight is zero.
pub fn spread(total: i64, weights: &[i64]) -> Vec<i64> {
    let whole: i64 = weights.iter().sum();
    let mut shares: Vec<i64> = weights.iter().map(|&weight| portion(total, weight, whole)).collect();
    if whole > 0 {
        let left = total - shares.iter().sum::<i64>();
        let mut order: Vec<usize> = (0..weights.len()).collect();
        order.sort_by_key(|&index| Reverse(i128::from(total) * i128::from(weights[index]) % i128::from(whole)));
        for (index, _) in order.into_iter().zip(0..left) {
            shares[index] += 1;
        }
    }
    shares
}

/// [`spread`], for amounts.
pub fn spread_money(total: Money, weights: &[Money]) -> Vec<Money> {
    let weights: Vec<i64> = weights.iter().map(|weight| weight.minor_units()).collect();
    let shares = spread(total.minor_units(), &weights).into_iter();
    shares.map(|share| share.try_into().expect("a share is no larger than its total")).collect()
}

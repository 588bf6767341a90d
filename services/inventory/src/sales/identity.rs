//! Whether new terms edit the stored sale, or are another one.

use order_types::{Code, Currency, Money, Refusal, Timestamp};
use orderly_api::catalogue::SaleTerms;

use crate::catalogue::skus::SkuRow;

#[derive(Clone, Copy)]
struct Offering<'a> {
    currency: Option<&'a Currency>,
    price: Money,
    starts_at: Timestamp,
    ends_at: Timestamp,
}

#[derive(Debug, PartialEq, Eq)]
enum Meaning {
    /// The same sale, which keeps its counts.
    Edit,
    NewSale,
    /// Another sale, which would end one that is running or still to come.
    Clash,
}

fn meaning(old: Offering<'_>, new: Offering<'_>, now: Timestamp) -> Meaning {
    let overlaps = new.starts_at < old.ends_at && old.starts_at < new.ends_at;
    let is_running = (old.starts_at..old.ends_at).contains(&now);
    // A future start stops a running sale, which is meant only if nothing else about it changes.
    let is_postponed = new.ends_at == old.ends_at && new.price == old.price;
    let follows_it = is_running && new.starts_at > now && !is_postponed;
    let is_same_period = new.starts_at == old.starts_at || (overlaps && !follows_it);
    if is_same_period && new.currency == old.currency {
        Meaning::Edit
    } else if old.ends_at <= now {
        Meaning::NewSale
    } else {
        Meaning::Clash
    }
}

/// The id of the sale that these terms continue, if they do.
pub fn continued_sale(row: &SkuRow, terms: &SaleTerms) -> Result<Option<Timestamp>, Refusal> {
    let Some(sale) = row.sale() else {
        return Ok(row.sale_id.filter(|_| row.sale_starts_at == Some(terms.starts_at)));
    };
    let old = Offering {
        currency: row.sale_currency.as_ref(),
        price: sale.price,
        starts_at: sale.starts_at,
        ends_at: sale.ends_at,
    };
    let new = Offering {
        currency: terms.currency.as_ref(),
        price: terms.price,
        starts_at: terms.starts_at,
        ends_at: terms.ends_at,
    };
    match meaning(old, new, row.now) {
        Meaning::Edit => Ok(Some(sale.id)),
        Meaning::NewSale => Ok(None),
        Meaning::Clash => Err(Code::AlreadyExists.because(format!(
            "`{}` has a sale from {} to {}, and a SKU has one at a time: remove that one first, or wait for its end",
            row.sku, old.starts_at, old.ends_at
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::Meaning::*;
    use super::*;

    #[test]
    fn new_times_edit_the_sale_or_follow_its_end_but_never_end_it_unasked() {
        let at = |millis| Timestamp::from_millis(millis).unwrap();
        let period =
            |start, end| Offering { currency: None, price: Money::ZERO, starts_at: at(start), ends_at: at(end) };
        // The stored sale runs from 10 to 20.
        for (now, start, end, expected) in [
            (15, 11, 20, Edit),
            (15, 9, 25, Edit),
            (15, 10, 12, Edit),
            (15, 16, 20, Edit),
            (5, 12, 22, Edit),
            (25, 11, 30, Edit),
            (15, 18, 30, Clash),
            (15, 20, 30, Clash),
            (5, 30, 40, Clash),
            (5, 1, 9, Clash),
            (20, 20, 30, NewSale),
        ] {
            assert_eq!(meaning(period(10, 20), period(start, end), at(now)), expected, "{start} to {end}, at {now}");
        }
        let dollar = "USD".parse().unwrap();
        let in_dollars = Offering { currency: Some(&dollar), ..period(10, 20) };
        assert_eq!(meaning(period(10, 20), in_dollars, at(15)), Clash);
    }
}

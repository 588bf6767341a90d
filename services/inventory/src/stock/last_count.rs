//! Whether the units of a short pick are news, or the last stocktake of their shelf has already booked them.

use order_domain::MissingUnits;
use order_types::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastCount {
    /// Absent if it is not known.
    at: Option<Timestamp>,
    /// The units of its shortfall that no short pick has been matched to.
    unmatched: i64,
    /// Those that were matched to short picks reported after it.
    matched_to_later: i64,
    /// When other units first made up for some of its shortfall.
    covered_at: Option<Timestamp>,
}

impl LastCount {
    pub fn new(at: Option<Timestamp>, shortfall: i64) -> Self {
        Self { at, unmatched: shortfall, matched_to_later: 0, covered_at: None }
    }

    pub fn note_cover(&mut self, now: Timestamp) {
        self.covered_at.get_or_insert(now);
    }

    /// How many units the report adds to the shelf's `shortfall`. The order in which reports come does not matter.
    pub fn newly_missing(&mut self, report: &MissingUnits, shortfall: i64) -> i64 {
        if self.at.is_some_and(|at| at > report.reported_at) {
            return self.match_earlier(report.quantity);
        }
        let was_covered = self.covered_at.is_some_and(|at| at < report.reported_at);
        let known = if was_covered { self.unmatched.min(shortfall) } else { self.unmatched };
        let matched = report.quantity.min(known);
        self.unmatched -= matched;
        self.matched_to_later += matched;
        report.quantity - matched
    }

    /// The count took these units into account. If its shortfall was put down to a later report, that one is news.
    fn match_earlier(&mut self, quantity: i64) -> i64 {
        let matched = quantity.min(self.unmatched);
        let rematched = (quantity - matched).min(self.matched_to_later);
        self.unmatched -= matched;
        self.matched_to_later -= rematched;
        rematched
    }
}

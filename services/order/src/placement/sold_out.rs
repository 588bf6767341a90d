//! Spares MySQL the losing side of a flash sale, by refusing a SKU that inventory has just refused many times.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use order_types::{Code, LineFacts, Refusal, Sku, Units};

/// Stock that comes back through another replica is on sale here at most this much later.
const LIFE: Duration = Duration::from_secs(1);
/// Below this many refusals in one life there is no load to spare, and every request gets inventory's own answer.
const REFUSALS_MIN: usize = 32;

#[derive(Default)]
pub struct SoldOut(Mutex<HashMap<Sku, (Instant, usize)>>);

impl SoldOut {
    /// Notes that inventory refused a cart with none of this SKU left.
    pub fn note_refusal(&self, sku: Sku) {
        self.marks().entry(sku).or_insert((Instant::now(), 0)).1 += 1;
    }

    pub fn check(&self, lines: &[Units]) -> Result<(), Refusal> {
        let marks = self.marks();
        match lines.iter().find(|line| marks.get(&line.sku).is_some_and(|&(_, refusals)| refusals >= REFUSALS_MIN)) {
            Some(line) => {
                let facts = LineFacts { available: Some(0), ..LineFacts::new(&line.sku) };
                Err(Code::OutOfStock.because(format!("`{}` is sold out", line.sku)).with(facts.into()))
            }
            None => Ok(()),
        }
    }

    /// Called when stock may have come back.
    pub fn clear(&self) {
        self.marks().clear();
    }

    fn marks(&self) -> MutexGuard<'_, HashMap<Sku, (Instant, usize)>> {
        let mut marks = self.0.lock().expect("no panic under this lock");
        marks.retain(|_, (since, _)| since.elapsed() < LIFE);
        marks
    }
}

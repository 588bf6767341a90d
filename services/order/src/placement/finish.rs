//! The last step: ending each attempt as placed, refused or abandoned.

use std::time::Duration;

use order_fsm::placement::PlacementEvent;
use order_store::cas::{Change, apply_all};
use order_store::events::EventType;
use order_store::orders::{self, NewOrder};
use order_store::{Error, Result, Tx};
use order_types::{Code, Money};

use super::{Attempt, Reserved};
use crate::settings::Rules;
use crate::views::OrderView;

pub async fn finish(tx: &mut Tx, attempts: &[Attempt<'_>], rules: &Rules) -> Result<Vec<Result<OrderView>>> {
    let changes = attempts.iter().map(|attempt| Change::event(attempt.placement.clone(), attempt.ending()));
    let wins = apply_all(tx, changes.collect::<Result<_, _>>()?).await.map_err(|error| match error {
        // The sweep or a retry has ended the attempt, and owes the release. Trying again cannot win.
        Error::Conflict(_) => Code::Unavailable.because("this attempt took too long and was abandoned").into(),
        error => error,
    })?;
    let mut new = Vec::new();
    for (attempt @ Attempt { request, reserved, .. }, won) in attempts.iter().zip(&wins) {
        if attempt.ending() == PlacementEvent::Abandon {
            tx.announce(won, EventType::PlacementAbandoned, &request.cause);
        }
        new.extend(reserved.iter().map(|Reserved { quote, coupon }| NewOrder {
            placement: won,
            quote,
            currency: &rules.currency,
            coupon: coupon.as_ref(),
            address: &request.address,
            note: request.note.as_ref(),
            pay_within: Duration::from_secs(
                quote.pay_within_seconds.unwrap_or(rules.pay_within_seconds.get()).unsigned_abs(),
            ),
            cause: &request.cause,
        }));
    }
    let mut created = orders::create(tx, &new).await?.into_iter();
    let answer = |attempt: &Attempt<'_>| {
        attempt.reserved.as_ref().map_err(Error::clone)?;
        let (order, lines) = created.next().expect("an order for each quote");
        Ok(OrderView::new(order, lines, Money::ZERO))
    };
    Ok(attempts.iter().map(answer).collect())
}

impl Attempt<'_> {
    fn ending(&self) -> PlacementEvent {
        match self.reserved {
            Ok(_) => PlacementEvent::Place,
            Err(Error::Refused(_)) => PlacementEvent::Refuse,
            // A timeout is not a refusal: inventory may have taken the stock.
            Err(_) => PlacementEvent::Abandon,
        }
    }
}

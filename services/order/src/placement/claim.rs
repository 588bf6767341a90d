//! The first step: deciding from each key's past whether a request is new.

use order_fsm::placement::PlacementStatus;
use order_store::placements::{self, Placement};
use order_store::{Result, Tx};
use order_types::{Code, OrderSn};

use super::{Request, SoldOut};
use crate::pauses;

pub enum Claim {
    Started {
        placement: Placement,
        /// The key's earlier attempt, if inventory may hold something for it.
        abandoned: Option<OrderSn>,
    },
    Placed(OrderSn),
}

pub async fn claim(tx: &mut Tx, requests: &[Request], sold_out: &SoldOut) -> Result<Vec<Result<Claim>>> {
    let is_paused = pauses::read(tx).await?.placement;
    let mut known = placements::find(tx, &requests.iter().map(|request| &request.keyed).collect::<Vec<_>>()).await?;
    let (now, mut started, mut replaced) = (tx.now(), Vec::new(), Vec::new());
    let mut decide = |Request { keyed, cart, .. }: &Request| {
        match known.get(&keyed.scope()) {
            Some(earlier) if earlier.status == PlacementStatus::Placed => {
                keyed.must_match(&earlier.fingerprint)?;
                return Ok(Claim::Placed(earlier.order_sn.clone()));
            }
            Some(earlier) if earlier.status == PlacementStatus::Started && !earlier.has_lapsed(now) => {
                keyed.must_match(&earlier.fingerprint)?;
                return Err(Code::RequestInProgress
                    .because("an earlier request with this key is still running")
                    .into());
            }
            _ if is_paused => return Err(Code::Unavailable.because("the shop has paused new orders").into()),
            _ => sold_out.check(&cart.lines)?,
        }
        let placement = Placement::start(keyed, now);
        let earlier = known.insert(keyed.scope(), placement.clone());
        let abandoned = earlier.as_ref().filter(|earlier| earlier.status != PlacementStatus::Refused);
        let abandoned = abandoned.map(|earlier| earlier.order_sn.clone());
        started.push(placement.clone());
        replaced.extend(earlier);
        Ok(Claim::Started { placement, abandoned })
    };
    let claims = requests.iter().map(&mut decide).collect();
    placements::start(tx, &started, &replaced).await?;
    Ok(claims)
}

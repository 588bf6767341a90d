//! The life of an order that leaves in several parcels, from two locations, and may have to wait for stock.

use std::collections::BTreeMap;
use std::time::Duration;

use order_types::{Code, IdempotencyKey, OrderSn};
use orderly_api::client::Client;
use orderly_api::orders::{OrderView, Precondition};
use orderly_api::shipments::{ParcelRequest, ParcelView};
use orderly_stack::random_hex;
use orderly_stack::requests;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::warehouse::{COAT, LOCATIONS, MAIN, NORTH, SHIRT, VASE, Warehouse, location, other_than};
use crate::chaos::Run;
use crate::chaos::client::RetryingClient;
use crate::chaos::story::Story;

/// A cancellation, a short pick and two parcels take one each. At least one is left, so the order stays open.
const SHIRTS: i64 = 5;
/// The loser finds the units gone or, rarely, moved to the winner's location.
const RACING_PARCEL_REFUSALS: &[Code] = &[Code::IllegalTransition, Code::OutOfStock];

pub async fn run_until_healed(run: &Run, mut rng: StdRng) -> Vec<Story> {
    let mut stories = Vec::new();
    while !run.healed.is_cancelled() {
        let member = format!("member-{}", rng.random_range(0..300));
        let staff_token = run.secrets.token("chaos", &["admin"]);
        let warehouse = Warehouse {
            client: RetryingClient { run, jitter: StdRng::from_rng(&mut rng) },
            token: staff_token.clone(),
            changes: Vec::new(),
        };
        let mut runner = StoryRunner {
            run,
            client: RetryingClient { run, jitter: StdRng::from_rng(&mut rng) },
            warehouse,
            rng: StdRng::from_rng(&mut rng),
            member_token: run.secrets.token(&member, &[]),
            staff_token,
            unsent: BTreeMap::new(),
            story: Story { tag: random_hex(12), member, ..Story::default() },
            replacement: None,
        };
        runner.run_to_end().await;
        stories.push(Story { shelf_changes: runner.warehouse.changes, ..runner.story });
        stories.extend(runner.replacement);
        tokio::time::sleep(Duration::from_millis(rng.random_range(0..200))).await;
    }
    stories
}

/// With no location, a parcel must be of one unit, or its answer may not say where it left from.
pub fn parcel_request(sku: &str, quantity: i64, from: Option<&str>) -> ParcelRequest {
    ParcelRequest {
        lines: Some(vec![requests::units(sku, quantity).into()]),
        carrier: Some("SF".parse().expect("a valid carrier")),
        tracking_number: Some(random_hex(12).parse().expect("a valid tracking number")),
        location: from.map(location),
        ..ParcelRequest::default()
    }
}

/// Acts as the member, the staff and the provider of one order. A step that returns `None` ends the story.
pub struct StoryRunner<'a> {
    pub run: &'a Run,
    pub client: RetryingClient<'a>,
    pub warehouse: Warehouse<'a>,
    pub rng: StdRng,
    pub member_token: String,
    pub staff_token: String,
    /// The units of each SKU that are left to send.
    pub unsent: BTreeMap<&'static str, i64>,
    pub story: Story,
    /// That of the order which an exchange made.
    pub replacement: Option<Story>,
}

impl StoryRunner<'_> {
    async fn run_to_end(&mut self) -> Option<()> {
        self.handle_stock().await?;
        let order = self.place().await?;
        if self.rng.random_ratio(1, 12) {
            // The order times out, and its stock goes to those that wait.
            return None;
        }
        let sn = &order.sn;
        self.story.pay(&mut self.client, &self.member_token, sn).await?;

        if self.rng.random_ratio(2, 3) {
            self.cancel_one_unit(sn).await?;
        }
        // This comes before any move, while it is certain that the shirts lie at one location and stay there.
        if self.rng.random_ratio(2, 3) {
            self.miss_one_shirt(sn).await?;
        }
        self.send_first_shirts(sn).await?;
        if self.rng.random_ratio(1, 3) {
            self.return_one_shirt(sn).await?;
        } else {
            self.exchange_one_shirt(sn).await?;
        }
        if self.rng.random_ratio(1, 6) {
            // The order stays open, perhaps with units that wait.
            return None;
        }
        self.send_one_by_one(sn, COAT).await?;
        self.send_one_by_one(sn, VASE).await?;
        self.send_last_shirts_together(sn).await
    }

    pub fn random_location(&mut self) -> &'static str {
        LOCATIONS[self.rng.random_range(0..LOCATIONS.len())]
    }

    pub fn change_unsent(&mut self, sku: &'static str, delta: i64) {
        *self.unsent.entry(sku).or_default() += delta;
    }

    /// Brings in fewer vases than are ordered, so that orders keep having to wait.
    async fn handle_stock(&mut self) -> Option<()> {
        let at = self.random_location();
        match self.rng.random_range(0..6) {
            0 => self.warehouse.deliver(VASE, at, 1).await,
            1..3 => self.warehouse.deliver_by_file(at).await,
            3 => self.warehouse.transfer(VASE, at).await,
            _ => self.warehouse.transfer(SHIRT, at).await,
        }
    }

    async fn place(&mut self) -> Option<OrderView> {
        let mut lines = vec![(SHIRT, SHIRTS)];
        if self.rng.random_ratio(1, 3) {
            lines.push((COAT, 1));
        }
        if self.rng.random_ratio(3, 4) {
            lines.push((VASE, self.rng.random_range(1..4_i64)));
        }
        let mut request = requests::order(&lines);
        request.note = Some(self.story.tag.clone());
        let call = self
            .client
            .call("place", &self.member_token, &[Code::OutOfStock], |member, key| member.place_order(key, &request));
        let order = call.await?;
        if order.lines.iter().any(|line| line.backordered_quantity > 0) {
            self.run.outcomes.add("place with a backorder", 1);
        }
        self.unsent.extend(lines);
        self.story.sn = Some(order.sn.clone());
        self.story.sightings.push((order.version, order.status));
        Some(order)
    }

    /// Sends one unit. If it waits for stock, or `from` has none, the warehouse delivers until it can leave.
    pub async fn send(
        &mut self,
        kind: &'static str,
        sn: &OrderSn,
        sku: &'static str,
        from: Option<&str>,
    ) -> Option<ParcelView> {
        let request = parcel_request(sku, 1, from);
        let any_location = self.random_location();
        let add = |staff: &Client, key: &IdempotencyKey| staff.add_parcel(sn, key, &request);
        let parcel = self.warehouse.call_until_in_stock(kind, sku, from.unwrap_or(any_location), add).await?;
        self.record_parcel(&request, parcel.clone());
        self.change_unsent(sku, -1);
        Some(parcel)
    }

    fn record_parcel(&mut self, request: &ParcelRequest, parcel: ParcelView) {
        let is_as_asked = request.location.is_none() || request.location == parcel.location;
        self.run.check(is_as_asked, || format!("{request:?} made {parcel:?}"));
        self.story.parcels.push(parcel);
    }

    /// The first leaves from where the shirts are set aside, and the second from the other location.
    async fn send_first_shirts(&mut self, sn: &OrderSn) -> Option<()> {
        let first = self.send("parcel", sn, SHIRT, None).await?;
        if self.rng.random_ratio(1, 4) {
            return Some(());
        }
        let elsewhere = other_than(first.location?.as_str());
        let second = self.send("parcel from elsewhere", sn, SHIRT, Some(elsewhere)).await?;
        if self.rng.random_bool(0.5) {
            self.void_shirt(sn, &second).await?;
        }
        Some(())
    }

    async fn void_shirt(&mut self, sn: &OrderSn, parcel: &ParcelView) -> Option<()> {
        let call = self.client.call("void parcel", &self.staff_token, &[], |staff, _| {
            staff.void_parcel(sn, &parcel.id, &Precondition::default())
        });
        let change = call.await?;
        self.story.sightings.push((change.order.version, change.order.status));
        self.story.parcels.retain(|standing| standing.id != parcel.id);
        self.story.voids += 1;
        self.change_unsent(SHIRT, 1);
        Some(())
    }

    async fn send_one_by_one(&mut self, sn: &OrderSn, sku: &'static str) -> Option<()> {
        while self.unsent.get(sku).is_some_and(|&units| units > 0) {
            if self.rng.random_ratio(1, 5) {
                let from = self.random_location();
                self.send("parcel from a named location", sn, sku, Some(from)).await?;
            } else {
                self.send("parcel", sn, sku, None).await?;
            }
        }
        Some(())
    }

    /// A packer at each location sends all the shirts that are left. The loser may leave a grant that nobody uses.
    async fn send_last_shirts_together(&mut self, sn: &OrderSn) -> Option<()> {
        let kind = "parcel against a rival packer";
        let from_main = parcel_request(SHIRT, self.unsent[SHIRT], Some(MAIN));
        let from_north = parcel_request(SHIRT, self.unsent[SHIRT], Some(NORTH));
        let at_main = |staff: &Client, key: &IdempotencyKey| staff.add_parcel(sn, key, &from_main);
        let at_north = |staff: &Client, key: &IdempotencyKey| staff.add_parcel(sn, key, &from_north);
        let (first, second) = tokio::join!(
            self.client.call(kind, &self.staff_token, RACING_PARCEL_REFUSALS, at_main),
            self.warehouse.client.call(kind, &self.staff_token, RACING_PARCEL_REFUSALS, at_north),
        );
        self.run.check(first.is_none() || second.is_none(), || format!("two packers sent the same units of {sn}"));
        for (request, answer) in [(from_main, first), (from_north, second)] {
            if let Some(parcel) = answer {
                self.record_parcel(&request, parcel);
            }
        }
        Some(())
    }
}

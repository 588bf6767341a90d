//! The life of an order abroad, which is paid and then refunded in part or in full while the tax rates change.

use std::time::Duration;

use order_fsm::order::OrderStatus;
use order_types::{Code, MemberId, OrderSn, Units};
use orderly_api::orders::{OrderRequest, OrderView};
use orderly_api::refunds::RefundRequest;
use orderly_api::tax::ExemptionRequest;
use orderly_stack::{random_hex, requests};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::markets::{EDITIONS, Market, SKUS, tax_table};
use crate::chaos::Run;
use crate::chaos::client::RetryingClient;
use crate::chaos::story::{Story, refund_of_amount};

/// Earlier refunds may have left too little.
const PARTIAL_REFUND_REFUSALS: &[Code] = &[Code::RefundExceedsPaid];

/// Each kind has members of its own, so that no story changes what another is charged.
#[derive(Clone, Copy, PartialEq)]
enum Buyer {
    Taxed,
    ExemptByToken,
    ExemptByStaff,
}

impl Buyer {
    fn random(rng: &mut StdRng) -> Self {
        match rng.random_range(0..8) {
            0 => Self::ExemptByToken,
            1 => Self::ExemptByStaff,
            _ => Self::Taxed,
        }
    }

    fn random_member(self, rng: &mut StdRng) -> String {
        let prefix = match self {
            Self::Taxed => "taxpayer",
            Self::ExemptByToken => "reseller",
            Self::ExemptByStaff => "charity",
        };
        format!("{prefix}-{}", rng.random_range(0..30))
    }

    fn token(self, run: &Run, member: &str) -> String {
        if self != Self::ExemptByToken {
            return run.secrets.token(member, &[]);
        }
        let expiry = chrono::Utc::now().timestamp() + 24 * 3600;
        run.secrets.sign(&json!({ "sub": member, "roles": [], "tax_exempt": true, "exp": expiry }))
    }
}

pub async fn run_until_healed(run: &Run, mut rng: StdRng) -> Vec<Story> {
    let mut stories = Vec::new();
    while !run.healed.is_cancelled() {
        let buyer = Buyer::random(&mut rng);
        let member = buyer.random_member(&mut rng);
        let mut runner = StoryRunner {
            run,
            client: RetryingClient { run, jitter: StdRng::from_rng(&mut rng) },
            rng: StdRng::from_rng(&mut rng),
            buyer,
            market: if rng.random_bool(0.5) { Market::Quebec } else { Market::Germany },
            member_token: buyer.token(run, &member),
            staff_token: run.secrets.token("chaos", &["admin"]),
            story: Story { tag: random_hex(12), member, ..Story::default() },
        };
        runner.run_to_end().await;
        stories.push(runner.story);
        tokio::time::sleep(Duration::from_millis(rng.random_range(0..200))).await;
    }
    stories
}

fn refund_of_units(units: Vec<Units>) -> RefundRequest {
    let lines = units.into_iter().map(Into::into).collect();
    RefundRequest { lines: Some(lines), restock: Some(true), ..RefundRequest::default() }
}

/// Acts as the member, the staff and the provider of one order. A step that returns `None` ends the story.
struct StoryRunner<'a> {
    run: &'a Run,
    client: RetryingClient<'a>,
    rng: StdRng,
    buyer: Buyer,
    market: Market,
    member_token: String,
    staff_token: String,
    story: Story,
}

impl StoryRunner<'_> {
    async fn run_to_end(&mut self) -> Option<()> {
        if self.buyer == Buyer::ExemptByStaff {
            self.exempt_member().await?;
        }
        let order = self.place().await?;
        self.check_charges(&order);
        self.story.pay(&mut self.client, &self.member_token, &order.sn).await?;

        if self.rng.random_ratio(1, 5) {
            self.replace_tax_table().await?;
        }
        for _ in 0..self.rng.random_range(0..4) {
            self.refund_a_part(&order).await?;
        }
        if self.rng.random_bool(0.6) {
            self.refund_the_rest(&order.sn).await?;
        }
        Some(())
    }

    async fn exempt_member(&mut self) -> Option<()> {
        let member: MemberId = self.story.member.parse().expect("a valid member id");
        let request = ExemptionRequest { reason: "chaos".parse().expect("valid text") };
        let call = self
            .client
            .call("exempt member", &self.staff_token, &[], |staff, _| staff.put_tax_exemption(&member, &request));
        call.await.map(drop)
    }

    async fn replace_tax_table(&mut self) -> Option<()> {
        let table = tax_table(EDITIONS[self.rng.random_range(0..EDITIONS.len())]);
        let call =
            self.client.call("replace tax table", &self.staff_token, &[], |staff, _| staff.put_tax_rates(&table));
        call.await.map(drop)
    }

    fn random_order(&mut self) -> OrderRequest {
        let mut lines = Vec::new();
        for _ in 0..self.rng.random_range(1..5) {
            let (sku, _, _) = SKUS[self.rng.random_range(0..SKUS.len())];
            lines.push((sku, self.rng.random_range(1..4_i64)));
        }
        OrderRequest {
            address: Some(self.market.address()),
            currency: Some(self.market.currency()),
            note: Some(self.story.tag.clone()),
            ..requests::order(&lines)
        }
    }

    async fn place(&mut self) -> Option<OrderView> {
        let request = self.random_order();
        let kind = match (self.buyer, self.market) {
            (Buyer::Taxed, Market::Quebec) => "place with added tax",
            (Buyer::Taxed, Market::Germany) => "place with included tax",
            (Buyer::ExemptByToken | Buyer::ExemptByStaff, _) => "place as an exempt buyer",
        };
        let call = self.client.call(kind, &self.member_token, &[], |member, key| member.place_order(key, &request));
        let order = call.await?;
        if !order.amounts.promotion_discount.is_zero() {
            self.run.outcomes.add("place with a promotion", 1);
        }
        self.story.sn = Some(order.sn.clone());
        self.story.sightings.push((order.version, order.status));
        Some(order)
    }

    /// The order is taxed as its buyer and market call for, and all of its rates come from one edition of the table.
    fn check_charges(&self, order: &OrderView) {
        let is_exempt = self.buyer != Buyer::Taxed;
        let includes_tax = self.market == Market::Germany && !is_exempt;
        let is_as_called_for = order.currency == self.market.currency()
            && order.tax_exempt == is_exempt
            && order.amounts.tax.is_zero() == is_exempt
            && order.prices_include_tax == includes_tax;
        self.run.check(is_as_called_for, || format!("{} is taxed wrongly: {order:?}", self.story.member));

        let percents: Vec<String> = order.taxes.iter().map(|tax| tax.percent.to_string()).collect();
        let is_of_one_edition =
            EDITIONS.iter().any(|edition| percents.iter().all(|percent| edition.contains(&percent.as_str())));
        self.run.check(is_of_one_edition, || format!("{} mixes the rates of two tables: {percents:?}", order.sn));
    }

    async fn refund(
        &mut self,
        kind: &'static str,
        sn: &OrderSn,
        request: &RefundRequest,
        refusals: &[Code],
    ) -> Option<()> {
        let call =
            self.client.call(kind, &self.staff_token, refusals, |staff, key| staff.refund_order(sn, key, request));
        let refund = call.await?;
        self.story.record_refund(refund);
        Some(())
    }

    async fn refund_a_part(&mut self, order: &OrderView) -> Option<()> {
        if self.rng.random_bool(0.5) {
            let request = refund_of_amount(self.rng.random_range(1..500));
            return self.refund("refund a taxed amount", &order.sn, &request, PARTIAL_REFUND_REFUSALS).await;
        }
        let line = &order.lines[self.rng.random_range(0..order.lines.len())];
        let request = refund_of_units(vec![requests::units(line.sku.as_str(), 1)]);
        self.refund("refund a taxed unit", &order.sn, &request, PARTIAL_REFUND_REFUSALS).await
    }

    async fn refund_the_rest(&mut self, sn: &OrderSn) -> Option<()> {
        let order = self.client.call("read order", &self.member_token, &[], |member, _| member.get_order(sn)).await?;
        let rest = order.amounts.payable.minor_units() - self.story.refunded;
        if order.status == OrderStatus::Closed || rest == 0 {
            return None;
        }
        if self.rng.random_bool(0.5) {
            return self.refund("refund the taxed rest", sn, &refund_of_amount(rest), &[]).await;
        }
        let left = order.lines.iter().filter(|line| line.unshipped_quantity > 0);
        let units = left.map(|line| requests::units(line.sku.as_str(), line.unshipped_quantity)).collect();
        self.refund("refund all taxed units", sn, &refund_of_units(units), &[]).await
    }
}

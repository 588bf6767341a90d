//! The workload: the life of one order after another, with a record of every acknowledged write.

use std::time::Duration;

use orderly_stack::api::{Api, address, cart, paid_notice, text};
use orderly_stack::random_hex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reqwest::Method;
use serde_json::{Value, json};

use super::Run;
use super::client::{Call, Client};

pub const WINDOW: Duration = Duration::from_secs(6);
pub const SKUS: [(&str, i64); 4] =
    [("plenty", 10_000_000), ("limited", 10_000_000), ("ample", 10_000_000), ("scarce", 20)];
pub const OPERATIONS: [&str; 15] = [
    "place",
    "start payment",
    "callback",
    "cancel",
    "change address",
    "ship",
    "confirm receipt",
    "refund",
    "refund at a version",
    "refund the rest",
    "refund-close",
    "request return",
    "receive return",
    "adjust stock",
    "adjust points",
];
const ILLEGAL: &[&str] = &["illegal_transition"];
const SPENT: &[&str] = &["illegal_transition", "refund_exceeds_paid"];
const OVERTAKEN: &[&str] = &["illegal_transition", "refund_exceeds_paid", "version_conflict"];

#[derive(Default)]
pub struct Story {
    /// Goes in the order's note, so that the order can be found without its number.
    pub tag: String,
    pub member: String,
    pub sn: Option<String>,
    /// The client hung up on the placement for good, so it may or may not have happened.
    pub walked_away: bool,
    /// A version, and the status that an answer showed at it.
    pub sightings: Vec<(i64, String)>,
    /// The event that an answer reported as this client's own doing, and its version.
    pub wins: Vec<(&'static str, i64)>,
    pub payments: Vec<String>,
    /// Transaction id and amount.
    pub receipts: Vec<(String, i64)>,
    pub refunds: Vec<String>,
    /// What those refunds add up to.
    pub refunded: i64,
    pub restocked: i64,
    pub stock_added: i64,
    pub points_added: i64,
}

pub async fn open_shop(admin: &Api) -> anyhow::Result<()> {
    for (index, (sku, stock)) in SKUS.into_iter().enumerate() {
        let limit = (sku == "limited").then_some(40);
        admin
            .stock(
                sku,
                &json!({ "name": sku, "price": 997 + index * 500, "reward_points": 7, "limit_per_member": limit }),
                stock,
            )
            .await?;
    }
    let coupon = json!({ "code": "CHAOS", "percent_off": 15, "per_member_limit": 12 });
    admin.post("/v1/admin/coupons", &coupon).await.expect(201).map(drop)
}

pub async fn live(run: &Run, mut rng: StdRng) -> Vec<Story> {
    let mut stories = Vec::new();
    while !run.healed.is_cancelled() {
        let member = format!("member-{}", rng.random_range(0..300));
        let mut teller = Teller {
            clients: [(); 2].map(|()| Client { run, jitter: StdRng::from_rng(&mut rng) }),
            rng: StdRng::from_rng(&mut rng),
            member_token: run.secrets.token(&member, &[]),
            staff_token: run.secrets.token("chaos", &["admin"]),
            story: Story { tag: random_hex(12), member, ..Story::default() },
        };
        teller.tell().await;
        stories.push(teller.story);
        tokio::time::sleep(Duration::from_millis(rng.random_range(0..200))).await;
    }
    stories
}

struct Teller<'a> {
    /// The second is for requests that race the first's.
    clients: [Client<'a>; 2],
    rng: StdRng,
    member_token: String,
    staff_token: String,
    story: Story,
}

impl Story {
    fn note(&mut self, event: &'static str, answer: Option<&Value>) {
        let Some(answer) = answer else { return };
        let order = answer.get("order").unwrap_or(answer);
        let version = order["version"].as_i64().unwrap_or(-1);
        self.sightings.push((version, text(order, "status").into()));
        self.wins.extend((answer["changed"] == true || event == "change_address").then_some((event, version)));
    }

    fn note_refund(&mut self, refund: &Value) {
        self.refunds.push(text(refund, "id").into());
        self.refunded += refund["amount"].as_i64().unwrap_or(0);
        self.restocked += i64::from(refund["restock"] == true);
    }
}

impl Teller<'_> {
    async fn post(
        &mut self,
        kind: &'static str,
        path: String,
        body: Value,
        refusals: &'static [&'static str],
    ) -> Option<Value> {
        let token = if path.starts_with("/v1/admin") { &self.staff_token } else { &self.member_token };
        self.clients[0].call(Call { kind, token, method: Method::POST, path, body, refusals }).await
    }

    async fn tell(&mut self) -> Option<()> {
        self.top_up().await;
        let order = self.place().await?;
        let sn = text(&order, "sn");
        self.story.sn = Some(sn.into());
        self.story.note("place", Some(&order));
        self.pay_or_not(sn).await?;
        self.fulfil(sn, text(&order["lines"][0], "sku")).await
    }

    async fn top_up(&mut self) {
        let (stock, points) =
            ("/v1/admin/skus/scarce/adjustments".into(), format!("/v1/admin/members/{}/points", self.story.member));
        if self.rng.random_ratio(1, 8) && self.post("adjust stock", stock, json!({ "delta": 1 }), &[]).await.is_some() {
            self.story.stock_added = 1;
        }
        if self.rng.random_ratio(1, 4)
            && self.post("adjust points", points, json!({ "delta": 300 }), &[]).await.is_some()
        {
            self.story.points_added = 300;
        }
    }

    async fn place(&mut self) -> Option<Value> {
        let rng = &mut self.rng;
        let lines: Vec<_> =
            (0..rng.random_range(1..3)).map(|_| (SKUS[rng.random_range(0..4)].0, rng.random_range(1..4))).collect();
        let mut body = cart(&lines);
        body["note"] = self.story.tag.as_str().into();
        body["coupon"] = rng.random_ratio(1, 4).then_some("CHAOS").into();
        body["points"] = rng.random_ratio(1, 5).then(|| rng.random_range(1..200)).into();
        let refusals = &["out_of_stock", "coupon_unavailable", "insufficient_points", "purchase_limit"];
        let call = Call {
            kind: "place",
            token: &self.member_token,
            method: Method::POST,
            path: "/v1/orders".into(),
            body,
            refusals,
        };
        self.story.walked_away = rng.random_ratio(1, 25);
        if self.story.walked_away {
            self.clients[0].walk_away(call).await;
            return None;
        }
        self.clients[0].call(call).await
    }

    async fn pay_or_not(&mut self, sn: &str) -> Option<()> {
        let mut notices = Vec::new();
        for _ in 0..[0, 1, 1, 1, 1, 1, 1, 2][self.rng.random_range(0..8)] {
            let payment = self
                .post("start payment", format!("/v1/orders/{sn}/payments"), json!({ "channel": "sandbox" }), ILLEGAL)
                .await?;
            self.story.payments.push(text(&payment, "id").into());
            notices.push(paid_notice(&payment));
        }
        let faults = &self.clients[0].run.faults;
        if let Some(mut extra) = notices.first().cloned() {
            match self.rng.random_range(0..40) {
                0..4 => faults.add("callback repeated", 1),
                4..7 => {
                    faults.add("callback reordered: a decline after the money", 1);
                    extra["outcome"] = "failed".into();
                }
                7 => extra["transaction_id"] = random_hex(12).into(),
                8 => (extra["transaction_id"], extra["amount"]) = (random_hex(12).into(), 123.into()),
                9 => {
                    faults.add("callback later than the timeout", 1);
                    tokio::time::sleep(WINDOW + Duration::from_millis(self.rng.random_range(0..900))).await;
                }
                _ => extra = Value::Null,
            }
            notices.extend((!extra.is_null()).then_some(extra));
        }

        let (token, [payer, rival]) = (&self.member_token, &mut self.clients);
        let call = |kind, method, rest, body| Call {
            kind,
            token,
            method,
            path: format!("/v1/orders/{sn}/{rest}"),
            body,
            refusals: ILLEGAL,
        };
        let (roll, delay) = (self.rng.random_range(0..10), Duration::from_millis(self.rng.random_range(0..40)));
        let racing = async {
            tokio::time::sleep(delay).await;
            match roll {
                0..2 => ("cancel", rival.call(call("cancel", Method::POST, "cancel", Value::Null)).await),
                2..4 => ("change_address", rival.call(call("change address", Method::PUT, "address", address())).await),
                _ => ("", None),
            }
        };
        let paying = async {
            for notice in &notices {
                let receipt = (text(notice, "transaction_id").to_owned(), notice["amount"].as_i64().unwrap_or(0));
                if payer.callback(notice).await && !self.story.receipts.contains(&receipt) {
                    self.story.receipts.push(receipt);
                }
            }
        };
        let ((event, answer), ()) = tokio::join!(racing, paying);
        self.story.note(event, answer.as_ref());
        (!notices.is_empty()).then_some(())
    }

    async fn refund(&mut self, sn: &str, sku: &str) {
        let restock = self.rng.random_bool(0.7);
        let by_lines = json!({ "lines": [{ "sku": sku, "quantity": 1 }], "restock": restock });
        let body =
            if self.rng.random_bool(0.5) { by_lines } else { json!({ "amount": self.rng.random_range(1..1500) }) };
        if let Some(refund) = self.post("refund", format!("/v1/admin/orders/{sn}/refunds"), body, SPENT).await {
            self.story.note_refund(&refund);
        }
    }

    /// Two members of staff make the same refund from the same page.
    async fn refund_together(&mut self, order: &Value) {
        let sn = text(order, "sn");
        let call = || Call {
            kind: "refund at a version",
            token: &self.staff_token,
            method: Method::POST,
            path: format!("/v1/admin/orders/{sn}/refunds"),
            body: json!({ "amount": 1, "expected_version": order["version"] }),
            refusals: OVERTAKEN,
        };
        let [first, second] = &mut self.clients;
        let answers = tokio::join!(first.call(call()), second.call(call()));
        let made: Vec<Value> = answers.0.into_iter().chain(answers.1).collect();
        first.run.check(made.len() <= 1, || format!("{sn} was refunded twice at one version"));
        made.iter().for_each(|refund| self.story.note_refund(refund));
    }

    /// Closes a shipped order, or takes back the reward of a completed one.
    async fn refund_the_rest(&mut self, order: &Value) -> Option<()> {
        let rest = order["amounts"]["payable"].as_i64()? - self.story.refunded;
        (rest > 0).then_some(())?;
        let path = format!("/v1/admin/orders/{}/refunds", text(order, "sn"));
        let refund = self.post("refund the rest", path, json!({ "amount": rest }), &[]).await?;
        self.story.note_refund(&refund);
        Some(())
    }

    async fn fulfil(&mut self, sn: &str, sku: &str) -> Option<()> {
        while self.rng.random_ratio(1, 5) {
            self.refund(sn, sku).await;
        }
        if self.rng.random_ratio(1, 6) {
            let answer =
                self.post("refund-close", format!("/v1/admin/orders/{sn}/refund-close"), Value::Null, ILLEGAL).await;
            self.story.note("refund_close", answer.as_ref());
            return None;
        }
        let parcel = json!({ "carrier": "SF", "tracking_number": self.story.tag });
        let shipped = self.post("ship", format!("/v1/admin/orders/{sn}/ship"), parcel, ILLEGAL).await?;
        self.story.note("ship", Some(&shipped));
        match self.rng.random_range(0..8) {
            0 => return self.refund_the_rest(&shipped["order"]).await,
            1 => self.refund_together(&shipped["order"]).await,
            _ => {}
        }
        self.rng.random_ratio(2, 3).then_some(())?;
        let done =
            self.post("confirm receipt", format!("/v1/orders/{sn}/confirm-receipt"), Value::Null, ILLEGAL).await?;
        self.story.note("confirm_receipt", Some(&done));
        if self.rng.random_ratio(1, 6) {
            return self.refund_the_rest(&done["order"]).await;
        }

        self.rng.random_ratio(1, 3).then_some(())?;
        let request = json!({ "lines": [{ "sku": sku, "quantity": 1 }], "reason": "chaos" });
        let path = format!(
            "/v1/admin/returns/{}",
            text(&self.post("request return", format!("/v1/orders/{sn}/returns"), request, SPENT).await?, "id")
        );
        self.post("approve return", format!("{path}/approve"), Value::Null, &[]).await?;
        let received = self.post("receive return", format!("{path}/receive"), json!({ "restock": true }), &[]).await?;
        self.story.refunds.push(text(&received["return"], "refund_id").into());
        self.story.restocked += 1;
        Some(())
    }
}

//! `cargo xtask demo`: one order from placement to completion, then a payment racing a cancel.

use std::time::Duration;

use anyhow::{Context, ensure};
use orderly_stack::api::{Api, cart, paid_notice, text};
use orderly_stack::{Secrets, random_hex, wait_for};
use serde_json::{Value, json};

use crate::dev;

const SKU: &str = "demo-kettle";

struct Demo {
    member: Api,
    admin: Api,
    secrets: Secrets,
}

pub async fn run() -> anyhow::Result<()> {
    let file = std::fs::read_to_string(dev::folder().join("env"));
    let file = file.context("no shop is running: start `cargo xtask dev` in another terminal first")?;
    let variable = |name: &str| {
        let value = file.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        value.map(str::to_owned).with_context(|| format!(".dev/env has no {name}"))
    };
    let api = Api::new(variable("ORDERLY_URL")?);
    let demo = Demo {
        member: api.with_token(variable("ORDERLY_MEMBER_TOKEN")?),
        admin: api.with_token(variable("ORDERLY_ADMIN_TOKEN")?),
        secrets: Secrets { sandbox: variable("ORDERLY_SANDBOX_SECRET")?, ..Secrets::generate() },
    };
    demo.admin.stock(SKU, &json!({ "name": "Demo kettle 水壶", "price": 12900 }), 8).await?;
    demo.story().await?;
    println!("\n2. A payment and a cancel reach one order together, six times");
    for round in 0..6 {
        demo.race(round).await?;
    }
    let audit = demo.admin.get("/v1/admin/audit").await.expect(200)?;
    println!("\n3. The audit recomputes the books: ok = {}, checked {}", audit["ok"], audit["checked"]);
    ensure!(audit["ok"] == true, "violations: {}", audit["violations"]);
    Ok(())
}

impl Demo {
    async fn story(&self) -> anyhow::Result<()> {
        println!("1. One order's life");
        let (key, request) = (random_hex(16), cart(&[(SKU, 2)]));
        let order = self.member.post_keyed("/v1/orders", &key, &request).await.expect(201)?;
        let sn = text(&order, "sn");
        println!("   Placed {sn}: 2 kettles for {} minor units. {}", order["amounts"]["payable"], self.stock().await?);
        let again = self.member.post_keyed("/v1/orders", &key, &request).await.expect(201)?;
        println!("   The same request again gives {}, and no second order.", text(&again, "sn"));

        let notice = paid_notice(&self.start_payment(sn).await?);
        for _ in 0..2 {
            self.member.sandbox_callback(&self.secrets, &notice).await.expect(200)?;
        }
        println!("   The provider's callback arrives twice, and pays once.");
        let refusal = self.member.act(&format!("/v1/orders/{sn}/cancel")).await.expect(409)?;
        println!("   A cancel is now refused: {}", refusal["detail"]);

        let parcel = json!({ "carrier": "SF Express", "tracking_number": format!("SF{}", random_hex(5)) });
        self.admin.post(&format!("/v1/admin/orders/{sn}/ship"), &parcel).await.expect(200)?;
        self.member.act(&format!("/v1/orders/{sn}/confirm-receipt")).await.expect(200)?;
        println!("   Shipped and received. {}", self.stock().await?);
        let history = self.member.get(&format!("/v1/orders/{sn}/history")).await.expect(200)?;
        for entry in history["items"].as_array().into_iter().flatten() {
            println!(
                "     v{} {:<16} -> {:<17} by {}",
                entry["version"],
                text(entry, "event"),
                text(entry, "to"),
                text(entry, "actor")
            );
        }
        Ok(())
    }

    async fn race(&self, round: u64) -> anyhow::Result<()> {
        let order = self.member.post("/v1/orders", &cart(&[(SKU, 1)])).await.expect(201)?;
        let (path, notice) =
            (format!("/v1/orders/{}", text(&order, "sn")), paid_notice(&self.start_payment(text(&order, "sn")).await?));
        // Each side in turn gets a small head start, so that both endings show.
        let late = |turn| tokio::time::sleep(Duration::from_millis(if round % 2 == turn { 20 } else { 0 }));
        let (callback, cancel) = tokio::join!(
            async {
                late(1).await;
                self.member.sandbox_callback(&self.secrets, &notice).await
            },
            async {
                late(0).await;
                self.member.act(&format!("{path}/cancel")).await
            }
        );
        callback.expect(200)?;
        if cancel.status != 200 {
            println!("   The payment won, and the cancel got {}.", cancel.expect(409)?["code"]);
            return Ok(());
        }
        let refund = wait_for(Duration::from_secs(10), || async {
            let refund = self.member.get(&format!("{path}/refunds")).await.expect(200)?["items"][0].clone();
            ensure!(refund["status"] == "succeeded", "the refund is {refund}");
            Ok(refund)
        });
        println!("   The cancel won, and the {} that arrived was refunded in full.", refund.await?["amount"]);
        Ok(())
    }

    async fn start_payment(&self, sn: &str) -> anyhow::Result<Value> {
        self.member.post(&format!("/v1/orders/{sn}/payments"), &json!({ "channel": "sandbox" })).await.expect(201)
    }

    async fn stock(&self) -> anyhow::Result<String> {
        let sku = self.admin.get(&format!("/v1/admin/skus/{SKU}")).await.expect(200)?;
        Ok(format!("Stock: {} available, {} reserved, {} sold.", sku["available"], sku["reserved"], sku["sold"]))
    }
}

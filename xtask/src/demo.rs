//! `cargo xtask demo`: one order from placement to completion, then a payment racing a cancel.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use order_fsm::Status;
use order_fsm::refund::RefundStatus;
use order_types::{Code, OrderSn, Paging};
use orderly_api::client::{Client, ClientError};
use orderly_api::orders::Precondition;
use orderly_stack::api::Api;
use orderly_stack::requests::{self, SandboxNotice, new_key};
use orderly_stack::{Secrets, random_hex, wait_for};

use crate::dev;

const SKU: &str = "demo-kettle";
const HEAD_START: Duration = Duration::from_millis(20);

struct Demo {
    member: Client,
    admin: Client,
    secrets: Secrets,
}

pub async fn run() -> anyhow::Result<()> {
    let file = std::fs::read_to_string(dev::folder().join("env"));
    let file = file.context("no shop is running: start `cargo xtask dev` in another terminal first")?;
    let variable = |name: &str| {
        let value = file.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        value.map(str::to_owned).with_context(|| format!(".dev/env has no {name}"))
    };
    let api = Api::new(variable("ORDERLY_URL")?).typed();
    let demo = Demo {
        member: api.with_token(variable("ORDERLY_MEMBER_TOKEN")?),
        admin: api.with_token(variable("ORDERLY_ADMIN_TOKEN")?),
        secrets: Secrets { sandbox: variable("ORDERLY_SANDBOX_SECRET")?, ..Secrets::generate() },
    };
    requests::stock_sku(&demo.admin, SKU, &requests::sku_terms("Demo kettle 水壶", 12900), 8).await?;
    demo.story().await?;
    println!("\n2. A payment and a cancel reach one order together, six times");
    for round in 0..6 {
        demo.race(round).await?;
    }
    let audit = demo.admin.run_audit().send().await?;
    println!("\n3. The audit recomputes the books: ok = {}, checked {:?}", audit.ok, audit.checked);
    ensure!(audit.ok, "violations: {:?}", audit.violations);
    Ok(())
}

impl Demo {
    async fn story(&self) -> anyhow::Result<()> {
        println!("1. One order's life");
        let key = new_key();
        let request = requests::order(&[(SKU, 2)]);
        let order = self.member.place_order(&key, &request).send().await?;
        let sn = &order.sn;
        println!("   Placed {sn}: 2 kettles for {} minor units. {}", order.amounts.payable, self.stock().await?);
        let again = self.member.place_order(&key, &request).send().await?;
        println!("   The same request again gives {}, and no second order.", again.sn);

        let notice = self.start_payment(sn).await?;
        for _ in 0..2 {
            notice.send(&self.member, &self.secrets).await?;
        }
        println!("   The provider's callback arrives twice, and pays once.");
        match self.member.cancel_order(sn, &Precondition::default()).send().await {
            Err(ClientError::Refused(problem)) if problem.code == Code::IllegalTransition => {
                println!("   A cancel is now refused: {:?}", problem.detail);
            }
            Err(error) => return Err(error.into()),
            Ok(_) => bail!("a paid order was cancelled"),
        }

        self.admin.ship_order(sn, &requests::shipment(&format!("SF{}", random_hex(5)))).send().await?;
        self.member.confirm_receipt(sn, &Precondition::default()).send().await?;
        println!("   Shipped and received. {}", self.stock().await?);
        let history = self.member.order_history(sn).send().await?;
        for entry in history.items {
            println!("     v{} {:<16} -> {:<17} by {}", entry.version, entry.event, entry.to.name(), entry.actor);
        }
        Ok(())
    }

    async fn race(&self, round: u64) -> anyhow::Result<()> {
        let order = self.member.place_order(&new_key(), &requests::order(&[(SKU, 1)])).send().await?;
        let notice = self.start_payment(&order.sn).await?;
        // Each side in turn gets a small head start, so that both endings show.
        let is_callback_first = round.is_multiple_of(2);
        let callback = async {
            tokio::time::sleep(if is_callback_first { Duration::ZERO } else { HEAD_START }).await;
            notice.send(&self.member, &self.secrets).await
        };
        let cancel = async {
            tokio::time::sleep(if is_callback_first { HEAD_START } else { Duration::ZERO }).await;
            self.member.cancel_order(&order.sn, &Precondition::default()).send().await
        };
        let (paid, cancelled) = tokio::join!(callback, cancel);
        paid?;
        if let Err(error) = cancelled {
            ensure!(error.code() == Some(Code::IllegalTransition), "the cancel failed: {error}");
            println!("   The payment won, and the cancel got {:?}.", Code::IllegalTransition.name());
            return Ok(());
        }
        let refunded = wait_for(Duration::from_secs(10), || async {
            let refunds = self.member.list_refunds(&order.sn, &Paging::default()).send().await?;
            let refund = refunds.items.first().context("there is no refund")?;
            ensure!(refund.status == RefundStatus::Succeeded, "the refund is {}", refund.status.name());
            Ok(refund.amount)
        });
        println!("   The cancel won, and the {} that arrived was refunded in full.", refunded.await?);
        Ok(())
    }

    /// Returns the notice that will pay the order.
    async fn start_payment(&self, sn: &OrderSn) -> anyhow::Result<SandboxNotice> {
        let payment = self.member.start_payment(sn, &new_key(), &requests::sandbox_payment()).send().await?;
        Ok(SandboxNotice::paid(&payment))
    }

    async fn stock(&self) -> anyhow::Result<String> {
        let sku = self.admin.inspect_sku(&requests::sku(SKU)).send().await?;
        Ok(format!("Stock: {} available, {} reserved, {} sold.", sku.available, sku.reserved, sku.sold))
    }
}

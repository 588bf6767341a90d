//! Measures one command on existing orders. The orders are made through the API before each run, and used once.

use futures::{StreamExt, TryStreamExt, stream};
use orderly_stack::api::{cart, paid_notice, text};
use orderly_stack::random_hex;
use serde_json::{Value, json};

use super::Bench;
use super::load::{CONNECTIONS, MEMBERS, Prepared, SKUS, Until, Work, authorization, keyed_headers, sku_name};
use super::workloads::{Figures, report};

const WARM_UP_ORDERS: i64 = 1000;
const RUN_ORDERS: i64 = 8000;

#[derive(Clone, Copy)]
pub enum Command {
    Cancel,
    Ship,
    Confirm,
    Refund,
}

impl Command {
    fn title(self) -> &'static str {
        match self {
            Self::Cancel => "Cancellations",
            Self::Ship => "Shipments",
            Self::Confirm => "Confirmations of receipt",
            Self::Refund => "Refunds by line, with restocking",
        }
    }
}

pub async fn measure(bench: &Bench, command: Command) -> anyhow::Result<Figures> {
    let requests = prepare_many(bench, command, WARM_UP_ORDERS).await?;
    bench.load.run(Work::Prepared(&requests), CONNECTIONS, Until::Attempts(WARM_UP_ORDERS), None).await?;

    let mut samples = Vec::new();
    for _ in 0..3 {
        let requests = prepare_many(bench, command, RUN_ORDERS).await?;
        let work = Work::Prepared(&requests);
        samples.push(bench.sample(command.title(), work, CONNECTIONS, Until::Attempts(RUN_ORDERS)).await?);
    }
    Ok(report(command.title(), samples))
}

async fn prepare_many(bench: &Bench, command: Command, count: i64) -> anyhow::Result<Vec<Prepared>> {
    stream::iter(0..count).map(|_| prepare(bench, command)).buffer_unordered(CONNECTIONS).try_collect().await
}

/// Takes a new order to the status that the command needs, and returns the command's request.
async fn prepare(bench: &Bench, command: Command) -> anyhow::Result<Prepared> {
    let member_token = &bench.load.member_tokens[rand::random_range(0..MEMBERS)];
    let staff_token = &bench.load.staff_token;
    let sku = sku_name(rand::random_range(0..SKUS));
    // With two units, the refund of one leaves the order open.
    let member = bench.admin.with_token(member_token.clone());
    let order = member.post("/v1/orders", &cart(&[(&sku, 2)])).await.expect(201)?;
    let sn = text(&order, "sn");

    match command {
        Command::Cancel => Ok(Prepared {
            line: format!("POST /v1/orders/{sn}/cancel"),
            headers: authorization(member_token),
            body: String::new(),
            expected_status: 200,
        }),
        Command::Ship => {
            pay(bench, member_token, sn).await?;
            Ok(Prepared {
                line: format!("POST /v1/admin/orders/{sn}/ship"),
                headers: authorization(staff_token),
                body: new_parcel().to_string(),
                expected_status: 200,
            })
        }
        Command::Confirm => {
            pay(bench, member_token, sn).await?;
            bench.admin.post(&format!("/v1/admin/orders/{sn}/ship"), &new_parcel()).await.expect(200)?;
            Ok(Prepared {
                line: format!("POST /v1/orders/{sn}/confirm-receipt"),
                headers: authorization(member_token),
                body: String::new(),
                expected_status: 200,
            })
        }
        Command::Refund => {
            pay(bench, member_token, sn).await?;
            Ok(Prepared {
                line: format!("POST /v1/admin/orders/{sn}/refunds"),
                headers: keyed_headers(staff_token),
                body: json!({ "lines": [{ "sku": sku, "quantity": 1 }], "restock": true }).to_string(),
                expected_status: 201,
            })
        }
    }
}

async fn pay(bench: &Bench, member_token: &str, sn: &str) -> anyhow::Result<()> {
    let member = bench.admin.with_token(member_token.to_owned());
    let path = format!("/v1/orders/{sn}/payments");
    let payment = member.post(&path, &json!({ "channel": "sandbox" })).await.expect(201)?;
    member.sandbox_callback(&bench.shop.plan.secrets, &paid_notice(&payment)).await.expect(200)?;
    Ok(())
}

fn new_parcel() -> Value {
    json!({ "carrier": "SF", "tracking_number": format!("SF{}", random_hex(8)) })
}

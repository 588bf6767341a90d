//! The faults. Servers and services are hit independently, so their faults overlap, and each heals by itself.

use std::time::{Duration, Instant};

use orderly_stack::proxy::Proxy;
use orderly_stack::{Kind, Servers, Service, Shop};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use tokio::sync::Mutex;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Run;
use super::subscriber::Subscriber;

pub struct Targets<'a> {
    pub run: &'a Run,
    pub servers: &'a mut Servers,
    pub shop: &'a mut Shop,
    pub mysql: &'a Proxy,
    pub subscriber: &'a Subscriber,
    pub orders_url: &'a str,
}

#[derive(Clone, Copy)]
enum ServerFault {
    Kill(Kind),
    PauseBroker,
    WipeBroker,
    FlushRedis,
}

const DECK: [(&str, ServerFault); 6] = [
    ("MySQL killed", ServerFault::Kill(Kind::MySql)),
    ("RabbitMQ killed", ServerFault::Kill(Kind::RabbitMq)),
    ("RabbitMQ paused", ServerFault::PauseBroker),
    ("RabbitMQ wiped", ServerFault::WipeBroker),
    ("Redis stopped", ServerFault::Kill(Kind::Redis)),
    ("Redis flushed", ServerFault::FlushRedis),
];

/// Bytes that pick out a transaction: a reserve, a new order, a payment, a callback, a refund, a parcel, a
/// cancellation, an invoice, and any on an order. They take turns, so that even a short run loses each kind of commit.
const CUT_AFTER: [&str; 9] = ["\"unit_price\"", "\"phone\"", "pay_", "txn_", "ref_", "shp_", "can_", "inv_", "ord_"];

fn millis(rng: &mut StdRng, range: std::ops::Range<u64>) -> Duration {
    Duration::from_millis(rng.random_range(range))
}

/// Returns once the time is up and everything is running again.
pub async fn inflict(targets: Targets<'_>, until: Instant, mut rng: StdRng, service_rng: StdRng) -> anyhow::Result<()> {
    let Targets { run, servers, shop, mysql, subscriber, orders_url } = targets;
    let (shop, over) = (Mutex::new(shop), CancellationToken::new());
    let on_servers = async {
        let (mut deck, mut dealt) = (DECK, 0);
        while dealt < DECK.len() || Instant::now() < until {
            if dealt % DECK.len() == 0 {
                deck.shuffle(&mut rng);
            }
            // Also gives a new quorum queue the seconds that it needs before it survives a kill.
            sleep(millis(&mut rng, 4000..7000)).await;
            let ((name, fault), length) = (deck[dealt % DECK.len()], millis(&mut rng, 1000..7000));
            hit_server(fault, length, servers, &shop, subscriber, orders_url).await?;
            run.faults.add(name, 1);
            dealt += 1;
        }
        over.cancel();
        Ok(())
    };
    tokio::try_join!(on_servers, on_services(run, &shop, mysql, &over, service_rng))?;
    run.faults.add("connection cut after a commit", mysql.commits_lost() as u64);
    let shop = shop.into_inner();
    shop.revive()?;
    shop.ready().await
}

async fn hit_server(
    fault: ServerFault,
    length: Duration,
    servers: &mut Servers,
    shop: &Mutex<&mut Shop>,
    subscriber: &Subscriber,
    orders_url: &str,
) -> anyhow::Result<()> {
    match fault {
        ServerFault::Kill(kind) => {
            servers.kill(kind).await;
            sleep(length / 3).await;
            servers.start(kind).await
        }
        ServerFault::PauseBroker => {
            servers.set_paused(Kind::RabbitMq, true).await?;
            sleep(length).await;
            servers.set_paused(Kind::RabbitMq, false).await
        }
        ServerFault::WipeBroker => {
            let gap = subscriber.catch_up(orders_url).await?;
            {
                // With no consumer, inventory's events pile up on the disk that is about to be lost.
                let mut shop = shop.lock().await;
                for replica in shop.replicas.iter_mut().filter(|replica| replica.service == Service::Inventory) {
                    replica.kill().await;
                }
                sleep(Duration::from_secs(1)).await;
                servers.wipe(Kind::RabbitMq).await;
                shop.revive()?;
            }
            servers.start(Kind::RabbitMq).await?;
            subscriber.resume(gap).await
        }
        ServerFault::FlushRedis => {
            let mut redis = redis::Client::open(servers.urls.redis())?.get_multiplexed_async_connection().await?;
            Ok(redis::cmd("FLUSHALL").exec_async(&mut redis).await?)
        }
    }
}

async fn on_services(
    run: &Run,
    shop: &Mutex<&mut Shop>,
    mysql: &Proxy,
    over: &CancellationToken,
    mut rng: StdRng,
) -> anyhow::Result<()> {
    let (mut victims, mut markers) = (Vec::new(), CUT_AFTER.into_iter().cycle());
    while over.run_until_cancelled(sleep(millis(&mut rng, 500..3000))).await.is_some() {
        mysql.lose_commit_after(markers.next().expect("a cycle has no end"));
        let mut shop = shop.lock().await;
        let died = shop.revive()?;
        run.check(died.is_empty(), || format!("{died:?} ended without being killed"));
        if victims.is_empty() {
            victims.extend(0..shop.replicas.len());
            victims.shuffle(&mut rng);
        }
        let replica = &mut shop.replicas[victims.remove(0)];
        replica.kill().await;
        let name = match replica.service {
            Service::Order => "kill -9 orderly-order",
            Service::Payment => "kill -9 orderly-payment",
            Service::Inventory => "kill -9 orderly-inventory",
            Service::Web => "kill -9 orderly-web",
        };
        run.faults.add(name, 1);
        sleep(millis(&mut rng, 0..1500)).await;
        shop.revive()?;
    }
    Ok(())
}

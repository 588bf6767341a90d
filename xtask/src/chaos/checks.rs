//! After the faults: what the clients were told, the events and the audit, against what the API shows.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::ensure;
use futures::{StreamExt, TryStreamExt, stream};
use orderly_stack::api::{Api, text};
use orderly_stack::wait_for;
use serde_json::Value;
use sqlx::{Connection, MySqlConnection};

use super::Run;
use super::feed::FeedReader;
use super::story::{SKUS, Story};
use super::subscriber::Subscriber;
use crate::event_log;

/// Work that the shop must finish by itself, and the query on the orders database that counts it.
const WORK: [(&str, &str); 4] = [
    ("unpaid or shipped orders", "SELECT COUNT(*) FROM orders WHERE status IN (0, 2)"),
    ("open payments", "SELECT COUNT(*) FROM payments WHERE channel = 'sandbox' AND poll_at IS NOT NULL"),
    ("unfinished refunds", "SELECT COUNT(*) FROM refunds WHERE status <> 1"),
    ("orders that inventory failed on", "SELECT COUNT(*) FROM unsettled"),
];

pub async fn wait_for_quiet(orders_url: &str, inventory_url: &str, healed_at: Instant) -> anyhow::Result<()> {
    wait_for(Duration::from_secs(60).saturating_sub(healed_at.elapsed()), || async {
        let mut inventory = MySqlConnection::connect(inventory_url).await?;
        let query = "SELECT COUNT(*) FROM placement_batches";
        let batches: i64 = sqlx::query_scalar(query).fetch_one(&mut inventory).await?;
        ensure!(batches == 0, "{batches} batches of placements to check");

        let mut orders = MySqlConnection::connect(orders_url).await?;
        for (work, query) in WORK {
            let count: i64 = sqlx::query_scalar(query).fetch_one(&mut orders).await?;
            ensure!(count == 0, "{count} {work}");
        }
        event_log::ensure_all_read(&mut orders).await
    })
    .await
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or(i64::MIN)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub async fn check(
    run: &Run,
    stories: &[Story],
    subscriber: &Subscriber,
    mut feed: FeedReader,
    orders_url: &str,
) -> anyhow::Result<()> {
    let admin = &run.admin();
    let orders = admin.all("/v1/admin/orders?limit=100").await?;
    println!("Checking {} stories against {} orders", stories.len(), orders.len());
    let mut by_tag: HashMap<&str, Vec<&Value>> = HashMap::new();
    orders.iter().for_each(|order| by_tag.entry(text(order, "note")).or_default().push(order));
    let mut placed = Vec::new();
    for story in stories {
        let found = by_tag.remove(story.tag.as_str()).unwrap_or_default();
        let sns: Vec<_> = found.iter().map(|order| text(order, "sn")).collect();
        let is_right = if story.walked_away { sns.len() <= 1 } else { sns == Vec::from_iter(story.sn.as_deref()) };
        run.check(is_right, || format!("a placement answered {:?} left the orders {sns:?}", story.sn));
        placed.extend(found.first().map(|&order| (story, order)));
    }
    let histories = stream::iter(&placed).map(|(story, order)| check_order(run, admin, story, order)).buffered(8);
    let histories: Vec<Vec<Value>> = histories.try_collect().await?;

    subscriber.catch_up(orders_url).await?;
    check_events(run, subscriber, placed.iter().map(|(_, order)| text(order, "sn")).zip(&histories));
    feed.catch_up(run).await?;
    check_feed(run, feed, placed.iter().map(|(_, order)| text(order, "sn")).zip(&histories));
    check_receipts(run, admin, stories).await?;
    check_stock(run, admin, stories, &placed).await?;
    check_points(run, admin, stories).await?;

    let parked = admin.get("/v1/admin/parked-messages").await.expect(200)?;
    run.check(items(&parked["items"]).is_empty(), || format!("parked: {}", parked["items"][0]));
    let audit = admin.get("/v1/admin/audit").await.expect(200)?;
    println!("Audit: ok = {}, checked {}", audit["ok"], audit["checked"]);
    items(&audit["violations"]).iter().for_each(|violation| run.check(false, || format!("audit: {violation}")));
    Ok(())
}

/// Each acknowledged write is there, once. Returns the order's history.
async fn check_order(run: &Run, admin: &Api, story: &Story, order: &Value) -> anyhow::Result<Vec<Value>> {
    let sn = text(order, "sn");
    let list = async |name: &str| admin.all(&format!("/v1/admin/orders/{sn}/{name}?limit=100")).await;
    let (history, payments, refunds) = (list("history").await?, list("payments").await?, list("refunds").await?);
    let entry =
        |version: i64| usize::try_from(version).ok().and_then(|index| history.get(index)).unwrap_or(&Value::Null);
    for (version, status) in &story.sightings {
        run.check(entry(*version)["to"] == **status, || format!("{sn} was shown as {status} at version {version}"));
    }
    for (event, version) in &story.wins {
        run.check(entry(*version)["event"] == *event, || format!("{sn} acknowledged {event} as version {version}"));
    }
    let ids: Vec<_> = payments.iter().rev().map(|payment| text(payment, "id")).collect();
    run.check(ids == story.payments, || format!("{sn} has the payments {ids:?}, not {:?}", story.payments));

    let (asked, automatic): (Vec<_>, Vec<_>) =
        refunds.iter().partition(|refund| story.refunds.iter().any(|id| refund["id"] == **id));
    let unasked = automatic.iter().filter(|refund| matches!(text(refund, "reason"), "requested" | "return")).count();
    let is_right =
        asked.len() == story.refunds.len() && unasked <= usize::from(order["close_reason"] == "refund_close");
    run.check(is_right, || format!("{sn} acknowledged the refunds {:?}, and has {refunds:?}", story.refunds));

    let sum = |refunds: &[&Value]| refunds.iter().map(|refund| number(&refund["amount"])).sum::<i64>();
    let kept = story.receipts.iter().map(|(_, amount)| amount).sum::<i64>() - sum(&asked) - sum(&automatic);
    let due = if order["status"] == "closed" { 0 } else { number(&order["amounts"]["payable"]) - sum(&asked) };
    run.check(kept == due, || format!("the shop kept {kept} for {sn}, and is due {due}"));
    Ok(history)
}

fn check_events<'a>(run: &Run, subscriber: &Subscriber, histories: impl Iterator<Item = (&'a str, &'a Vec<Value>)>) {
    let (mut heard, mut matched, mut excused) = (subscriber.heard(), 0, 0);
    for (sn, entry) in histories.flat_map(|(sn, history)| history.iter().map(move |entry| (sn, entry))) {
        let at: chrono::DateTime<chrono::Utc> = text(entry, "at").parse().unwrap_or_default();
        match heard.events.remove(&(sn.into(), number(&entry["version"]))) {
            Some(status) if entry["to"] == status => matched += 1,
            None if heard.gaps.iter().any(|gap| gap.contains(&at)) => excused += 1,
            other => run.check(false, || format!("the subscriber heard {other:?} of {sn} {entry}")),
        }
    }
    heard
        .events
        .keys()
        .for_each(|key| run.check(false, || format!("the subscriber heard of {key:?}, which never committed")));
    println!("Events: {matched} heard, {excused} lost with a wiped broker");
}

/// Unlike the broker, the feed may neither lose nor repeat an event, whatever the fault.
fn check_feed<'a>(run: &Run, mut feed: FeedReader, histories: impl Iterator<Item = (&'a str, &'a Vec<Value>)>) {
    println!("Feed: {} order versions seen", feed.statuses.len());
    for (sn, history) in histories {
        for entry in history {
            let seen = feed.statuses.remove(&(sn.to_owned(), number(&entry["version"]))).unwrap_or_default();
            run.check(seen == [text(entry, "to")], || format!("the feed showed {seen:?} for {sn} {entry}"));
        }
    }
    for key in feed.statuses.keys() {
        run.check(false, || format!("the feed showed {key:?}, which never committed"));
    }
}

async fn check_receipts(run: &Run, admin: &Api, stories: &[Story]) -> anyhow::Result<()> {
    let file = admin.get("/v1/admin/exports/transactions").await.expect(200)?;
    let rows = file.as_str().unwrap_or_default().lines().map(|row| row.split(',').collect::<Vec<_>>());
    let mut stored: Vec<_> = rows.filter(|row| row[1] == "payment").map(|row| row[7]).collect();
    let mut acknowledged: Vec<_> =
        stories.iter().flat_map(|story| &story.receipts).map(|(id, _)| id.as_str()).collect();
    stored.sort();
    acknowledged.sort();
    run.check(stored == acknowledged, || {
        format!("{} receipts are stored for {} acknowledged transactions", stored.len(), acknowledged.len())
    });
    Ok(())
}

async fn check_stock(run: &Run, admin: &Api, stories: &[Story], placed: &[(&Story, &Value)]) -> anyhow::Result<()> {
    let mut sold: HashMap<&str, i64> = HashMap::new();
    for (story, order) in placed {
        let is_released = order["status"] == "closed" && order["close_reason"] != "return_close";
        let counted = if is_released { "refunded_quantity" } else { "quantity" };
        items(&order["lines"])
            .iter()
            .for_each(|line| *sold.entry(text(line, "sku")).or_default() += number(&line[counted]));
        *sold.entry(text(&order["lines"][0], "sku")).or_default() -= story.restocked;
    }
    for (sku, opening) in SKUS {
        let total = opening + stories.iter().filter(|_| sku == "scarce").map(|story| story.stock_added).sum::<i64>();
        let (sold, shown) =
            (sold.get(sku).copied().unwrap_or(0), admin.get(&format!("/v1/admin/skus/{sku}")).await.expect(200)?);
        let (found, expected) =
            (["available", "reserved", "sold"].map(|field| number(&shown[field])), [total - sold, 0, sold]);
        run.check(found == expected, || {
            format!("{sku} has {found:?} available, reserved and sold; the clients count {expected:?}")
        });
    }
    Ok(())
}

async fn check_points(run: &Run, admin: &Api, stories: &[Story]) -> anyhow::Result<()> {
    let mut granted: HashMap<&str, i64> = HashMap::new();
    stories.iter().for_each(|story| *granted.entry(&story.member).or_default() += story.points_added);
    for (member, expected) in granted {
        let entries = admin.all(&format!("/v1/admin/members/{member}/points/entries?limit=100")).await?;
        let found: i64 =
            entries.iter().filter(|entry| entry["kind"] == "adjusted").map(|entry| number(&entry["delta"])).sum();
        run.check(found == expected, || {
            format!("{member} was granted {expected} points, and the ledger shows {found}")
        });
    }
    Ok(())
}

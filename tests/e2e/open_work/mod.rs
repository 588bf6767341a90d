//! A shop that the first release left in the middle of its work. The upgrade must lose nothing and finish the work.
//!
//! Beside the two databases, the dump has the messages that were in RabbitMQ (`broker.json`), what the release answered
//! in that state (`answers.json`), and every call that stored a key (`keyed_calls.json`). The keys name the orders:
//!
//! | Key | Member | Goods | State |
//! |---|---|---|---|
//! | `unpaid` | ann | 2 mugs, 1 tea, `SAVE`, 50 points | has an open payment |
//! | `unpaid-sale` | bob | 1 pen | has no payment |
//! | `cancelled` | ann | 1 mug, `SAVE` | closed |
//! | `timed-out` | bob | 1 cake | closed |
//! | `refund-closed` | ann | 1 tea, 30 points | closed |
//! | `paid` | ann | 3 mugs, 2 pens | paid twice, moved, and 1 pen refunded and restocked |
//! | `shipped` | bob | 2 mugs, 2 teas, `SAVE` | 1 tea and 50 refunded, and a refund of 70 failed |
//! | `returned` | ann | 4 mugs, 40 points | 1 mug restocked, 2 returns open, and a refund of 60 pending |
//! | `free` | bob | 1 tea, `FREE` | waits to be shipped |
//! | `erased` | eve | 1 mug | completed, and its member erased |
//! | `just-paid` | ann | 1 mug | inventory's event is in RabbitMQ |
//! | `just-shipped` | bob | 1 tea | inventory's event is in RabbitMQ |
//! | `just-cancelled` | ann | 2 mugs, `SAVE`, 20 points | inventory's event is in the outbox |
//! | `just-completed` | ann | 2 mugs | inventory's event is in the outbox |
//! | `refused` | bob | 6 cakes | no order: there were 5 |
//! | `abandoned-released` | bob | 1 pen | no order, and a release marker |
//! | `abandoned-owed` | bob | 3 mugs | no order, and still reserved |
//! | `started-unreserved` | bob | 1 tea | the gateway died before inventory had it |
//! | `started-reserved` | ann | 1 mug, `SAVE`, 10 points | the gateway died after inventory had reserved it |
//!
//! The shop began with 100 mugs, 50 teas, 38 pens and 5 cakes, and ann with 1000 points. A mug earns 10 points, and
//! pens are in a sale. The deadlines and the sale end ten years after the dump. The sandbox never fails a refund, so
//! that one row was edited.

mod answers;
mod old_broker;
mod old_shop;

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{LazyLock, Mutex};

use orderly_stack::Shop;

use self::answers::{changed_answers, compare};
use self::old_shop::OldShop;
use crate::support::*;

const ORDER_COUNT: usize = 14;
const UNPLACED_KEYS: [&str; 5] =
    ["refused", "abandoned-released", "abandoned-owed", "started-unreserved", "started-reserved"];

static KEYED_CALLS: LazyLock<Vec<Value>> = LazyLock::new(|| read_list("keyed_calls.json"));

fn folder() -> PathBuf {
    orderly_stack::root().join("tests/dumps/0.1.0/open_work")
}

fn read_list(file: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(folder().join(file)).unwrap()).unwrap()
}

/// The call that used a key, with the `sn` or `id` of what it made. Its `status` is 0 if no answer came.
fn keyed_call(key: &str) -> &'static Value {
    KEYED_CALLS.iter().find(|call| call["key"] == key).expect(key)
}

fn caller(shop: &TestShop, name: &str) -> Api {
    if name == "boss" { shop.admin.clone() } else { shop.member(name) }
}

async fn repeat_call(shop: &TestShop, call: &Value) -> Reply {
    caller(shop, text(call, "caller")).post_keyed(text(call, "path"), text(call, "key"), &call["body"]).await
}

/// Migrates, starts the services, and waits until they give the recorded answers with nothing left in flight.
async fn upgrade(stack: Shop) -> TestShop {
    let shop = launch(stack).await;
    until("", async || changed_answers(&shop).await).await;
    shop.assert_balanced().await;
    shop
}

fn has_all(expected: &[Value], found: &[Value]) -> bool {
    expected.iter().all(|event| found.iter().any(|arrived| arrived["id"] == event["id"]))
}

/// Checks that each of the `expected` events is among those `found`, as it was stored.
#[track_caller]
fn assert_events_arrived(place: &str, expected: &[Value], found: &[Value]) {
    let mut differences = Vec::new();
    for event in expected {
        let arrived = found.iter().find(|arrived| arrived["id"] == event["id"]);
        compare(place, event, arrived.unwrap_or(&Value::Null), &mut differences);
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

async fn event_feed(shop: &TestShop) -> Vec<Value> {
    let mut events = Vec::new();
    let mut path = "/v1/admin/events".to_owned();
    loop {
        let page = shop.admin.get(&path).await.is(200);
        let items = page["items"].as_array().unwrap();
        if items.is_empty() {
            return events;
        }
        events.extend(items.iter().cloned());
        path = format!("/v1/admin/events?cursor={}", text(&page, "next_cursor"));
    }
}

/// Available, reserved and sold, for mugs, teas, pens and cakes.
async fn all_stock(shop: &TestShop) -> [[i64; 3]; 4] {
    [shop.stock("mug").await, shop.stock("tea").await, shop.stock("pen").await, shop.stock("cake").await]
}

async fn coupon_uses(shop: &TestShop) -> Value {
    shop.admin.get("/v1/admin/coupons/SAVE").await.is(200)["used"].take()
}

#[tokio::test]
async fn every_recorded_answer_stands_after_the_upgrade_and_after_migrating_again() {
    let mut shop = upgrade(OldShop::load().await.stack).await;
    assert_eq!(shop.audit().await["checked"]["orders"], ORDER_COUNT);
    shop.stack.stop().await;
    shop.stack.start().await.unwrap();
    until("", async || changed_answers(&shop).await).await;
}

#[tokio::test]
async fn every_key_replays_and_a_key_without_an_order_places_one() {
    let shop = upgrade(OldShop::load().await.stack).await;
    for call in KEYED_CALLS.iter().filter(|call| !UNPLACED_KEYS.contains(&text(call, "key"))) {
        let reply = repeat_call(&shop, call).await;
        if call["caller"] == "eve" {
            // Erasure keeps a member's keys and drops their fingerprints.
            reply.refused(422, "idempotency_key_reused");
            continue;
        }
        let found = json!([reply.status, reply.body["sn"], reply.body["id"]]);
        assert_eq!(found, json!([call["status"], call["sn"], call["id"]]), "{call}: {}", reply.body);
    }
    shop.assert_balanced().await;
    assert_eq!(changed_answers(&shop).await, "");

    shop.admin.post("/v1/admin/skus/cake/adjustments", &json!({ "delta": 1 })).await.is(200);
    for key in UNPLACED_KEYS {
        let placed = repeat_call(&shop, keyed_call(key)).await.is(201);
        let repeated = repeat_call(&shop, keyed_call(key)).await.is(201);
        assert_eq!(repeated["sn"], placed["sn"], "{key}");
    }
    shop.assert_balanced().await;
    let orders = shop.admin.all("/v1/admin/orders?limit=100").await.unwrap();
    assert_eq!(orders.len(), ORDER_COUNT + UNPLACED_KEYS.len());
    assert_eq!(all_stock(&shop).await, [[82, 6, 12], [44, 2, 4], [35, 2, 1], [0, 6, 0]]);
    assert_eq!(shop.points().await, 960);
    assert_eq!(coupon_uses(&shop).await, 3);
}

#[tokio::test]
async fn the_work_in_flight_finishes_and_its_events_arrive() {
    let old = OldShop::load().await;
    let shop = upgrade(old.stack).await;

    // Only the two unpaid orders still reserve anything. The sold mugs are 3 of `paid`, 2 of `shipped`, 3 of
    // `returned`, 1 of `erased`, 1 of `just-paid` and 2 of `just-completed`.
    assert_eq!(all_stock(&shop).await, [[86, 2, 12], [45, 1, 4], [36, 1, 1], [5, 0, 0]]);
    assert_eq!(coupon_uses(&shop).await, 2, "`unpaid` and `shipped` hold it");
    // She has spent 50 on `unpaid` and 30 on the mugs kept of `returned`, and has earned 10 for each of five mugs.
    assert_eq!(shop.points().await, 1000 - 50 - 30 + 50);
    let ledger = shop.ann.all("/v1/me/points/entries?limit=100").await.unwrap();
    let mut new_entries: Vec<String> =
        ledger[..3].iter().map(|entry| format!("{} {}", text(entry, "kind"), entry["delta"])).collect();
    new_entries.sort();
    assert_eq!(new_entries, ["given_back 10", "given_back 20", "rewarded 20"]);
    shop.until_refunded(keyed_call("returned"), &[(990, "return"), (60, "requested")]).await;

    let mut public_events = old.outbox_events.clone();
    public_events.retain(|event| event["type"] != "placement.abandoned");
    assert_eq!([old.outbox_events.len(), public_events.len(), old.undelivered_events.len()], [5, 4, 3]);
    let delivered = old.delivered_events.lock().unwrap().clone();
    assert_events_arrived("webhook", &old.undelivered_events, &delivered);
    assert_events_arrived("webhook", &public_events, &delivered);

    let published: Mutex<Vec<Value>> = Mutex::default();
    until(true, async || {
        while let Some(event) = old.broker.next_event().await {
            published.lock().unwrap().push(event);
        }
        has_all(&old.outbox_events, &published.lock().unwrap())
    })
    .await;
    assert_events_arrived("RabbitMQ", &old.outbox_events, &published.into_inner().unwrap());

    until(true, async || has_all(&public_events, &event_feed(&shop).await)).await;
    assert_events_arrived("feed", &public_events, &event_feed(&shop).await);
}

#[tokio::test]
async fn open_orders_returns_and_refunds_carry_on() {
    let shop = upgrade(OldShop::load().await.stack).await;

    let unpaid = keyed_call("unpaid");
    let open_payment = shop.list(unpaid, "payments").await[0].take();
    shop.callback(&paid_notice(&open_payment)).await.is(200);
    shop.until_status(unpaid, "pending_shipment").await;
    let unpaid_sale = shop.order(keyed_call("unpaid-sale")).await;
    shop.pay(&unpaid_sale).await;
    shop.until_status(&unpaid_sale, "pending_shipment").await;

    let approved = format!("/v1/admin/returns/{}", text(keyed_call("return-approved"), "id"));
    let requested = format!("/v1/admin/returns/{}", text(keyed_call("return-requested"), "id"));
    let returns = shop.list(keyed_call("returned"), "returns").await;
    let received = returns.as_array().unwrap().iter().find(|it| it["status"] == "received").unwrap();
    assert_eq!(received["received"], json!([{ "line_id": 0, "sku": "mug", "quantity": 1, "restocked": 1 }]));
    shop.admin.post(&format!("{approved}/receive"), &json!({ "restock": true })).await.is(200);
    shop.admin.act(&format!("{requested}/approve")).await.is(200);
    shop.admin.post(&format!("{requested}/receive"), &json!({ "restock": false })).await.is(200);
    let refunds = [(990, "return"), (60, "requested"), (990, "return"), (990, "return")];
    shop.until_refunded(keyed_call("returned"), &refunds).await;

    let shipped = keyed_call("shipped");
    shop.admin.act(&format!("/v1/admin/refunds/{}/retry", text(keyed_call("refund-failed"), "id"))).await.is(200);
    shop.until_refunded(shipped, &[(483, "requested"), (50, "requested"), (70, "requested")]).await;
    let bob = shop.member("bob");
    bob.act(&mine(shipped, "/confirm-receipt")).await.is(200);
    shop.deliver(&shop.order(keyed_call("paid")).await).await;

    shop.assert_balanced().await;
    assert_eq!(all_stock(&shop).await, [[87, 0, 13], [45, 0, 5], [36, 0, 2], [5, 0, 0]]);
    // Each returned mug gives back 10 points and takes back 10. The three mugs of `paid` earn 30.
    assert_eq!(shop.points().await, 970 + 30);
    assert_eq!(bob.get("/v1/me/points").await.is(200)["balance"], 20);
}

#[tokio::test]
async fn purchase_limits_count_the_orders_from_before_the_upgrade() {
    let shop = upgrade(OldShop::load().await.stack).await;
    let limit = shop.admin.request(reqwest::Method::PATCH, "/v1/admin/skus/mug");
    Api::send(limit.json(&json!({ "limit_per_member": 12 }))).await.is(200);

    // Less what was closed or refunded, ann has 11 mugs from when they had no limit, and 1 of the sale's 3 pens.
    // Bob has 3 of the 5 teas that a member may buy.
    for (member, sku, units_left) in [("ann", "mug", 1), ("ann", "pen", 2), ("bob", "tea", 2)] {
        let member = shop.member(member);
        member.post("/v1/orders", &cart(&[(sku, units_left + 1)])).await.refused(409, "purchase_limit");
        member.post("/v1/orders", &cart(&[(sku, units_left)])).await.is(201);
    }
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_migration_that_is_killed_while_it_waits_for_a_lock_can_be_run_again() {
    // A change to the table waits for the holder's metadata lock, and a change to its rows for the row locks.
    let waiting = "SELECT COUNT(*) FROM performance_schema.processlist \
                   WHERE db = DATABASE() AND (state = 'Waiting for table metadata lock' OR id IN ( \
                       SELECT processlist_id FROM performance_schema.threads \
                       JOIN performance_schema.data_lock_waits ON requesting_thread_id = thread_id))";
    let old = OldShop::load().await;
    for (service, pool, table) in
        [(Service::Order, &old.orders_db, "orders"), (Service::Inventory, &old.inventory_db, "reservations")]
    {
        let gate = Gate::hold(pool, &format!("SELECT * FROM {table} FOR UPDATE")).await;
        let mut child = old.stack.command(service).arg("migrate").stderr(Stdio::null()).spawn().unwrap();
        until(true, async || number(pool, waiting).await > 0).await;
        child.kill().await.unwrap();
        gate.open().await;
    }
    let shop = upgrade(old.stack).await;
    assert_eq!(shop.audit().await["checked"]["orders"], ORDER_COUNT);
    assert_eq!(number(&shop.orders_db, "SELECT COUNT(*) - COUNT(DISTINCT order_sn) FROM parcels").await, 0);
}

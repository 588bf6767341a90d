//! Each outcome of the compare-and-swap, forced with two real connections.

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::FutureExt;
use order_domain::{Action, Order};
use order_fsm::order::{OrderEvent, OrderStatus};
use order_store::cas::{self, Change, Outcome, Snapshot};
use order_store::{Db, Error, Locking, Table, Tx};
use order_types::{Actor, OrderSn, Principal};
use orders_db::OrderBatch;

use crate::support::*;

struct Rig {
    shop: TestShop,
    db: Db,
    placed: Value,
}

/// These tests run statements in their own process, and the check that all SQL has run reads the logs.
fn log_statements() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let folder = orderly_stack::target().join("test/logs");
        std::fs::create_dir_all(&folder).unwrap();
        let file = std::fs::File::create(folder.join("cas.log")).unwrap();
        tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_env_filter("statement=trace")
            .with_writer(file)
            .init();
    });
}

async fn rig() -> Rig {
    log_statements();
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let db = Db::new(&urls().mysql(&shop.stack.plan.orders_database()), 4).unwrap();
    Rig { placed: shop.place(&[("mug", 1)]).await, shop, db }
}

fn new_address() -> Action {
    let typed = serde_json::from_value(with(address(), json!({ "city": "杭州" }))).unwrap();
    Action::ChangeAddress { address: order_places::CheckedAddress::new(&typed).unwrap(), fees: None, tax_rates: None }
}

fn sn_of(order: &Value) -> OrderSn {
    text(order, "sn").parse().unwrap()
}

async fn snapshot(tx: &mut Tx, order: &Value) -> Snapshot<OrderStatus> {
    let Order { sn, member_id, status, version, .. } =
        orders_db::orders::load(tx, &sn_of(order), &Principal::System).await.unwrap();
    Snapshot { table: Table { name: "orders", key: "sn" }, id: sn.to_string(), member_id, status, version }
}

fn event(event: OrderEvent) -> impl Fn(Snapshot<OrderStatus>) -> Change<OrderStatus> {
    move |snapshot| Change::event(snapshot, event).unwrap()
}

impl Rig {
    /// Decides on a read that takes no lock, so that only the compare-and-swap guards the write.
    async fn decide(&self, tx: &mut Tx, action: Action) -> OrderBatch {
        let sn = sn_of(&self.placed);
        let ann = Actor { principal: "member:ann".parse().unwrap(), traceparent: None };
        let mut batch = OrderBatch::load(tx, &[&sn], Locking::None).await.unwrap();
        batch.decide(&sn, action.into(), &ann).unwrap();
        batch
    }

    /// Both load version 0. The second's UPDATE waits on the first's lock, and runs once the first commits.
    async fn second_outcome(
        &self,
        first: Action,
        second: impl Fn(Snapshot<OrderStatus>) -> Change<OrderStatus>,
    ) -> Outcome {
        let mut winner = self.db.begin().await.unwrap();
        let mut loser = self.db.begin().await.unwrap();
        let change = second(snapshot(&mut loser, &self.placed).await);
        self.decide(&mut winner, first).await.save(&mut winner).await.unwrap();
        let commit = async {
            Gate::hold(&self.shop.orders_db, "DO 0").await.until_waiting(1).await;
            winner.commit().await.unwrap();
        };
        let (outcome, ()) = tokio::join!(change.apply(&mut loser), commit);
        loser.commit().await.unwrap();
        assert_eq!(self.shop.order(&self.placed).await["version"], 1, "the loser wrote a version");
        assert_eq!(self.shop.list(&self.placed, "history").await.as_array().unwrap().len(), 2);
        outcome.unwrap()
    }
}

#[tokio::test]
async fn the_winner_gets_the_new_version_and_its_records_commit_with_it() {
    let rig = rig().await;
    let mut tx = rig.db.begin().await.unwrap();
    let saved = rig.decide(&mut tx, Action::Cancel).await.save(&mut tx).await.unwrap();
    let order = &saved[&sn_of(&rig.placed)];
    assert_eq!((order.status, order.version), (OrderStatus::Closed, 1));
    drop(tx);

    let mut tx = rig.db.begin().await.unwrap();
    assert_eq!(snapshot(&mut tx, &rig.placed).await.version, 0, "a dropped transaction must roll back");
    rig.decide(&mut tx, Action::Cancel).await.save(&mut tx).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(rig.shop.events_of(&rig.placed).await, json!(["place", "cancel"]));
    rig.shop.until_stock("mug", [10, 0, 0]).await;
}

#[tokio::test]
async fn a_decision_on_a_stale_order_stores_nothing() {
    let rig = rig().await;
    let mut tx = rig.db.begin().await.unwrap();
    let stale = rig.decide(&mut tx, Action::Cancel).await;
    rig.shop.pay(&rig.placed).await;
    assert!(matches!(stale.save(&mut tx).await, Err(Error::Conflict(_))));
    tx.commit().await.unwrap();
    assert_eq!(rig.shop.events_of(&rig.placed).await, json!(["place", "pay"]));
    rig.shop.assert_balanced().await;
}

#[tokio::test]
async fn a_loser_that_finds_its_target_succeeds_without_winning() {
    let outcome = rig().await.second_outcome(Action::Cancel, event(OrderEvent::TimeoutClose)).await;
    assert!(matches!(outcome, Outcome::AlreadyThere));
}

#[tokio::test]
async fn a_loser_that_finds_another_status_conflicts() {
    assert!(matches!(rig().await.second_outcome(Action::Cancel, event(OrderEvent::Pay)).await, Outcome::Conflict));
}

#[tokio::test]
async fn a_loser_that_finds_a_newer_version_conflicts() {
    assert!(matches!(rig().await.second_outcome(new_address(), event(OrderEvent::Cancel)).await, Outcome::Conflict));
}

#[tokio::test]
async fn a_losing_edit_never_reports_success() {
    let edit = |snapshot| Change::edit(snapshot, "change_address");
    assert!(matches!(rig().await.second_outcome(new_address(), edit).await, Outcome::Conflict));
}

#[tokio::test]
async fn another_members_snapshot_and_a_vanished_row_conflict() {
    let rig = rig().await;
    let cancel = event(OrderEvent::Cancel);
    let mut tx = rig.db.begin().await.unwrap();
    let order = snapshot(&mut tx, &rig.placed).await;
    let foreign = Snapshot { member_id: "ANN".parse().unwrap(), ..order.clone() };
    assert!(matches!(cancel(foreign).apply(&mut tx).await.unwrap(), Outcome::Conflict));
    execute(&rig.shop.orders_db, "DELETE FROM orders").await;
    assert!(matches!(cancel(order).apply(&mut tx).await.unwrap(), Outcome::Conflict));
}

#[tokio::test]
async fn a_batch_with_one_stale_row_names_no_winner_and_is_replayed_singly() {
    let rig = rig().await;
    let other = rig.shop.place(&[("mug", 1)]).await;
    let mut tx = rig.db.begin().await.unwrap();
    let snapshots = [snapshot(&mut tx, &rig.placed).await, snapshot(&mut tx, &other).await];
    rig.shop.pay(&rig.placed).await;

    let answers = rig.db.transact_each(&snapshots, |tx, snapshots| {
        let changes = snapshots.iter().cloned().map(event(OrderEvent::Cancel)).collect();
        cas::apply_all(tx, changes).map(|wins| Ok(wins?.into_iter().map(Ok).collect())).boxed()
    });
    assert!(matches!(answers.await[..], [Err(Error::Conflict(_)), Ok(_)]));
    for (order, status) in [(&rig.placed, "pending_shipment"), (&other, "closed")] {
        let stored = rig.shop.order(order).await;
        assert_eq!(json!([stored["status"], stored["version"]]), json!([status, 1]));
    }
}

#[tokio::test]
async fn a_deadlocked_transaction_is_run_again_whole() {
    let rig = rig().await;
    let other = rig.shop.place(&[("mug", 1)]).await;
    let sns = [&rig.placed, &other].map(sn_of);
    let (both_hold_one, runs) = (tokio::sync::Barrier::new(2), AtomicUsize::new(0));
    let lock_both = |first: usize| {
        let (sns, both_hold_one, runs) = (&sns, &both_hold_one, &runs);
        rig.db.transact(move |tx| {
            Box::pin(async move {
                OrderBatch::load(tx, &[&sns[first]], Locking::Wait).await?;
                if runs.fetch_add(1, Ordering::SeqCst) < 2 {
                    both_hold_one.wait().await;
                }
                OrderBatch::load(tx, &[&sns[1 - first]], Locking::Wait).await
            })
        })
    };
    let both = tokio::time::timeout(Duration::from_secs(30), async { tokio::join!(lock_both(0), lock_both(1)) });
    assert!(matches!(both.await.unwrap(), (Ok(_), Ok(_))));
    assert_eq!(runs.into_inner(), 3);
}

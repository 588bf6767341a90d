//! Each outcome of the compare-and-swap, forced with two real connections.

use std::time::Duration;

use futures::FutureExt;
use order_fsm::order::OrderStatus;
use order_store::cas::Outcome;
use order_store::orders::{self, Order, Step};
use order_store::{Cause, Db, Error, Tx};

use crate::support::*;

struct Rig {
    shop: TestShop,
    db: Db,
    placed: Value,
}

async fn rig() -> Rig {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let db = Db::new(&urls().mysql(&shop.stack.plan.orders_database()), 4).unwrap();
    Rig { placed: shop.place(&[("mug", 1)]).await, shop, db }
}

fn new_address() -> Step {
    let typed = serde_json::from_value(with(address(), json!({ "city": "杭州" }))).unwrap();
    Step::ChangeAddress(order_places::CheckedAddress::new(&typed).unwrap())
}

impl Rig {
    async fn snapshot(&self) -> (Tx, Order) {
        let mut tx = self.db.begin().await.unwrap();
        let order = orders::load(&mut tx, &text(&self.placed, "sn").parse().unwrap(), None).await.unwrap();
        (tx, order)
    }

    /// Both load version 0. The second's UPDATE waits on the first's lock, and runs once the first commits.
    async fn second_outcome(&self, first: Step, second: Step) -> Outcome<Order> {
        let ((mut a, seen_by_a), (mut b, seen_by_b), cause) =
            (self.snapshot().await, self.snapshot().await, Cause::system());
        assert!(matches!(orders::advance(&mut a, seen_by_a, first, &cause).await.unwrap(), Outcome::Won(_)));
        let commit = async {
            Gate::hold(&self.shop.orders_db, "DO 0").await.until_waiting(1).await;
            a.commit().await.unwrap();
        };
        let (outcome, ()) = tokio::join!(orders::advance(&mut b, seen_by_b, second, &cause), commit);
        b.commit().await.unwrap();
        assert_eq!(
            self.shop.list(&self.placed, "history").await.as_array().unwrap().len(),
            2,
            "the loser wrote history"
        );
        outcome.unwrap()
    }
}

#[tokio::test]
async fn the_winner_gets_the_new_version_and_its_records_commit_with_it() {
    let (rig, cause) = (rig().await, Cause::system());
    let (mut tx, order) = rig.snapshot().await;
    let Outcome::Won(won) = orders::advance(&mut tx, order, Step::Cancel, &cause).await.unwrap() else {
        panic!("lost")
    };
    assert_eq!((won.row().status, won.row().version), (OrderStatus::Closed, 1));
    drop(tx);

    let (mut tx, order) = rig.snapshot().await;
    assert_eq!(order.version, 0, "a dropped transaction must roll back");
    assert!(matches!(orders::advance(&mut tx, order, Step::Cancel, &cause).await.unwrap(), Outcome::Won(_)));
    tx.commit().await.unwrap();
    assert_eq!(rig.shop.events_of(&rig.placed).await, json!(["place", "cancel"]));
    rig.shop.until_stock("mug", [10, 0, 0]).await;
}

#[tokio::test]
async fn a_loser_that_finds_its_target_succeeds_without_winning() {
    assert!(matches!(rig().await.second_outcome(Step::Cancel, Step::TimeoutClose).await, Outcome::AlreadyThere));
}

#[tokio::test]
async fn a_loser_that_finds_another_status_conflicts() {
    assert!(matches!(rig().await.second_outcome(Step::Cancel, Step::Pay(None)).await, Outcome::Conflict));
}

#[tokio::test]
async fn a_loser_that_finds_a_newer_version_conflicts() {
    assert!(matches!(rig().await.second_outcome(new_address(), Step::Cancel).await, Outcome::Conflict));
}

#[tokio::test]
async fn a_losing_edit_never_reports_success() {
    assert!(matches!(rig().await.second_outcome(new_address(), new_address()).await, Outcome::Conflict));
}

#[tokio::test]
async fn another_members_snapshot_and_a_vanished_row_conflict() {
    let (rig, cause) = (rig().await, Cause::system());
    let (mut tx, order) = rig.snapshot().await;
    let foreign = Order { member_id: "ANN".parse().unwrap(), ..order.clone() };
    assert!(matches!(orders::advance(&mut tx, foreign, Step::Cancel, &cause).await.unwrap(), Outcome::Conflict));
    execute(&rig.shop.orders_db, "DELETE FROM orders").await;
    assert!(matches!(orders::advance(&mut tx, order, Step::Cancel, &cause).await.unwrap(), Outcome::Conflict));
}

#[tokio::test]
async fn a_batch_with_one_stale_row_names_no_winner_and_is_replayed_singly() {
    let (rig, cause) = (rig().await, Cause::system());
    let (mut tx, stale) = rig.snapshot().await;
    let other = rig.shop.place(&[("mug", 1)]).await;
    let fresh = orders::load(&mut tx, &text(&other, "sn").parse().unwrap(), None).await.unwrap();
    rig.shop.pay(&rig.placed).await;

    let snapshots = [stale, fresh];
    let answers = rig.db.transact_each(&snapshots, |tx, snapshots| {
        let steps = snapshots.iter().map(|order| (order.clone(), Step::Cancel, &cause)).collect();
        orders::advance_all(tx, steps).map(|won| Ok(won?.into_iter().map(Ok).collect())).boxed()
    });
    assert!(matches!(answers.await[..], [Err(Error::Conflict(_)), Ok(_)]));
    assert_eq!(rig.shop.events_of(&rig.placed).await, json!(["place", "pay"]));
    assert_eq!(rig.shop.events_of(&other).await, json!(["place", "cancel"]));
}

#[tokio::test]
async fn a_deadlocked_transaction_is_run_again_whole() {
    let rig = rig().await;
    let other = rig.shop.place(&[("mug", 1)]).await;
    let sns = [&rig.placed, &other].map(|order| text(order, "sn").parse().unwrap());
    let (both_hold_one, runs) = (tokio::sync::Barrier::new(2), std::sync::atomic::AtomicUsize::new(0));
    let lock_both = |first: usize| {
        let (sns, both_hold_one, runs) = (&sns, &both_hold_one, &runs);
        rig.db.transact(move |tx| {
            Box::pin(async move {
                orders::lock(tx, &sns[first], None).await?;
                if runs.fetch_add(1, std::sync::atomic::Ordering::SeqCst) < 2 {
                    both_hold_one.wait().await;
                }
                orders::lock(tx, &sns[1 - first], None).await
            })
        })
    };
    let both = tokio::time::timeout(Duration::from_secs(30), async { tokio::join!(lock_both(0), lock_both(1)) });
    assert!(matches!(both.await.unwrap(), (Ok(_), Ok(_))));
    assert_eq!(runs.into_inner(), 3);
}

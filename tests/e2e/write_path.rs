//! Commands that share a batch.

use crate::support::*;

#[tokio::test]
async fn a_locked_order_neither_fails_nor_delays_its_neighbours() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let orders = join_all((0..40).map(|_| shop.place(&[("mug", 1)]))).await;
    let (locked, free) = orders.split_at(6);
    let gates = join_all(locked.iter().map(|order| shop.hold_order(order))).await;
    let neighbours_then_open = async {
        let replies = join_all(free.iter().map(|order| shop.cancel(order))).await;
        assert_eq!(successes(&replies, &[]), free.len());
        join_all(gates.into_iter().map(Gate::open)).await;
    };
    let (replies, _) = tokio::join!(join_all(locked.iter().map(|order| shop.cancel(order))), neighbours_then_open);
    assert_eq!(successes(&replies, &[]), locked.len());
    assert_eq!(shop.stock("mug").await, [100, 0, 0]);
}

#[tokio::test]
async fn an_order_that_cannot_be_read_fails_only_its_own_requests() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let orders = join_all((0..40).map(|_| shop.place(&[("mug", 1)]))).await;
    let damage = format!("UPDATE orders SET status = 7 WHERE sn = '{}'", text(&orders[20], "sn"));
    execute(&shop.orders_db, &damage).await;
    let reads = join_all(orders.iter().map(async |order| shop.ann.get(&mine(order, "")).await)).await;
    let cancels = join_all(orders.iter().map(|order| shop.cancel(order))).await;
    for replies in [reads, cancels] {
        assert_eq!(successes(&replies, &["internal"]), 39);
        assert_eq!(replies[20].status, 500);
    }
}

#[tokio::test]
async fn commands_on_one_order_see_each_other_in_turn() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let order = shop.paid(&[("mug", 10)]).await;
    let one_unit = || shop.refund(&order, json!({ "lines": units("mug", 1), "restock": true }));
    let replies = join_all((0..30).map(|_| one_unit())).await;
    assert_eq!(successes(&replies, &["refund_exceeds_paid", "illegal_transition"]), 10);
    shop.until_refunded(&order, &[(1000, "requested"); 10]).await;
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [100, 0, 0]);
}

#[tokio::test]
async fn a_refund_that_cannot_be_read_holds_up_no_other() {
    let mut shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let orders = [shop.paid(&[("mug", 1)]).await, shop.paid(&[("mug", 1)]).await];
    shop.stack.replica(Service::Payment).stop().await;
    for order in &orders {
        shop.refund(order, json!({ "amount": 100 })).await.is(201);
    }
    let damage = format!("UPDATE refunds SET units = 'not JSON' WHERE order_sn = '{}'", text(&orders[0], "sn"));
    execute(&shop.orders_db, &damage).await;
    shop.revive().await;
    shop.until_refunded(&orders[1], &[(100, "requested")]).await;
    assert!(shop.log(Service::Payment).contains("a due refund cannot be read"));
}

#[tokio::test]
async fn a_locked_order_delays_no_other_payment_and_is_not_found_by_another_member() {
    let shop = shop().await;
    shop.sku("mug", 1000, 100).await;
    let orders = join_all((0..20).map(|_| shop.place(&[("mug", 1)]))).await;
    let (locked, free) = orders.split_first().unwrap();
    let gate = shop.hold_order(locked).await;
    let neighbours_then_open = async {
        join_all(free.iter().map(|order| shop.start_payment(order))).await;
        shop.member("bob").act(&mine(locked, "/cancel")).await.refused(404, "not_found");
        gate.open().await;
    };
    let (payment, ()) = tokio::join!(shop.start_payment(locked), neighbours_then_open);
    assert_eq!(payment["status"], "pending");
}

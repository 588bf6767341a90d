//! Placement: never oversell, and one key, one order.

use order_domain::StockTarget;
use order_types::{Actor, MemberId};
use orderly_proto::inventory::{Cart, Reserve, ReserveBatch, Targets};
use serde_json::from_value;

use crate::support::*;

#[tokio::test]
async fn a_hundred_buyers_on_two_replicas_get_ten_units() {
    let shop = start(Plan { replicas: 2, ..plan() }).await;
    shop.sku("mug", 1000, 10).await;
    let gateways: Vec<_> = shop.stack.urls_of(Service::Order).into_iter().map(Api::new).collect();
    let buy = async |buyer: usize| {
        let token = shop.stack.plan.secrets.token(&format!("buyer-{buyer}"), &[]);
        gateways[buyer % 2].with_token(token).post("/v1/orders", &cart(&[("mug", 1)])).await
    };
    let replies = shop.hold_sku("mug").await.open_for_batches(4, (0..100).map(buy)).await;
    assert_eq!(successes(&replies, &["out_of_stock"]), 10);
    assert_eq!(shop.stock("mug").await, [0, 10, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn of_orders_for_twelve_and_for_two_out_of_twelve_one_is_placed() {
    let shop = shop().await;
    shop.sku("mug", 1000, 12).await;
    let buy = async |units| shop.try_place(&[("mug", units)], json!({})).await;
    let replies = shop.hold_sku("mug").await.open_for_batches(2, [12, 2].into_iter().map(buy)).await;
    assert_eq!(successes(&replies, &["out_of_stock"]), 1);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn stock_is_checked_against_the_whole_demand_and_taken_all_or_nothing() {
    let shop = shop().await;
    shop.sku("mug", 1000, 5).await;
    shop.sku("tea", 1000, 5).await;
    shop.place(&[("mug", 4)]).await;
    for lines in [&[("mug", 2)][..], &[("mug", 1), ("mug", 1)], &[("tea", 1), ("mug", 2)]] {
        assert_eq!(
            shop.try_place(lines, json!({})).await.refused(409, "out_of_stock"),
            "`mug` has 1 available, 2 requested"
        );
    }
    shop.try_place(&[("tea", 1), ("nothing", 1)], json!({})).await.refused(422, "unknown_sku");
    assert_eq!(shop.stock("tea").await, [5, 0, 0]);
    shop.place(&[("mug", 1)]).await;
    shop.assert_balanced().await;
}

#[tokio::test]
async fn ten_copies_of_one_key_on_the_last_unit_make_one_order() {
    let shop = start(Plan { replicas: 2, ..plan() }).await;
    shop.sku("mug", 1000, 1).await;
    let gateways: Vec<_> = shop.stack.urls_of(Service::Order).into_iter().map(Api::new).collect();
    let send = async |copy: usize| {
        let ann = gateways[copy % 2].with_token(shop.stack.plan.secrets.token("ann", &[]));
        ann.post_keyed("/v1/orders", "once", &cart(&[("mug", 1)])).await
    };
    let replies = shop.hold_sku("mug").await.open_for_batches(4, (0..10).map(send)).await;
    assert_eq!(successes(&replies, &[]), 10);

    let order = send(0).await.is(201);
    assert!(replies.iter().all(|reply| reply.body["sn"] == order["sn"]));
    assert_eq!(number(&shop.orders_db, "SELECT COUNT(*) FROM orders").await, 1);
    assert_eq!(shop.stock("mug").await, [0, 1, 0]);
}

#[tokio::test]
async fn a_key_belongs_to_one_member_and_one_request_and_forgets_refusals() {
    let shop = shop().await;
    shop.sku("mug", 1000, 2).await;
    let send = async |api: &Api, key, quantity| api.post_keyed("/v1/orders", key, &cart(&[("mug", quantity)])).await;
    send(&shop.ann, "k", 3).await.refused(409, "out_of_stock");
    let order = send(&shop.ann, "k", 1).await.is(201);
    send(&shop.ann, "k", 2).await.refused(422, "idempotency_key_reused");
    assert_ne!(send(&shop.member("Ann"), "k", 1).await.is(201)["sn"], order["sn"]);

    shop.cancel(&order).await.is(200);
    let replay = send(&shop.ann, "\"k\"", 1).await.is(201);
    assert_eq!(json!([replay["sn"], replay["status"]]), json!([order["sn"], "closed"]));
    assert_ne!(send(&shop.ann, "K", 1).await.is(201)["sn"], order["sn"]);
}

#[tokio::test]
async fn a_sold_out_sku_still_answers_replays_and_sells_again_once_restocked() {
    let shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    let first = async || shop.ann.post_keyed("/v1/orders", "first", &cart(&[("mug", 1)])).await.is(201);
    let order = first().await;
    let reservations = async || number(&shop.inventory_db, "SELECT COUNT(*) FROM reservations").await;
    until(true, async || {
        assert_eq!(
            successes(&join_all((0..40).map(|_| shop.try_place(&[("mug", 1)], json!({})))).await, &["out_of_stock"]),
            0
        );
        let before = reservations().await;
        let (refusal, replay) = tokio::join!(shop.try_place(&[("mug", 1)], json!({})), first());
        assert_eq!(replay["sn"], order["sn"]);
        refusal.refused(409, "out_of_stock").contains("sold out") && reservations().await == before
    })
    .await;
    shop.cancel(&order).await.is(200);
    shop.place(&[("mug", 1)]).await;
}

#[tokio::test]
async fn a_reserve_whose_answer_is_lost_does_not_block_its_retry() {
    let mysql = Proxy::start(urls().port(Kind::MySql)).await.unwrap();
    let plan = plan();
    let through_proxy = urls().via(Kind::MySql, mysql.port).mysql(&plan.inventory_database());
    let shop = start(plan.set("ORDERLY_INVENTORY_DATABASE_URL", through_proxy)).await;
    shop.sku("mug", 1000, 1).await;
    let send = async || shop.ann.post_keyed("/v1/orders", "k", &cart(&[("mug", 1)])).await;

    mysql.lose_commit_after("ord_");
    send().await.refused(503, "unavailable");
    assert_eq!((mysql.commits_lost(), number(&shop.inventory_db, "SELECT COUNT(*) FROM reservations").await), (1, 1));
    send().await.is(201);
    assert_eq!(shop.stock("mug").await, [0, 1, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn an_order_whose_commit_is_not_heard_is_found_by_its_key() {
    let mysql = Proxy::start(urls().port(Kind::MySql)).await.unwrap();
    let shop = start(Plan { urls: urls().via(Kind::MySql, mysql.port), ..plan() }).await;
    shop.sku("mug", 1000, 5).await;
    let request = with(cart(&[("mug", 1)]), json!({ "note": "lose this commit" }));
    mysql.lose_commit_after("lose this commit");
    shop.ann.post_keyed("/v1/orders", "k", &request).await.refused(503, "unavailable");
    shop.ann.post_keyed("/v1/orders", "k", &request).await.is(201);
    assert_eq!(shop.stock("mug").await, [4, 1, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn an_attempt_whose_gateway_dies_is_swept_and_its_stock_comes_back() {
    let mut shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    let gate = shop.hold_new_orders().await;
    let (ann, request) = (shop.ann.clone(), cart(&[("mug", 1)]));
    let crash = async {
        gate.until_waiting(1).await;
        assert_eq!(shop.stock("mug").await, [0, 1, 0]);
        shop.stack.replica(Service::Order).kill().await;
    };
    assert_eq!(tokio::join!(ann.post_keyed("/v1/orders", "k", &request), crash).0.status, 0);
    gate.open().await;
    shop.revive().await;
    shop.until_stock("mug", [1, 0, 0]).await;
    shop.ann.post_keyed("/v1/orders", "k", &request).await.is(201);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_stalled_attempt_cannot_place_its_order_once_its_number_is_abandoned() {
    let shop = shop().await;
    shop.sku("mug", 1000, 2).await;
    let send = async || shop.ann.post_keyed("/v1/orders", "k", &cart(&[("mug", 1)])).await;
    // The order's insert stalls in this trigger before it takes any lock, so the sweep is free to go first.
    let stall = "CREATE TABLE stall (id INT PRIMARY KEY); INSERT INTO stall VALUES (1); \
                 CREATE TRIGGER stall BEFORE INSERT ON orders FOR EACH ROW UPDATE stall SET id = 1";
    execute(&shop.orders_db, stall).await;
    let gate = Gate::hold(&shop.orders_db, "SELECT * FROM stall FOR UPDATE").await;
    let abandon = async {
        gate.until_waiting(1).await;
        shop.end_placement_leases().await;
        until(1, async || number(&shop.orders_db, "SELECT COUNT(*) FROM abandoned_placements").await).await;
        gate.open().await;
    };
    assert!(tokio::join!(send(), abandon).0.refused(503, "unavailable").contains("abandoned"));
    assert_eq!(number(&shop.orders_db, "SELECT COUNT(*) FROM orders").await, 0);
    assert_eq!(send().await.is(201)["sn"], send().await.is(201)["sn"]);
    shop.until_stock("mug", [1, 1, 0]).await;
    shop.assert_balanced().await;
}

#[tokio::test]
async fn an_order_that_is_being_stored_when_its_lease_ends_gets_no_tombstone() {
    let shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    let gate = shop.hold_new_orders().await;
    let end_lease = async {
        gate.until_waiting(1).await;
        shop.end_placement_leases().await;
        gate.until_waiting(2).await;
        gate.open().await;
    };
    tokio::join!(shop.place(&[("mug", 1)]), end_lease);
    shop.until_placements_checked().await;
    assert_eq!(number(&shop.orders_db, "SELECT COUNT(*) FROM abandoned_placements").await, 0);
    assert_eq!(shop.stock("mug").await, [0, 1, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_one_line_order_is_three_rows_and_its_share_of_a_batch() {
    let shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    shop.place(&[("mug", 1)]).await;
    for (db, table, rows) in [
        (&shop.inventory_db, "reservations", 1),
        (&shop.orders_db, "orders", 1),
        (&shop.orders_db, "order_lines", 1),
        (&shop.inventory_db, "reservation_lines", 0),
        (&shop.orders_db, "order_history", 0),
        (&shop.orders_db, "idempotency_keys", 0),
        (&shop.orders_db, "unsettled", 0),
    ] {
        assert_eq!(number(db, &format!("SELECT COUNT(*) FROM {table}")).await, rows, "{table}");
    }
}

#[tokio::test]
async fn a_reserve_repeats_harmlessly_and_never_revives_an_abandoned_number() {
    let shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    let inventory = crate::services::inventory_client(&shop, &shop.stack.plan.secrets.internal);
    let member = || "ann".parse::<MemberId>().unwrap();
    let reserve = async || {
        let lines = from_value(units("mug", 1)).unwrap();
        let cart = Cart {
            member_id: member(),
            lines,
            destination: order_places::Destination::of(&orderly_stack::requests::address()),
            coupon: None,
            points: 0,
            expected_payable: None,
            shipping_method: None,
            purpose: from_value(json!("order")).unwrap(),
            billing: None,
            is_tax_exempt: false,
            currency: "CNY".parse().unwrap(),
        };
        let batch = ReserveBatch {
            shop_currency: "CNY".parse().unwrap(),
            items: vec![Reserve { key: "k".parse().unwrap(), cart }],
        };
        inventory.reserve(&batch, &Actor::system()).await.unwrap().items.remove(0).reserved.unwrap()
    };
    let first = reserve().await;
    let repeat = reserve().await;
    assert_eq!((&repeat.order_sn, &repeat.quote), (&first.order_sn, &first.quote));
    assert_eq!(shop.stock("mug").await, [0, 1, 0]);

    let abandoned = Targets { items: vec![StockTarget::abandoned(first.order_sn.clone(), member())] };
    inventory.apply_targets(&abandoned, &Actor::system()).await.unwrap();
    assert_eq!(shop.stock("mug").await, [1, 0, 0]);
    assert_ne!(reserve().await.order_sn, first.order_sn);
    inventory.apply_targets(&abandoned, &Actor::system()).await.unwrap();
    assert_eq!(shop.stock("mug").await, [0, 1, 0]);
}

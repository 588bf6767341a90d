//! MySQL alone holds the truth: the shop works without Redis and RabbitMQ, and survives what they lose.

use crate::support::*;

#[tokio::test]
async fn without_redis_and_rabbitmq_orders_are_placed_paid_and_closed_and_stock_catches_up() {
    let (redis, rabbit) = (
        Proxy::start(urls().port(Kind::Redis)).await.unwrap(),
        Proxy::start(urls().port(Kind::RabbitMq)).await.unwrap(),
    );
    redis.set_down(true);
    rabbit.set_down(true);
    let plan = Plan { urls: urls().via(Kind::Redis, redis.port).via(Kind::RabbitMq, rabbit.port), ..plan() };
    let shop = start(plan.set("ORDERLY_RESETTLE_SECONDS", "").set("ORDERLY_RATE_LIMIT", "")).await;
    let subscriber = shop.subscribe("order.*").await;
    shop.sku("mug", 1000, 10).await;
    shop.paid(&[("mug", 1)]).await;
    shop.cancel(&shop.place(&[("mug", 2)]).await).await.is(200);
    shop.expire(&shop.place(&[("mug", 4)]).await).await;
    shop.until_stock("mug", [9, 0, 1]).await;

    rabbit.set_down(false);
    shop.until_relayed().await;
    assert_eq!(subscriber.drain().await.len(), 6, "every change is published once the broker is back");
    shop.assert_balanced().await;
}

#[tokio::test]
async fn every_effect_that_the_broker_lost_is_applied_by_the_background_pass() {
    let mut shop = shop().await;
    let broker = shop.subscribe("none").await;
    shop.sku_with("mug", 1000, 20, json!({ "reward_points": 10 })).await;
    shop.coupon(json!({ "code": "C", "amount_off": 100 })).await;
    shop.grant_points(500).await;
    let closed = shop.try_place(&[("mug", 1)], json!({ "coupon": "C", "points": 100 })).await.is(201);
    let (sold, done) =
        (shop.place(&[("mug", 2)]).await, shop.try_place(&[("mug", 4)], json!({ "points": 400 })).await.is(201));

    shop.stack.replica(Service::Inventory).kill().await;
    shop.cancel(&closed).await.is(200);
    shop.pay(&sold).await;
    shop.pay(&done).await;
    shop.deliver(&done).await;
    shop.refund(&done, json!({ "lines": units("mug", 1), "restock": true })).await.is(201);
    shop.until_relayed().await;
    assert_eq!(broker.steal("inventory").await.len(), 6);

    shop.revive().await;
    assert_eq!(shop.stock("mug").await, [13, 7, 0]);
    assert_eq!(shop.audit().await["checked"]["in_flight"], 3);
    execute(&shop.orders_db, "UPDATE orders SET updated_at = updated_at - INTERVAL 1 HOUR").await;
    assert_eq!(shop.audit().await["ok"], false, "work that is stuck is no longer in flight");
    execute(&shop.orders_db, "UPDATE orders SET updated_at = updated_at + INTERVAL 1 HOUR").await;
    shop.admin.act(&theirs(&sold, "/resettle")).await.is(204);
    assert_eq!(shop.stock("mug").await, [13, 5, 2]);
    shop.assert_balanced().await;
    assert_eq!((shop.stock("mug").await, shop.points().await), ([15, 0, 5], json!(100 + 100 + 30)));
    assert_eq!(shop.admin.get("/v1/admin/coupons/C").await.is(200)["used"], 0);
}

#[tokio::test]
async fn an_outage_of_mysql_is_a_503_and_parks_or_drops_no_message() {
    let mysql = Proxy::start(urls().port(Kind::MySql)).await.unwrap();
    let plan = plan();
    let through_proxy = urls().via(Kind::MySql, mysql.port).mysql(&plan.inventory_database());
    let shop = start(plan.set("ORDERLY_INVENTORY_DATABASE_URL", through_proxy)).await;
    shop.sku("mug", 1000, 5).await;
    let order = shop.place(&[("mug", 1)]).await;

    mysql.set_down(true);
    shop.pay(&order).await;
    let refused = shop.try_place(&[("mug", 1)], json!({})).await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.refused(503, "unavailable");
    shop.ops(Service::Inventory).get("/readyz").await.is(503);
    until(true, async || shop.log(Service::Inventory).contains("will be tried again\",\"queue\"")).await;

    mysql.set_down(false);
    shop.until_stock("mug", [4, 0, 1]).await;
    assert_eq!(shop.admin.get("/v1/admin/parked-messages").await.is(200)["items"], json!([]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_callback_is_acknowledged_only_once_it_is_known_to_be_stored() {
    let mysql = Proxy::start(urls().port(Kind::MySql)).await.unwrap();
    let shop = start(Plan { urls: urls().via(Kind::MySql, mysql.port), ..plan() }).await;
    shop.sku("mug", 1000, 5).await;
    let order = shop.place(&[("mug", 1)]).await;
    let notice = paid_notice(&shop.start_payment(&order).await);
    mysql.lose_commit_after(text(&notice, "transaction_id"));
    shop.callback(&notice).await.refused(503, "unavailable");
    shop.callback(&notice).await.is(200);
    assert_eq!(shop.events_of(&order).await, json!(["place", "pay"]));
    assert_eq!(shop.list(&order, "refunds").await, json!([]));
}

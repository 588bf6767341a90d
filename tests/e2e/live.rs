//! Following an order as server-sent events.

use reqwest::Method;

use crate::support::*;

struct Stream {
    response: reqwest::Response,
    buffer: Vec<u8>,
}

async fn follow(api: &Api, order: &Value, last_id: Option<i64>) -> Stream {
    let request = last_id
        .into_iter()
        .fold(api.request(Method::GET, &mine(order, "/events")), |request, id| request.header("last-event-id", id));
    let response = request.timeout(PATIENCE).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "text/event-stream");
    Stream { response, buffer: Vec::new() }
}

impl Stream {
    /// The next event's id and status, or `None` at the end.
    async fn next(&mut self) -> Option<(i64, String)> {
        loop {
            let Some(end) = self.buffer.windows(2).position(|pair| pair == b"\n\n") else {
                self.buffer.extend(self.response.chunk().await.unwrap()?);
                continue;
            };
            let event = String::from_utf8(self.buffer.drain(..end + 2).collect()).unwrap();
            let field = |name| event.lines().find_map(|line| line.strip_prefix(name));
            if let Some((id, data)) = field("id: ").zip(field("data: ")) {
                let order: Value = serde_json::from_str(data).unwrap();
                assert_eq!(order["version"].to_string(), id);
                return Some((id.parse().unwrap(), text(&order, "status").into()));
            }
        }
    }
}

#[tokio::test]
async fn a_stream_hears_of_changes_made_through_another_replica_with_redis_down() {
    let redis = Proxy::start(urls().port(Kind::Redis)).await.unwrap();
    redis.set_down(true);
    let shop =
        start(Plan { replicas: 2, urls: urls().via(Kind::Redis, redis.port), ..plan() }.set("ORDERLY_RATE_LIMIT", ""))
            .await;
    shop.sku("mug", 1000, 1).await;
    let order = shop.place(&[("mug", 1)]).await;
    let elsewhere =
        Api::new(shop.stack.urls_of(Service::Order).remove(1)).with_token(shop.stack.plan.secrets.token("ann", &[]));
    let mut stream = follow(&elsewhere, &order, None).await;
    assert_eq!(stream.next().await, Some((0, "pending_payment".into())));
    shop.pay(&order).await;
    assert_eq!(stream.next().await, Some((1, "pending_shipment".into())));
    shop.ship(&order).await;
    assert_eq!(stream.next().await, Some((2, "shipped".into())));
    shop.member("bob").get(&mine(&order, "/events")).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_stream_resumes_after_its_last_id_and_ends_when_the_gateway_drains() {
    let mut shop = shop().await;
    shop.sku("mug", 1000, 1).await;
    let order = shop.paid(&[("mug", 1)]).await;
    shop.ship(&order).await;
    let (mut behind, mut current) =
        (follow(&shop.ann, &order, Some(0)).await, follow(&shop.ann, &order, Some(2)).await);
    assert_eq!(behind.next().await, Some((2, "shipped".into())));
    shop.ann.act(&mine(&order, "/confirm-receipt")).await.is(200);
    assert_eq!(current.next().await, Some((3, "completed".into())));
    assert!(shop.stack.replica(Service::Order).stop().await);
    assert_eq!(current.next().await, None);
}

#[tokio::test]
async fn a_resumed_stream_never_shows_an_earlier_version_with_later_data() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let (moved, refunded) = (shop.paid(&[("mug", 2)]).await, shop.paid(&[("mug", 2)]).await);
    shop.ann.put(&mine(&moved, "/address"), &with(address(), json!({ "line1": "新路 2 号" }))).await.is(200);
    shop.refund(&refunded, json!({ "lines": units("mug", 1), "restock": true })).await.is(201);
    for order in [moved, refunded] {
        assert_eq!(follow(&shop.ann, &order, Some(0)).await.next().await, Some((2, "pending_shipment".into())));
    }
}

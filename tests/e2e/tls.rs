//! The three servers, reached over TLS. MySQL has a certificate of its own making, and the other two are given a
//! TLS front with the test certificate.

use crate::support::*;

async fn over_tls(plan: Plan) -> Plan {
    let front = |kind| tls_front(urls().port(kind));
    let urls = urls().via(Kind::Redis, front(Kind::Redis).await).via(Kind::RabbitMq, front(Kind::RabbitMq).await);
    let plan = plan.set("ORDERLY_REDIS_URL", urls.redis().replace("redis://", "rediss://"));
    plan.set("ORDERLY_AMQP_URL", urls.amqp().replace("amqp://", "amqps://")).set("ORDERLY_RATE_LIMIT", 1)
}

#[tokio::test]
async fn a_shop_works_with_every_server_behind_tls() {
    let (plan, user) = (plan(), random_hex(8));
    let root = sqlx::MySqlPool::connect(&urls().mysql("mysql")).await.unwrap();
    execute(
        &root,
        &format!("CREATE USER `{user}` IDENTIFIED BY 'p' REQUIRE SSL; GRANT ALL ON `{}%`.* TO `{user}`", plan.name),
    )
    .await;
    let url = |name| format!("mysql://{user}:p@127.0.0.1:{}/{name}?ssl-mode=required", urls().port(Kind::MySql));
    let (orders, inventory) = (url(plan.orders_database()), url(plan.inventory_database()));
    let plan = plan.set("ORDERLY_ORDERS_DATABASE_URL", orders).set("ORDERLY_INVENTORY_DATABASE_URL", inventory);
    let shop = start(over_tls(plan.set("SSL_CERT_FILE", fixture("ca.pem").display())).await).await;

    shop.sku("mug", 1000, 5).await;
    shop.paid(&[("mug", 1)]).await;
    // Only the event can make this sale, and only Redis can refuse a member.
    shop.until_stock("mug", [4, 0, 1]).await;
    until(true, async || {
        join_all((0..50).map(|_| shop.ann.get("/v1/me"))).await.iter().any(|reply| reply.status == 429)
    })
    .await;
}

#[tokio::test]
async fn a_certificate_from_an_unknown_issuer_is_refused() {
    let shop = start(over_tls(plan()).await).await;
    for server in ["Redis", "RabbitMQ"] {
        let is_refused = |line: &str| line.contains(server) && line.contains("UnknownIssuer");
        until(true, async || shop.log(Service::Order).lines().any(is_refused)).await;
    }

    let mode = format!("verify_ca&ssl-ca={}", fixture("ca.pem").display());
    let url = urls().mysql(&shop.stack.plan.orders_database()).replace("disabled", &mode);
    let mut migrate = shop.stack.command(Service::Order);
    let output = migrate.arg("migrate").env("ORDERLY_ORDERS_DATABASE_URL", url).output().await.unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && said.contains("certificate") && !said.contains("waiting"), "{said}");
}

//! The demo shop's first goods.

use orderly_stack::api::Api;
use serde_json::json;

pub const MEMBER: &str = "demo-member";
pub const COUPON: &str = "WELCOME10";

const GOODS: [(&str, &str, i64, i64); 6] = [
    ("notebook", "Linen notebook 亚麻笔记本", 2800, 300),
    ("tote", "Canvas tote 帆布袋", 4500, 200),
    ("lamp", "Paper desk lamp 纸艺台灯", 23900, 40),
    ("teapot", "Clay teapot 紫砂壶", 16800, 60),
    ("tea", "Longjing tea, 100 g 龙井茶", 8800, 500),
    ("mug", "Stoneware mug 陶瓷马克杯", 1990, 1000),
];

/// The coupon comes last and marks the shop as seeded. The keys make an interrupted run safe to repeat.
pub async fn once(admin: &Api) -> anyhow::Result<()> {
    if admin.get(&format!("/v1/admin/coupons/{COUPON}")).await.status == 200 {
        return Ok(());
    }
    eprintln!("Seeding the demo shop");
    for (sku, name, price, stock) in GOODS {
        let path = format!("/v1/admin/skus/{sku}");
        admin.put(&path, &json!({ "name": name, "price": price, "reward_points": price / 100 })).await.expect(200)?;
        let opening = json!({ "delta": stock, "reason": "opening stock" });
        admin.post_keyed(&format!("{path}/adjustments"), &format!("seed-{sku}"), &opening).await.expect(200)?;
    }
    let gift = json!({ "delta": 2000, "reason": "welcome gift" });
    admin.post_keyed(&format!("/v1/admin/members/{MEMBER}/points"), "seed-points", &gift).await.expect(200)?;
    admin
        .post("/v1/admin/coupons", &json!({ "code": COUPON, "percent_off": 10, "max_discount": 5000 }))
        .await
        .expect(201)
        .map(drop)
}

//! The demo shop's first goods.

use order_types::{CouponCode, IdempotencyKey, MemberId};
use orderly_api::catalogue::SkuTerms;
use orderly_api::client::Client;
use orderly_api::promotions::{CouponTerms, PointAdjustment};
use orderly_api::stock::Adjustment;
use orderly_stack::requests;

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
pub async fn once(admin: &Client) -> anyhow::Result<()> {
    let code: CouponCode = COUPON.parse()?;
    if admin.get_coupon(&code).send().await.is_ok() {
        return Ok(());
    }
    eprintln!("Seeding the demo shop");
    for (name, title, price, stock) in GOODS {
        let sku = requests::sku(name);
        let terms = SkuTerms { reward_points: Some((price / 100).try_into()?), ..requests::sku_terms(title, price) };
        admin.put_sku(&sku, &terms).send().await?;

        let key: IdempotencyKey = format!("seed-{name}").parse()?;
        let opening = Adjustment { reason: Some("opening stock".parse()?), ..requests::adjustment(stock) };
        admin.adjust_stock(&sku, &key, &opening).send().await?;
    }

    let member: MemberId = MEMBER.parse()?;
    let key: IdempotencyKey = "seed-points".parse()?;
    let gift = PointAdjustment { reason: Some("welcome gift".parse()?), ..requests::point_adjustment(2000) };
    admin.adjust_points(&member, &key, &gift).send().await?;

    let coupon = CouponTerms { max_discount: Some(requests::money(5000)), ..requests::percent_coupon(COUPON, 10) };
    admin.create_coupon(&coupon).send().await?;
    Ok(())
}

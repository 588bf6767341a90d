//! The audit catches tampering with a location's counts, the backorder queue and an order's allocation.

use sqlx::MySqlPool;

use super::backorders::backordering_shop;
use super::*;

/// Runs the audit with a table damaged, and then restores the table. `violation` is the kind and the subject, and how
/// `expected` and `found` begin.
pub async fn assert_caught(shop: &TestShop, db: &MySqlPool, name: &str, damage: &str, violation: [&str; 4]) {
    let [kind, subject, expected, found] = violation;
    execute(db, &format!("CREATE TABLE saved SELECT * FROM {name}; {damage}")).await;
    let audit = shop.audit().await;
    let caught =
        audit["violations"].as_array().unwrap().iter().find(|it| it["kind"] == kind && it["subject"] == subject);
    let caught = caught.unwrap_or_else(|| panic!("{damage}: {audit}"));
    assert!(text(caught, "expected").starts_with(expected), "{damage}: {caught}");
    assert!(text(caught, "found").starts_with(found), "{damage}: {caught}");
    execute(db, &format!("DELETE FROM {name}; INSERT INTO {name} SELECT * FROM saved; DROP TABLE saved")).await;
}

#[tokio::test]
async fn damage_to_locations_backorders_and_allocations_is_caught_and_named() {
    let shop = backordering_shop(0).await;
    shop.transfer("mug", "main", "north", 4).await.is(200);
    // Six of its mugs are at `main` and two at `north`, one of which leaves.
    let (split, waiting) = (shop.paid(&[("mug", 8)]).await, shop.paid(&[("rare", 2)]).await);
    shop.send(&split, at("north", parcel_of(&[("mug", 1)], "A"))).await.is(201);
    shop.assert_balanced().await;
    let (split, waiting) = (text(&split, "sn"), text(&waiting, "sn"));

    // The first two leave the SKU's sums as they were.
    for (change, sku, violation) in [
        ("elsewhere = JSON_SET(elsewhere, '$.north.available', 1)", "mug", ["stock_total", "mug at north", "4", "3"]),
        (
            "elsewhere = JSON_SET(elsewhere, '$.north.unshipped', 2)",
            "mug",
            ["stock_unshipped", "mug at north", "1", "2"],
        ),
        ("backordered = 0", "rare", ["stock_backordered", "rare", "2", "0"]),
        ("available = 1", "rare", ["stock_kept_from_backorders", "rare", "0", "1"]),
    ] {
        let damage = format!("UPDATE skus SET {change} WHERE sku = '{sku}'");
        assert_caught(&shop, &shop.inventory_db, "skus", &damage, violation).await;
    }

    let stray_notice = format!("INSERT INTO grant_notices (order_sn, due_at) VALUES ('{waiting}', '2999-01-01')");
    for (name, damage, violation) in [
        (
            "stock_adjustments",
            "UPDATE stock_adjustments SET location = 'main'",
            ["stock_oversold", "mug at north", "0", "2"],
        ),
        ("backorders", "DELETE FROM backorders", ["backorder_queue", waiting, "line 0: rare, paid", ""]),
        (
            "backorders",
            "UPDATE backorders SET is_unpaid = TRUE",
            ["backorder_queue", waiting, "line 0: rare, paid", "line 0: rare, unpaid"],
        ),
        ("grant_notices", stray_notice.as_str(), ["grant_notice", waiting, "false", "true"]),
        ("reservations", "UPDATE reservations SET is_paid = FALSE", ["reservation_paid", split, "true", "false"]),
        ("reservations", "UPDATE reservations SET grants_taken = 3", ["reservation_grants", waiting, "0", "3"]),
        (
            "reservations",
            "UPDATE reservations SET granted_at = '2000-01-01'",
            ["grant_not_taken", waiting, "none open", "one open since"],
        ),
    ] {
        assert_caught(&shop, &shop.inventory_db, name, damage, violation).await;
    }

    for (allocation, violation) in [
        ("JSON_SET(allocation, '$.lines[0].on_shelf.main', 7)", ["units_unsent", split, "7", "8"]),
        ("JSON_REMOVE(allocation, '$.lines[0].gone')", ["units_gone", split, "1", "0"]),
        ("JSON_REMOVE(allocation, '$.lines[0].on_shelf')", ["nothing_left_to_ship", split, "true", "false"]),
        ("JSON_ARRAY_APPEND(allocation, '$.lines', JSON_OBJECT())", ["allocation_lines", split, "1", "2"]),
        ("REPLACE(allocation, 'north', 'south')", ["reservation_units", split, "", ""]),
    ] {
        let damage = format!("UPDATE orders SET allocation = {allocation} WHERE sn = '{split}'");
        assert_caught(&shop, &shop.orders_db, "orders", &damage, violation).await;
    }
    let damage = r#"UPDATE parcels SET sources = '[{"north":2}]'"#;
    assert_caught(&shop, &shop.orders_db, "parcels", damage, ["parcel_sources", split, "[1]", "[2]"]).await;
    shop.assert_balanced().await;
}

//! Deliveries and counts from a file.

use super::*;

const CLEAN: &str = "sku,location,delta,counted\nmug,north,1200,\nmug,north,-200,\ntea,,,7\n";

#[tokio::test]
async fn a_stock_file_is_booked_once_however_often_it_is_sent() {
    let shop = two_warehouses().await;
    shop.place(&[("tea", 2)]).await;
    let rehearsal = shop.upload("stock?dry_run=true", None, CLEAN).await.is(200);
    assert_eq!([shop.stock("mug").await, shop.stock("tea").await], [[10, 0, 0], [8, 2, 0]]);
    assert_invalid(shop.upload("stock", None, CLEAN).await, "Idempotency-Key");

    let result = shop.upload("stock", Some("k"), CLEAN).await.is(200);
    assert_eq!(result["items"], rehearsal["items"]);
    assert_eq!(fields(&result, &["changed", "rows", "added", "removed"]), json!([true, 3, 1200, 203]));
    assert_eq!(
        table(&result["items"], &["row", "sku", "location", "delta", "available"]),
        json!([[2, "mug", "north", 1200, 1200], [3, "mug", "north", -200, 1000], [4, "tea", "main", -3, 5]])
    );
    let repeat = shop.upload("stock", Some("k"), CLEAN).await.is(200);
    assert_eq!(repeat, json!({ "changed": false, "rows": 3, "added": 1200, "removed": 203, "items": [] }));
    shop.upload("stock", Some("k"), "sku,delta\nmug,1\n").await.refused(422, "idempotency_key_reused");
    assert_eq!(shop.shelves("mug").await, json!({ "main": [10, 0, 0], "north": [1000, 0, 0] }));

    let counts = "sku,counted,expected,reason\nmug,8,9,Year end\ntea,1,,\n";
    let counted = shop.upload("stock", Some("counts"), counts).await.is(200);
    assert_eq!(table(&counted["items"], &["delta", "available", "shortfall"]), json!([[-1, 9, 0], [-5, 0, 1]]));
    assert_eq!(fields(&shop.ledger("mug", "main").await[0], &["reason", "actor"]), json!(["Year end", "staff:boss"]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn a_stock_file_as_people_save_it_gives_the_clean_files_result() {
    let shop = two_warehouses().await;
    let clean = shop.upload("stock?dry_run=true", None, CLEAN).await.is(200);
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(),
        CLEAN.replace(',', ";").into(),
        CLEAN.replace("-200", "200-").into(),
        CLEAN.replace("-200", "(200)").replace("1200", "+１２００").into(),
        " Counted ,Delta,Warehouse, SKU ,备注\n,\"1,200\",NORTH, mug ,x\n,-200,north,mug,\n7,,main,tea,\n,,,,\n".into(),
        utf16,
    ] {
        assert_eq!(shop.upload("stock?dry_run=true", None, file).await.is(200), clean);
    }
}

#[tokio::test]
async fn a_bad_stock_file_changes_nothing_and_names_row_and_column() {
    let shop = two_warehouses().await;
    for (last, status, said) in [
        ("mug,main,many,", 400, "row 5, column delta"),
        ("mug,main,1.5,", 400, "row 5, column delta"),
        ("mug,main,,-1", 400, "row 5, column counted"),
        ("mug,main,,", 400, "row 5: fill in either"),
        ("mug,main,1,1", 400, "row 5: fill in either"),
        (",main,1,", 400, "row 5, column sku"),
        ("mug,nowhere,1,", 400, "row 5, column location"),
        ("tea,main,1,", 400, "row 5, column sku: `tea` at `main` is also in row 4"),
        ("mug,north,,3", 400, "row 5, column sku: `mug` at `north` is also in row 3"),
        ("cup,main,1,", 400, "row 5, column sku"),
        ("mug,main,-11,", 409, "row 5, column delta"),
    ] {
        let reply = shop.upload("stock", Some("k"), format!("{CLEAN}{last}\n")).await;
        assert!(reply.status == status && text(&reply.body, "detail").starts_with(said), "{last}: {}", reply.body);
    }
    shop.upload("stock", Some("k"), "sku,location\nmug,main\n").await.refused(400, "invalid_request");
    assert_eq!([shop.stock("mug").await, shop.stock("tea").await], [[10, 0, 0]; 2]);
    assert_eq!(shop.ledger("mug", "north").await, json!([]));

    assert_eq!(shop.upload("stock", Some("k"), CLEAN).await.is(200)["changed"], true, "a refusal uses up no key");
    shop.assert_balanced().await;
}

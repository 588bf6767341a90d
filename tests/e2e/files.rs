//! Imports and exports.

use reqwest::Method;

use crate::support::*;

const CLEAN: &str = "sku,name,price,stock\nmug,\"陶瓷杯, 大\",19.90,5\n007,Tea,1299.00,1200\n";

async fn import(shop: &TestShop, target: &str, file: impl Into<Vec<u8>>) -> Reply {
    Api::send(shop.admin.request(Method::POST, &format!("/v1/admin/imports/{target}")).body(file.into())).await
}

#[tokio::test]
async fn a_sku_file_as_people_save_it_gives_the_clean_files_result() {
    let shop = shop().await;
    let clean = import(&shop, "skus?dry_run=true", CLEAN).await.is(200);
    let shown = ["sku", "name", "price", "available"].map(|field| column(&clean["items"], field));
    assert_eq!(json!(shown), json!([["mug", "007"], ["陶瓷杯, 大", "Tea"], [1990, 129_900], [5, 1200]]));
    let utf16: Vec<u8> = "\u{feff}sku\tname\tprice\tstock\r\nmug\t陶瓷杯, 大\t19.9\t5\r\n007\tTea\t1299\t1200"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for file in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(),
        CLEAN.replace('\n', "\r").into(),
        "sep=;\nsku;name;price;stock\nmug;陶瓷杯, 大;19,90;5\n007;Tea;1.299,00;1.200".into(),
        "春季价目表,,,\n\n Stock , PRICE,Name ,SKU,备注,\n,,,\n5, ¥19.90 ,\"陶瓷杯, 大\", mug ,x,\n\n\"1,200\",\"1,299\",Tea,007\n,,,\n".into(),
        utf16,
    ] {
        assert_eq!(import(&shop, "skus?dry_run=true", file).await.is(200), clean);
    }
    let chinese_excel = encoding_rs::GB18030.encode(CLEAN).0.into_owned();
    assert!(import(&shop, "skus", chinese_excel.clone()).await.refused(400, "invalid_request").contains("charset"));
    assert_eq!(shop.anyone.get("/v1/skus").await.is(200)["items"], json!([]));
    let request =
        shop.admin.request(Method::POST, "/v1/admin/imports/skus").header("content-type", "text/csv; charset=GB18030");
    assert_eq!(Api::send(request.body(chinese_excel)).await.is(200), clean);
    assert_eq!(shop.admin.get("/v1/admin/skus/mug").await.is(200), clean["items"][0]);
}

#[tokio::test]
async fn a_bad_sku_file_changes_nothing_and_names_row_column_and_cause() {
    let shop = shop().await;
    for (last, said) in [
        ("x,X,19.999,1", "row 5, column price: `19.999` has more than"),
        ("x,X,$5,1", "row 5, column price"),
        ("x,X,,1", "row 5, column price: the cell is empty"),
        ("x,X,1,-2", "row 5, column stock"),
        ("x,X,19,90,1", "row 5, column 5"),
        ("mug,X,1,1", "row 5, column sku: `mug` is also in row 2"),
        ("6.90123E+12,X,1,1", "row 5, column sku"),
        ("x,\"X,1,1\ny,Y,1,1", "row 5: a double quote"),
    ] {
        for ending in ["\n", "\r\n"] {
            let detail = import(&shop, "skus", format!("{CLEAN}\n{last}").replace('\n', ending))
                .await
                .refused(400, "invalid_request");
            assert!(detail.starts_with(said), "{detail}");
        }
    }
    assert!(
        import(&shop, "skus", "sku,name,cost,stock\nx,X,1,1")
            .await
            .refused(400, "invalid_request")
            .contains("no column price;")
    );
    assert_eq!(import(&shop, "skus", "\u{feff}\r\n").await.refused(400, "invalid_request"), "the file is empty");
    let ambiguous = "sku;name;price;stock\nx;X;1.200;1";
    assert!(import(&shop, "skus", ambiguous).await.refused(400, "invalid_request").contains("decimals or thousands"));
    assert_eq!(import(&shop, "skus?dry_run=true&decimal=comma", ambiguous).await.is(200)["items"][0]["price"], 120_000);
    import(&shop, "skus", vec![b' '; (50 << 20) + 1]).await.refused(413, "too_large");
    assert_eq!(shop.anyone.get("/v1/skus").await.is(200)["items"], json!([]));
}

#[tokio::test]
async fn an_import_reprices_known_skus_and_leaves_their_stock_and_terms() {
    let shop = shop().await;
    shop.sku_with("mug", 1, 3, json!({ "reward_points": 9 })).await;
    shop.place(&[("mug", 1)]).await;
    let file = CLEAN.to_owned()
        + &(0..20_000).map(|index| format!("bulk-{index},{},1,{index}\n", "名".repeat(20))).collect::<String>();
    for (created, updated) in [(20_001, 1), (0, 20_002)] {
        let result = import(&shop, "skus", file.clone()).await.is(200);
        assert_eq!(json!([result["created"], result["updated"]]), json!([created, updated]));
    }
    let mug = shop.admin.get("/v1/admin/skus/mug").await.is(200);
    assert_eq!(json!([mug["price"], mug["available"], mug["reward_points"]]), json!([1990, 2, 9]));
    assert_eq!(shop.stock("bulk-19999").await, [19_999, 0, 0]);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn bulk_shipping_gives_each_row_its_result_and_can_be_sent_again() {
    let shop = shop().await;
    shop.sku("mug", 1000, 10).await;
    let [good, moved, gone] = join_all((0..3).map(|_| shop.paid(&[("mug", 1)]))).await.try_into().unwrap();
    let (unpaid, unknown) = (shop.place(&[("mug", 1)]).await, json!({ "sn": order_types::OrderSn::generate() }));
    shop.ann.put(&mine(&moved, "/address"), &address()).await.is(200);
    shop.ship(&gone).await;
    let rows =
        [&good, &good, &moved, &gone, &unpaid, &unknown].map(|order| format!("{};顺丰;00123;1\r\n", text(order, "sn")));
    let file = format!("\u{feff}SN;Carrier;Tracking Number;expected_version\r\n{}", rows.concat());

    for bad in ["SF;1,23E+11", "SF;another"] {
        let detail = import(&shop, "shipments", format!("{file}{};{bad}", text(&good, "sn")))
            .await
            .refused(400, "invalid_request");
        assert!(detail.starts_with("row 8, column"), "{detail}");
    }
    let rehearsal = import(&shop, "shipments?dry_run=true", file.clone()).await.is(200);
    assert_eq!(shop.order(&good).await["status"], "pending_shipment");
    let result = import(&shop, "shipments", file.clone()).await.is(200);
    assert_eq!(result, rehearsal);
    assert_eq!(
        column(&result["items"], "code"),
        json!([null, null, "version_conflict", "illegal_transition", "illegal_transition", "not_found"])
    );
    assert_eq!(json!([result["shipped"], result["refused"], result["items"][0]["row"]]), json!([1, 4, 2]));
    assert_eq!(shop.order(&good).await["shipment"], json!({ "carrier": "顺丰", "tracking_number": "00123" }));
    assert_eq!(import(&shop, "shipments", file).await.is(200)["shipped"], 0);
    shop.assert_balanced().await;
}

#[tokio::test]
async fn the_order_export_has_every_line_and_no_formula() {
    let shop = shop().await;
    shop.sku("mug", 1990, 500).await;
    shop.sku_with("tea", 5, 1, json!({ "name": "@SUM(A1)" })).await;
    join_all((0..230).map(|_| shop.place(&[("mug", 1)]))).await;
    let to = with(address(), json!({ "name": " =1+1", "phone": "+86 138", "line2": "\"甲\",\n乙" }));
    let order = shop.try_place(&[("mug", 2), ("tea", 1)], json!({ "address": to, "note": "-2;=3" })).await.is(201);
    shop.pay(&order).await;

    assert_eq!(shop.download("/v1/admin/exports/orders").await.len(), 232);
    let rows = Value::from(shop.download("/v1/admin/exports/orders?status=pending_shipment").await);
    assert_eq!(
        json!(["name", "line_payable", "payable"].map(|name| column(&rows, name))),
        json!([["The mug", "'@SUM(A1)"], ["39.80", "0.05"], ["39.85", ""]])
    );
    assert_eq!(
        json!(["recipient", "phone", "note", "line2", "city"].map(|name| &rows[1][name])),
        json!(["' =1+1", "'+86 138", "'-2;'=3", "\"甲\",\n乙", "上海"])
    );
}

#[tokio::test]
async fn an_import_warns_by_row_of_what_it_did_not_do_and_of_twins() {
    let shop = shop().await;
    for sku in ["mug", "tea", "Pen-a", "007"] {
        shop.sku(sku, 1000, 5).await;
    }
    let file = "sku,name,price,stock,reward_points\nmug,Mug,10,40,\ntea,Tea,10,,\nPEN-A,Pen,1,1,\n7,Bond,1,1,\n\
                cup,Cup,1,1,\nCUP,Cup,1,1,\n";
    let warnings = shop.import_skus(file).await.is(200)["warnings"].take();
    assert_eq!(column(&warnings, "row"), json!([1, 2, 4, 5, 7]));
    assert_eq!(
        column(&warnings, "code"),
        json!(["column_ignored", "stock_ignored", "similar_sku", "similar_sku", "similar_sku"])
    );
    assert!(text(&warnings[2], "detail").contains("`Pen-a`"));
    assert_eq!(shop.stock("mug").await, [5, 0, 0]);
    assert_eq!(shop.import_skus("sku,name,price,stock\nbowl,Bowl,1,1\n").await.is(200)["warnings"], json!([]));
}

//! The tax table, and what it makes of quotes and new orders.

use super::*;

#[tokio::test]
async fn a_table_holds_at_once_on_every_replica_and_a_bad_one_changes_nothing() {
    let shop = euro_shop(Plan { replicas: 2, ..plan() }).await;
    let assert_tax_everywhere = async |expected: i64| {
        for url in shop.stack.urls_of(Service::Order) {
            let buyer = Api::new(url).with_token(shop.stack.plan.secrets.token("ann", &[]));
            let quoted = quote(&buyer, &[("mug", 1)], to_country("DE")).await;
            assert_eq!(fields(&quoted["amounts"], &["tax", "payable"]), json!([expected, 2494]));
        }
    };
    assert_eq!(shop.admin.get(TAX_RATES).await.is(200), json!({ "prices_include_tax": [], "rates": [] }));
    assert_tax_everywhere(0).await;

    let germany = json!({ "name": "VAT", "country": "DE", "percent": "19" });
    let stored = json!({ "prices_include_tax": ["EUR"], "rates": [germany] });
    let typed = json!({
        "prices_include_tax": ["eur"],
        "rates": [{ "name": "VAT", "country": "Germany", "percent": "19.00" }],
    });
    assert_eq!(shop.admin.put(TAX_RATES, &typed).await.is(200), stored);
    assert_tax_everywhere(398).await;

    let lowered = with(germany.clone(), json!({ "percent": "16" }));
    let put_changed = async |changes: Value| shop.admin.put(TAX_RATES, &with(stored.clone(), changes)).await;
    for (changes, field) in [
        (json!({ "country": "Germany", "class": "standard" }), "rates[1]"),
        (json!({ "percent": "a fifth" }), "rates[1].percent"),
        (json!({ "percent": "101" }), "rates[1].percent"),
        (json!({ "percent": 19 }), "rates[1].percent"),
        (json!({ "country": "Atlantis" }), "rates[1].country"),
        (json!({ "region": "Atlantis" }), "rates[1].region"),
        (json!({ "postal_prefix": "10, 11" }), "rates[1].postal_prefix"),
        (json!({ "name": "vat", "country": "FR" }), "rates[1].name"),
    ] {
        let rates = json!([lowered, with(germany.clone(), changes)]);
        assert_invalid_field(put_changed(json!({ "rates": rates })).await, field);
    }
    assert_invalid_field(put_changed(json!({ "prices_include_tax": ["EUR", "ZZZ"] })).await, "prices_include_tax[1]");
    assert_invalid_field(put_changed(json!({ "origin": { "country": "Atlantis" } })).await, "origin.country");
    assert_eq!(shop.admin.get(TAX_RATES).await.is(200), stored);
    assert_tax_everywhere(398).await;
    assert_eq!(
        last_actions(&shop, 2).await,
        json!([["put_tax_rates", "", "staff:boss"], ["put_shipping_rates", "", "staff:boss"]])
    );

    put_changed(json!({ "rates": [lowered] })).await.is(200);
    assert_tax_everywhere(344).await;
    put_changed(json!({ "rates": [] })).await.is(200);
    assert_tax_everywhere(0).await;
}

#[tokio::test]
async fn where_prices_include_tax_the_gross_is_the_same_in_every_country() {
    let shop = taxed_shop().await;
    // The fee of 495 follows the goods: 377 at 19%, and 118 at 7%.
    let order = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    assert_eq!(
        amounts(&order),
        json!({ "subtotal": 5248, "shipping": 495, "tax": 788, "shipping_tax": 67, "payable": 5743 })
    );
    assert_eq!(order["prices_include_tax"], true);
    assert_eq!(taxes(&order), json!([["VAT", "7", 1279, 89], ["VAT", "19", 3676, 699]]));
    let stored = shop.order(&order).await;
    let priced = ["amounts", "taxes", "prices_include_tax"];
    assert_eq!(fields(&stored, &priced), fields(&order, &priced));
    // The mugs' own tax is 638.34. They get the unit that rounding the rate's total adds.
    assert_eq!(table(&stored["lines"], &["sku", "tax", "payable"]), json!([["mug", 639, 3998], ["book", 82, 1250]]));
    let reversed = quote(&shop.ann, &[("book", 1), ("mug", 2)], to_country("DE")).await;
    assert_eq!(reversed["amounts"], order["amounts"]);

    for (country, expected) in [("FR", json!([["VAT", "5.5", 1297, 71], ["VAT", "20", 3646, 729]])), ("US", json!([]))]
    {
        let abroad = buy(&shop, MUGS_AND_BOOK, to_country(country)).await;
        assert_eq!(abroad["amounts"]["payable"], 5743, "{country}");
        assert_eq!(taxes(&abroad), expected, "{country}");
    }

    shop.admin.put(TAX_RATES, &with(tax_table(), json!({ "shipping_class": "standard" }))).await.is(200);
    let order = buy(&shop, MUGS_AND_BOOK, to_country("DE")).await;
    assert_eq!(fields(&order["amounts"], &["shipping_tax", "payable"]), json!([79, 5743]));
    assert_eq!(taxes(&order), json!([["VAT", "7", 1168, 82], ["VAT", "19", 3776, 717]]));
    shop.assert_balanced().await;
}

#[tokio::test]
async fn added_taxes_stack_and_an_address_that_says_too_little_gets_only_an_estimate() {
    let shop = taxed_shop().await;
    // Books have no QST, so neither has their part of the fee, which is 208 of 900.
    let order = buy(&shop, MUGS_AND_BOOK, to_province("Québec")).await;
    assert_eq!(
        amounts(&order),
        json!({ "subtotal": 6498, "shipping": 900, "tax": 938, "shipping_tax": 114, "payable": 8336 })
    );
    assert_eq!(order["prices_include_tax"], false);
    assert_eq!(taxes(&order), json!([["GST", "5", 7398, 370], ["QST", "9.975", 5690, 568]]));
    assert_eq!(table(&order["lines"], &["unit_price", "tax", "payable"]), json!([[2499, 749, 5747], [1500, 75, 1575]]));
    let without_tax = with(to_province("QC"), json!({ "expected_payable": 7398 }));
    shop.try_place(MUGS_AND_BOOK, without_tax).await.refused(409, "price_changed");

    for (currency, address, tax, is_estimate) in [
        ("CAD", json!(null), 0, true),
        ("CAD", json!({ "country": "CA" }), 170, true),
        ("CAD", json!({ "country": "CA", "region": "Ontario" }), 170, false),
        ("CAD", json!({ "country": "CA", "region": "QC" }), 170 + 339, false),
        ("EUR", json!({ "country": "ES" }), 433, true),
        ("EUR", json!({ "country": "ES", "postal_code": "28001" }), 433, false),
        ("EUR", json!({ "country": "ES", "postal_code": "35001" }), 0, false),
    ] {
        let quoted = quote(&shop.ann, &[("mug", 1)], json!({ "currency": currency, "address": address })).await;
        assert_eq!(
            json!([quoted["amounts"]["tax"], quoted["tax_is_estimate"]]),
            json!([tax, is_estimate]),
            "{address}"
        );
    }
    assert_invalid_field(try_quote(&shop.ann, &[("mug", 1)], to_province("Atlantis")).await, "address.region");
    assert_invalid_field(shop.try_place(&[("mug", 1)], to_country("CA")).await, "address.region");
    assert_invalid_field(shop.try_place(&[("mug", 1)], to_country("ES")).await, "address.postal_code");
    shop.assert_balanced().await;
    assert_eq!(shop.stock("mug").await, [98, 0, 2]);
}

#[tokio::test]
async fn an_order_that_is_not_delivered_is_taxed_where_it_is_billed_or_collected() {
    let shop = taxed_shop().await;
    shop.sku_with("font", 1190, 100, json!({ "requires_shipping": false })).await;
    let font = &[("font", 1)];
    let nowhere = json!({ "address": null });
    let paris = json!({ "line1": "1 rue de Rivoli", "city": "Paris", "country": "France" });
    let billed_in_france = json!({ "address": null, "billing_address": paris });
    let french = json!([["VAT", "20", 992, 198]]);
    let german = json!([["VAT", "19", 1000, 190]]);

    assert_invalid_field(shop.try_place(font, nowhere.clone()).await, "billing_address");
    let billed = buy(&shop, font, billed_in_france.clone()).await;
    assert_eq!(taxes(&billed), french);
    assert_eq!(shop.order(&billed).await["billing_address"], with(paris, json!({ "country": "FR" })));
    assert_eq!(taxes(&buy(&shop, font, with(billed_in_france.clone(), to_country("DE"))).await), german);

    let put_origin = async |country: &str| {
        shop.admin.put(TAX_RATES, &with(tax_table(), json!({ "origin": { "country": country } }))).await
    };
    assert_invalid_field(put_origin("CA").await, "origin.region");
    put_origin("DE").await.is(200);
    assert_eq!(taxes(&buy(&shop, font, nowhere).await), german);
    assert_eq!(taxes(&buy(&shop, font, billed_in_france).await), french);

    shop.shipping_rates(json!([{ "fee": 495 }, { "method": "collect", "pickup_at": "main", "fee": 0 }])).await.is(200);
    let collected = buy(&shop, &[("mug", 1)], with(to_country("FR"), json!({ "shipping_method": "collect" }))).await;
    assert_eq!(taxes(&collected), json!([["VAT", "19", 1680, 319]]));
    shop.assert_balanced().await;
}

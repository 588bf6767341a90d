//! Random carts with every kind of discount, a shipping fee and a tax table.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// Their minor units have 0, 2 and 3 decimals.
const CURRENCIES: [&str; 3] = ["JPY", "EUR", "KWD"];
/// The last has no row in the table.
const CLASSES: [&str; 4] = ["stacked", "single", "reduced", "untaxed"];
pub const SPEND_PROMOTION: usize = 3;

#[derive(Clone, Debug)]
pub struct Sample {
    pub currency: Currency,
    pub lines: Vec<(Offer, i64)>,
    pub terms: Terms,
    pub fee: i64,
    /// A rate for each class.
    pub tax_rows: Vec<(&'static str, TaxRate)>,
    pub shipping_class: Option<&'static str>,
    pub is_tax_included: bool,
    pub is_tax_exempt: bool,
}

/// The discounts on offer, each for every SKU.
#[derive(Clone, Debug)]
pub struct Terms {
    pub tier: Option<(i64, i64)>,
    pub multi_buy: Option<(i64, i64)>,
    pub spend_step: Option<(i64, i64)>,
    pub coupon: Option<Discount>,
    pub points_offered: i64,
    pub point_value: i64,
}

impl Sample {
    pub fn quote(&self) -> Quote {
        let coupon = self.terms.coupon.map(|discount| Coupon { currency: self.currency.clone(), ..coupon(discount) });
        let never_free = ShippingRate { free_from: None, ..rate(Some(self.fee)) };
        let rates = rates_of([ShippingRule { rate: never_free, ..rule("standard", None) }]);
        let promotions = self.promotions();
        let tax = self.tax_table();
        let cart = Cart {
            currency: &self.currency,
            shop_currency: &self.currency,
            promotions: &promotions,
            coupon: coupon.as_ref(),
            points_offered: self.terms.points_offered,
            point_value: money(self.terms.point_value),
            rates: &rates,
            tax: &tax,
            is_tax_exempt: self.is_tax_exempt,
            ..cart(self.lines.iter().map(|(offer, quantity)| (offer, *quantity)))
        };
        price(&cart).unwrap()
    }

    fn promotions(&self) -> Promotions {
        let all = [
            self.terms.tier.map(|tier| promotion(1, tiers(&[tier]))),
            self.terms.multi_buy.map(|(buy, free)| promotion(2, PromotionRule::MultiBuy { buy, free })),
            self.terms.spend_step.map(|step| promotion(SPEND_PROMOTION, spend(&[step]))),
        ];
        promotions_of(all.into_iter().flatten().map(|it| Promotion { currency: Some(self.currency.clone()), ..it }))
    }

    fn tax_table(&self) -> TaxTable {
        let mut table = taxes_by_class(self.tax_rows.clone());
        table.shipping_class = self.shipping_class.map(|class| class.parse().unwrap());
        if self.is_tax_included {
            table.included_in.insert(self.currency.clone());
        }
        table
    }
}

/// Amounts of a few minor units are common here, since that is where rounding goes wrong.
fn any_amount(currency: &str) -> impl Strategy<Value = i64> + use<> {
    let major_unit = 10_i64.pow(currency.parse::<Currency>().unwrap().decimals());
    prop_oneof![0..10i64, 0..100 * major_unit, 0..10_000 * major_unit]
}

fn any_percent() -> impl Strategy<Value = String> {
    prop_oneof![
        select(vec!["0", "5", "9.975", "10", "20", "25"]).prop_map(String::from),
        (0..30u32, 0..10_000u32).prop_map(|(whole, fraction)| format!("{whole}.{fraction:04}")),
    ]
}

prop_compose! {
    /// GST is on two classes, alone on one and stacked on the other, and is still to be rounded only once.
    fn any_tax_rows()(gst in any_percent(), qst in any_percent(), reduced in any_percent()) -> Vec<(&'static str, TaxRate)> {
        vec![
            ("stacked", tax_rate("GST", &gst)),
            ("stacked", tax_rate("QST", &qst)),
            ("single", tax_rate("GST", &gst)),
            ("reduced", tax_rate("GST", &reduced)),
        ]
    }
}

prop_compose! {
    fn any_terms(currency: &'static str)(
        tier in prop::option::of((2..10i64, any_amount(currency))),
        multi_buy in prop::option::of((1..5i64, 1..3i64)),
        spend_step in prop::option::of((any_amount(currency), any_amount(currency))),
        coupon in prop::option::of(prop_oneof![
            any_amount(currency).prop_map(|amount| Discount::Fixed(money(amount))),
            (1..=100i64).prop_map(|percent| Discount::Percent(percent.try_into().unwrap())),
        ]),
        points_offered in prop_oneof![Just(0i64), 0..1000i64],
        point_value in 1..20i64,
    ) -> Terms {
        Terms { tier, multi_buy, spend_step, coupon, points_offered, point_value }
    }
}

prop_compose! {
    fn any_sample_in(currency: &'static str)(
        goods in prop::collection::vec(
            (any_amount(currency), select(CLASSES.to_vec()), prop_oneof![4 => 1..8i64, 1 => 1..=100_000i64]),
            1..8,
        ),
        terms in any_terms(currency),
        fee in any_amount(currency),
        tax_rows in any_tax_rows(),
        shipping_class in prop::option::of(select(CLASSES.to_vec())),
        is_tax_included in any::<bool>(),
    ) -> Sample {
        let mut lines = Vec::new();
        for (index, (price, class, quantity)) in goods.into_iter().enumerate() {
            lines.push((Offer { tax_class: class.parse().unwrap(), ..offer(index, price) }, quantity));
        }
        let currency = currency.parse().unwrap();
        Sample { currency, lines, terms, fee, tax_rows, shipping_class, is_tax_included, is_tax_exempt: false }
    }
}

pub fn any_sample() -> impl Strategy<Value = Sample> {
    select(CURRENCIES.to_vec()).prop_flat_map(any_sample_in)
}

//! The cart, which lives in a cookie and holds no prices.

use futures::{StreamExt, stream};
use order_types::{Bounded, Quantity, Sku, Units};
use orderly_api::catalogue::{InCurrency, Listing};

use crate::cookies::{Cookie, VALUE_BYTES_MAX};
use crate::fields::Fields;
use crate::prelude::*;
use crate::ui::tile::tile;
use crate::ui::words::badge;
use crate::visit::see;

/// Showing the cart takes one call for each line.
const LINES_MAX: usize = 50;
/// Anyone can ask for a full cart, without signing in.
const CALLS_AT_ONCE: usize = 4;

pub struct Cart(pub Vec<Units>);

impl Cart {
    pub fn of(v: &Visit) -> Self {
        Self::decode(Cookie::Cart.read(v).unwrap_or_default())
    }

    pub fn decode(text: &str) -> Self {
        let line =
            |(sku, count): (String, String)| Some(Units { sku: sku.parse().ok()?, quantity: count.parse().ok()? });
        Self(Fields::decode(text.as_bytes()).0.into_iter().filter_map(line).take(LINES_MAX).collect())
    }

    pub fn encode(&self) -> String {
        Fields(self.0.iter().map(|line| (line.sku.to_string(), line.quantity.get().to_string())).collect()).encode()
    }

    pub fn quantity(&self, sku: &str) -> i64 {
        self.0.iter().find(|line| line.sku.as_str() == sku).map_or(0, |line| line.quantity.get())
    }

    pub fn units(&self) -> i64 {
        self.0.iter().map(|line| line.quantity.get()).sum()
    }
}

pub async fn set(v: Visit) -> Page {
    let sku: Sku = v.form.text("sku").parse()?;
    let wanted: Bounded<0, 100_000> = v.form.required("quantity")?;
    let mut cart = Cart::of(&v);
    match (cart.0.iter().position(|line| line.sku == sku), Quantity::try_from(wanted.get())) {
        (Some(index), Ok(quantity)) => cart.0[index].quantity = quantity,
        (None, Ok(quantity)) => cart.0.push(Units { sku, quantity }),
        (_, Err(_)) => cart.0.retain(|line| line.sku != sku),
    }
    let value = cart.encode();
    if cart.0.len() > LINES_MAX || value.len() > VALUE_BYTES_MAX {
        let full = Failure::saying(Code::TooLarge, v.t("The cart is full.", "购物车已满。"));
        return show(v.refused(full)).await;
    }
    Ok(Cookie::Cart.set(&v, &value, see(v.form.filled("next").unwrap_or("/cart"))))
}

pub async fn show(v: Visit) -> Page {
    let cart = Cart::of(&v);
    let api = v.api();
    let mut calls = Vec::new();
    for line in &cart.0 {
        calls.push(gateway::read(api.get_sku(&line.sku, &InCurrency::default())));
    }
    let mut rows = Vec::new();
    let mut subtotal = Money::ZERO;
    let mut listings = stream::iter(calls).buffered(CALLS_AT_ONCE);
    for line in &cart.0 {
        let listing = match listings.next().await {
            Some(Err(failure)) if failure.code == Code::NotFound => None,
            listing => listing.transpose()?,
        };
        let cost = listing.as_ref().map_or(Money::ZERO, |item| item.price).times(line.quantity.get())?;
        subtotal = subtotal.plus(cost)?;
        rows.push(row(&v, line, listing.as_ref(), cost));
    }
    let title = v.t("Your cart", "购物车");
    let body = html! {
        h1 { (title) }
        @if rows.is_empty() {
            div.card.centre {
                (empty(v.t("Your cart is empty.", "购物车还是空的。")))
                div.actions { a.button.primary href="/" { (v.t("Browse the shop", "去逛逛")) } }
            }
        } @else {
            div.columns {
                div.card { ul.lines.cart { @for row in &rows { (row) } } }
                div.card {
                    p.spread { span { (v.t("Subtotal", "商品金额")) } strong.figure { (v.money(subtotal)) } }
                    p.muted { (v.t("Shipping, coupons and points come next.", "运费、优惠券和积分将在下一步计算。")) }
                    a.button.primary href="/checkout" { (v.t("Check out", "去结算")) }
                }
            }
        }
    };
    Ok(v.store_page(title, body))
}

fn row(v: &Visit, line: &Units, listing: Option<&Listing>, cost: Money) -> Markup {
    let sku = line.sku.as_str();
    let quantity = line.quantity.get();
    html! {
        li {
            (tile(sku))
            div.grow {
                strong { (listing.map_or(sku, |item| item.name.as_str())) }
                @if let Some(item) = listing.filter(|item| item.in_stock) {
                    p.muted { (v.money(item.price)) }
                } @else {
                    p { (badge("bad", v.t("Unavailable", "暂时无货"))) }
                }
            }
            form.actions method="post" action="/cart" {
                (hidden("sku", sku))
                input.short type="number" name="quantity" value=(quantity) min="0" max="100000" required
                    aria-label=(v.t("Quantity", "数量"));
                button { (v.t("Update", "更新")) }
            }
            form method="post" action="/cart" {
                (hidden("sku", sku))
                button.quiet name="quantity" value="0" { (v.t("Remove", "删除")) }
            }
            span.amount { (v.money(cost)) }
        }
    }
}

//! Stripe. Only the `Idempotency-Key` keeps a repeat from acting twice.

use std::collections::BTreeMap;

use aws_lc_rs::hmac;
use axum::Json;
use axum::http::{HeaderMap, Method, Uri};

use super::ledger::Books;
use super::*;

pub struct Stripe;

pub fn settings(url: String) -> Settings {
    vec![
        ("ORDERLY_STRIPE_API_URL", url),
        ("ORDERLY_STRIPE_SECRET_KEY", "sk_test_1".into()),
        ("ORDERLY_STRIPE_PUBLISHABLE_KEY", "pk_test_1".into()),
        ("ORDERLY_STRIPE_WEBHOOK_SECRET", "whsec_retired,whsec_current".into()),
    ]
}

pub fn routes() -> axum::Router<Arc<Ledger>> {
    axum::Router::new().fallback(
        async |State(ledger): State<Arc<Ledger>>, method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let books = &mut *ledger.lock();
            books.require(
                "the key and a version",
                headers["authorization"] == "Bearer sk_test_1" && headers.contains_key("stripe-version"),
            );
            let key = headers.get("idempotency-key").map(|key| key.to_str().unwrap());
            let earlier = key.map(|key| {
                books.same_as_before(key, &format!("{uri} {body}"));
                books.first_use[key].1.clone()
            });
            let path: Vec<_> = uri.path().split('/').skip(2).collect();
            books.refund_requests += usize::from(method == Method::POST && path == ["refunds"]);
            let answer = match earlier.filter(|answer| !answer.is_null()) {
                Some(answer) => answer,
                None if method == Method::POST => post(books, &path, &form(&body)),
                None => get(books, &path, &form(uri.query().unwrap_or_default())),
            };
            key.into_iter().for_each(|key| books.first_use.get_mut(key).unwrap().1 = answer.clone());
            (if answer.get("error").is_some() { StatusCode::BAD_REQUEST } else { StatusCode::OK }, Json(answer))
        },
    )
}

fn error(code: &str) -> Value {
    json!({ "error": { "type": "invalid_request_error", "code": code, "message": "No." } })
}

fn post(books: &mut Books, path: &[&str], fields: &BTreeMap<String, String>) -> Value {
    let amount = || fields["amount"].parse::<i64>().unwrap();
    match path {
        ["payment_intents"] if amount() < 50 => error("amount_too_small"),
        ["payment_intents"] => {
            let (id, currency) = (&fields["metadata[orderly_payment_id]"], &fields["currency"]);
            books.require("a lower-case currency", *currency == currency.to_lowercase());
            let methods = fields.iter().filter(|(name, _)| name.starts_with("allowed_payment_method_types["));
            books.payment_methods = methods.map(|(_, method)| method.clone()).collect();
            let is_new = books.trade(id).is_none();
            books.require("one intent a payment", is_new);
            intent(books.open(id, amount(), currency))
        }
        ["payment_intents", id, "cancel"] => match books.trade(id).unwrap() {
            trade if trade.state == TradeState::Open => {
                trade.state = TradeState::Closed;
                intent(trade)
            }
            _ => error("payment_intent_unexpected_state"),
        },
        ["refunds"] => {
            let made = books.refund(&fields["payment_intent"], &fields["metadata[orderly_refund_key]"], amount());
            made.map_or(error("balance_insufficient"), |made| refund(books.trade(&made.trade).unwrap(), &made))
        }
        _ => panic!("POST {path:?}"),
    }
}

fn get(books: &mut Books, path: &[&str], query: &BTreeMap<String, String>) -> Value {
    let refunds = books.statement().into_iter().filter_map(|(trade, made)| Some(refund(trade, made?)));
    let all: Vec<Value> = match path {
        ["refunds", id] => return refunds.into_iter().find(|refund| refund["id"] == *id).unwrap(),
        ["refunds"] => refunds.filter(|refund| refund["payment_intent"] == query["payment_intent"]).collect(),
        ["payment_intents", id] => {
            return intent(books.trades.iter().find(|trade| trade.transaction_id == *id).unwrap());
        }
        ["balance_transactions"] => {
            let noon =
                format!("{STATEMENT_DAY}T12:00:00Z").parse::<chrono::DateTime<chrono::Utc>>().unwrap().timestamp();
            let is_the_day =
                (query["created[gte]"].parse().unwrap()..query["created[lt]"].parse().unwrap()).contains(&noon);
            let payout = json!({ "id": "txn_po", "type": "payout", "amount": -1, "created": noon, "source": null });
            let rows = books.statement().into_iter().map(|(trade, made)| balance_row(trade, made, noon));
            rows.chain([payout]).filter(|_| is_the_day && query["expand[]"] == "data.source").collect()
        }
        _ => panic!("GET {path:?}"),
    };
    let start = query.get("starting_after").map_or(0, |id| all.iter().position(|item| item["id"] == **id).unwrap() + 1);
    let end = all.len().min(start + query["limit"].parse::<usize>().unwrap().min(100));
    json!({ "object": "list", "data": all[start..end], "has_more": end < all.len() })
}

/// The row's own amount is in the account's currency, after conversion.
fn balance_row(trade: &Trade, made: Option<&Refund>, created: i64) -> Value {
    let charge =
        with(intent(trade), json!({ "id": format!("ch_{}", trade.id), "payment_intent": trade.transaction_id }));
    let (kind, amount, source) = made.map_or(("charge", 7, charge), |made| ("refund", -7, refund(trade, made)));
    json!({ "id": format!("txn_{}", source["id"]), "type": kind, "amount": amount, "currency": "usd", "created": created, "source": source })
}

fn intent(trade: &Trade) -> Value {
    let status = match trade.state {
        TradeState::Open => "requires_payment_method",
        TradeState::Paid => "succeeded",
        TradeState::Closed => "canceled",
    };
    json!({
        "id": trade.transaction_id,
        "status": status,
        "amount": trade.amount,
        "amount_received": if trade.state == TradeState::Paid { trade.amount } else { 0 },
        "currency": trade.currency.to_lowercase(),
        "client_secret": format!("{}_secret", trade.transaction_id),
        "metadata": { "orderly_payment_id": trade.id },
    })
}

fn refund(trade: &Trade, refund: &Refund) -> Value {
    let status = match refund.state {
        RefundState::Pending => "pending",
        RefundState::Succeeded => "succeeded",
        RefundState::Failed => "failed",
    };
    let metadata = if refund.key.starts_with("ref_") { json!({ "orderly_refund_key": refund.key }) } else { json!({}) };
    json!({ "id": refund.id, "status": status, "amount": refund.amount, "currency": trade.currency, "payment_intent": trade.transaction_id, "metadata": metadata })
}

fn event(kind: &str, object: Value, style: Style) -> Notice {
    let (account, seconds) = ((style == Style::OtherMerchant).then_some("acct_2"), seconds(style));
    let event = json!({ "type": kind, "created": seconds, "livemode": style == Style::OtherApplication, "account": account, "data": { "object": object } });
    let key =
        hmac::Key::new(hmac::HMAC_SHA256, if style == Style::Forged { b"whsec_guessed" } else { b"whsec_current" });
    let tag = data_encoding::HEXLOWER.encode(hmac::sign(&key, format!("{seconds}.{event:#}").as_bytes()).as_ref());
    Notice { headers: vec![("stripe-signature", format!("t={seconds},v1={tag}"))], body: format!("{event:#}") }
}

impl Provider for Stripe {
    fn name(&self) -> &'static str {
        "stripe"
    }

    fn paid_notice(&self, trade: &Trade, style: Style) -> Notice {
        event("payment_intent.succeeded", intent(&Trade { state: TradeState::Paid, ..trade.clone() }), style)
    }

    fn declined_notice(&self, trade: &Trade) -> Option<Notice> {
        Some(event("payment_intent.payment_failed", intent(trade), Style::Genuine))
    }

    fn refund_notice(&self, trade: &Trade, made: &Refund) -> Notice {
        event("refund.updated", refund(trade, made), Style::Genuine)
    }
}

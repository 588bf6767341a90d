//! WeChat Pay v3.

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::AppendHeaders;

use super::ledger::Books;
use super::*;

const MERCHANT_ID: &str = "1900000001";
const APP_ID: &str = "wx0000000000000001";
const KEY_ID: &str = "PUB_KEY_ID_0119";
const API_KEY: &str = "0123456789abcdef0123456789abcdef";

pub struct Wechat;

pub fn settings(url: String) -> Settings {
    vec![
        ("ORDERLY_WECHAT_API_URL", url),
        ("ORDERLY_WECHAT_MERCHANT_ID", MERCHANT_ID.into()),
        ("ORDERLY_WECHAT_APP_ID", APP_ID.into()),
        ("ORDERLY_WECHAT_PRIVATE_KEY", key("merchant", "private_pkcs8_pem")),
        ("ORDERLY_WECHAT_CERTIFICATE_SERIAL", "1DDE55".into()),
        ("ORDERLY_WECHAT_API_V3_KEY", API_KEY.into()),
        ("ORDERLY_WECHAT_PUBLIC_KEY", format!("{KEY_ID}={}", key("provider", "public_pem"))),
    ]
}

pub fn routes() -> axum::Router<Arc<Ledger>> {
    axum::Router::new().fallback(
        async |State(ledger): State<Arc<Ledger>>, method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let (books, header) = (&mut *ledger.lock(), |name: &str| headers[name].to_str().unwrap());
            let field = |name: &str| {
                header("authorization").split(&format!("{name}=\"")).nth(1).unwrap().split('"').next().unwrap()
            };
            let message = format!("{method}\n{uri}\n{}\n{}\n{body}\n", field("timestamp"), field("nonce_str"));
            books.require(
                "a signature",
                signed_by_merchant(&message, field("signature")) && field("serial_no") == "1DDE55",
            );
            books.require(
                "JSON and a user agent",
                header("accept") == "application/json" && headers.contains_key("user-agent"),
            );
            if uri.path() == "/bill" {
                return bill(books).into_response();
            }
            let (status, body) =
                match answer(books, &uri, header("host"), &serde_json::from_str(&body).unwrap_or_default()) {
                    Ok(Value::Null) => (204, String::new()),
                    Ok(answer) => (200, answer.to_string()),
                    Err((status, code)) => {
                        (status, json!({ "code": code, "message": "no balance, or no such thing" }).to_string())
                    }
                };
            let signed = signature(
                &body,
                header("wechatpay-serial"),
                if books.forges_replies { Style::Forged } else { Style::Genuine },
            );
            (StatusCode::from_u16(status).unwrap(), AppendHeaders(signed), body).into_response()
        },
    )
}

fn answer(books: &mut Books, uri: &Uri, host: &str, request: &Value) -> Result<Value, (u16, &'static str)> {
    let (path, callback): (Vec<_>, _) =
        (uri.path().split('/').skip(2).collect(), format!("{PUBLIC_URL}/v1/callbacks/wechat"));
    books.require("no nulls", !request.is_object() || !request.to_string().contains("null"));
    match path[..] {
        ["pay", "transactions", scene @ ("native" | "jsapi")] => {
            let (id, expiry) = (text(request, "out_trade_no"), text(request, "time_expire"));
            books.same_as_before(id, &request.to_string());
            books
                .require("our ids", is_id(id, 6..=32) && request["mchid"] == MERCHANT_ID && request["appid"] == APP_ID);
            books.require(
                "an expiry in UTC+8",
                expiry.len() == 25 && expiry.ends_with("+08:00") && request["notify_url"] == callback,
            );
            books.require("a payer for JSAPI only", request["payer"]["openid"].is_string() == (scene == "jsapi"));
            books.require("a short description", text(request, "description").len() <= 127);
            books.open(id, request["amount"]["total"].as_i64().unwrap(), "CNY");
            Ok(if scene == "native" {
                json!({ "code_url": "weixin://wxpay/bizpayurl?pr=1" })
            } else {
                json!({ "prepay_id": "wx1" })
            })
        }
        ["pay", "transactions", "out-trade-no", id] => {
            Ok(transaction(books.trade(id).ok_or((404, "ORDER_NOT_EXIST"))?))
        }
        ["pay", "transactions", "out-trade-no", id, "close"] => match books.trade(id) {
            Some(trade) if trade.state == TradeState::Paid => Err((400, "ORDERPAID")),
            trade => {
                trade.into_iter().for_each(|trade| trade.state = TradeState::Closed);
                Ok(Value::Null)
            }
        },
        ["refund", "domestic", "refunds"] => {
            let (key, id, amount) =
                (text(request, "out_refund_no"), text(request, "transaction_id"), &request["amount"]);
            books.refund_requests += 1;
            books.same_as_before(key, &request.to_string());
            let is_right = amount["total"] == books.trade(id).unwrap().amount
                && is_id(key, 1..=64)
                && request["notify_url"] == callback;
            books.require("the original total, a plain number and our callback", is_right);
            let made = books.refund_under(key).or_else(|| books.refund(id, key, amount["refund"].as_i64().unwrap()));
            Ok(refund(&made.ok_or((403, "NOT_ENOUGH"))?, "status"))
        }
        ["refund", "domestic", "refunds", key] => {
            Ok(refund(&books.refund_under(key).ok_or((404, "RESOURCE_NOT_EXISTS"))?, "status"))
        }
        ["bill", "tradebill"] if form(uri.query().unwrap())["bill_date"] == STATEMENT_DAY => {
            let hash =
                data_encoding::HEXLOWER.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, bill(books).as_bytes()).as_ref());
            Ok(
                json!({ "download_url": format!("http://{host}/bill?token=a%2Bb"), "hash_type": "SHA1", "hash_value": hash }),
            )
        }
        ["bill", "tradebill"] => Err((400, "NO_STATEMENT_EXIST")),
        _ => panic!("{uri}"),
    }
}

fn transaction(trade: &Trade) -> Value {
    let ids = json!({ "mchid": MERCHANT_ID, "appid": APP_ID, "out_trade_no": trade.id });
    let amount = json!({ "total": trade.amount, "payer_total": trade.amount - 1, "currency": "CNY" });
    with(
        ids,
        match trade.state {
            TradeState::Open => json!({ "trade_state": "NOTPAY" }),
            TradeState::Closed => json!({ "trade_state": "CLOSED" }),
            TradeState::Paid => {
                json!({ "trade_state": "SUCCESS", "transaction_id": trade.transaction_id, "amount": amount })
            }
        },
    )
}

fn refund(refund: &Refund, status_field: &str) -> Value {
    let status = match refund.state {
        RefundState::Pending => "PROCESSING",
        RefundState::Succeeded => "SUCCESS",
        RefundState::Failed => "CLOSED",
    };
    json!({ "mchid": MERCHANT_ID, "out_refund_no": refund.key, "refund_id": refund.id, status_field: status })
}

fn bill(books: &Books) -> String {
    let mut file = "\u{feff}交易时间,微信订单号,商户订单号,交易状态,货币种类,微信退款单号,商户退款单号,商品名称,订单金额,申请退款金额\r\n".to_owned();
    for (trade, refund) in books.statement() {
        let rest = match refund {
            None => format!("SUCCESS,`CNY,`0,`0,`\"茶\", 一罐,`{},`0.00", yuan(trade.amount)),
            Some(refund) => format!("REFUND,`CNY,`{},`{},`茶,`0.00,`{}", refund.id, refund.key, yuan(refund.amount)),
        };
        file += &format!("`{STATEMENT_DAY} 12:00:00,`{},`{},`{rest}\r\n", trade.transaction_id, trade.id);
    }
    file + "总交易单数,订单总金额\r\n`1,`0.00"
}

fn signature(body: &str, serial: &str, style: Style) -> Vec<(&'static str, String)> {
    let (seconds, nonce) = (seconds(style).to_string(), random_hex(16));
    let signature = sign(&format!("{seconds}\n{nonce}\n{body}\n"), style != Style::Forged);
    vec![
        ("wechatpay-serial", serial.into()),
        ("wechatpay-timestamp", seconds),
        ("wechatpay-nonce", nonce),
        ("wechatpay-signature", signature),
    ]
}

fn notice(kind: &str, plain: Value, style: Style) -> Notice {
    let (key, nonce, mut sealed) =
        (UnboundKey::new(&AES_256_GCM, API_KEY.as_bytes()).unwrap(), random_hex(6), plain.to_string().into_bytes());
    let iv = Nonce::try_assume_unique_for_key(nonce.as_bytes()).unwrap();
    LessSafeKey::new(key).seal_in_place_append_tag(iv, Aad::from("resource"), &mut sealed).unwrap();
    let resource = json!({ "algorithm": "AEAD_AES_256_GCM", "ciphertext": BASE64.encode(&sealed), "nonce": nonce, "associated_data": "resource" });
    let body =
        json!({ "id": random_hex(8), "event_type": kind, "summary": "支付成功", "resource": resource }).to_string();
    Notice { headers: signature(&body, KEY_ID, style), body }
}

impl Provider for Wechat {
    fn name(&self) -> &'static str {
        "wechat"
    }

    fn paid_notice(&self, trade: &Trade, style: Style) -> Notice {
        let other = match style {
            Style::OtherMerchant => json!({ "mchid": "1900000002" }),
            Style::OtherApplication => json!({ "appid": "wx2" }),
            _ => json!({}),
        };
        notice(
            "TRANSACTION.SUCCESS",
            with(transaction(&Trade { state: TradeState::Paid, ..trade.clone() }), other),
            style,
        )
    }

    fn refund_notice(&self, _: &Trade, made: &Refund) -> Notice {
        notice("REFUND.SUCCESS", refund(made, "refund_status"), Style::Genuine)
    }
}

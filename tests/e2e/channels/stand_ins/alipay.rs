//! Alipay. A page-pay trade exists only once its link has been opened.

use std::collections::BTreeMap;
use std::io::Write;

use axum::http::{HeaderMap, Uri};
use axum::routing::{any, get};

use super::ledger::Books;
use super::*;

const APP_ID: &str = "2021000000000001";
const SELLER_ID: &str = "2088000000000001";

pub struct Alipay;

pub fn settings(url: String) -> Settings {
    vec![
        ("ORDERLY_ALIPAY_API_URL", format!("{url}/gateway.do")),
        ("SSL_CERT_FILE", fixture("ca.pem").display().to_string()),
        ("ORDERLY_ALIPAY_APP_ID", APP_ID.into()),
        ("ORDERLY_ALIPAY_SELLER_ID", SELLER_ID.into()),
        ("ORDERLY_ALIPAY_PRIVATE_KEY", key("merchant", "private_pkcs1_base64")),
        ("ORDERLY_ALIPAY_PUBLIC_KEY", key("provider", "public_base64")),
    ]
}

pub fn routes() -> axum::Router<Arc<Ledger>> {
    let bill = async |State(ledger): State<Arc<Ledger>>| archive(&ledger.lock());
    axum::Router::new().route("/gateway.do", any(gateway)).route("/bill.zip", get(bill))
}

fn to_sign(fields: &BTreeMap<String, String>) -> String {
    fields.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("&")
}

/// Seconds from now until a time written in UTC+8.
fn until_beijing(time: &str) -> i64 {
    chrono::NaiveDateTime::parse_from_str(time, "%Y-%m-%d %H:%M:%S").unwrap().and_utc().timestamp()
        - 8 * 3600
        - seconds(Style::Genuine)
}

async fn gateway(State(ledger): State<Arc<Ledger>>, uri: Uri, headers: HeaderMap, body: String) -> String {
    let (books, mut fields) = (&mut *ledger.lock(), form(uri.query().unwrap()));
    books.require("charset in the query", fields.get("charset").is_some_and(|charset| charset == "utf-8"));
    fields.extend(form(&body));
    let signature = fields.remove("sign").unwrap();
    books.require(
        "an RSA2 signature",
        fields["sign_type"] == "RSA2" && signed_by_merchant(&to_sign(&fields), &signature),
    );
    books.require(
        "our application, and UTC+8",
        fields["app_id"] == APP_ID && until_beijing(&fields["timestamp"]).abs() < 60,
    );

    let (method, request) = (fields["method"].as_str(), serde_json::from_str::<Value>(&fields["biz_content"]).unwrap());
    let outcome = match method {
        "alipay.trade.page.pay" | "alipay.trade.precreate" => Ok(create(books, &fields, &request)),
        "alipay.data.dataservice.bill.downloadurl.query" if request["bill_date"] == STATEMENT_DAY => {
            let site = match request["secure"] == "true" && !books.has_plain_links {
                true => format!("https://127.0.0.1:{}", books.tls_port),
                false => format!("http://{}", headers["host"].to_str().unwrap()),
            };
            Ok(json!({ "bill_download_url": format!("{site}/bill.zip") }))
        }
        "alipay.data.dataservice.bill.downloadurl.query" => Err(("NO_BILL_DATA", "无账单")),
        _ => on_trade(books, method, &request),
    };
    let object = match outcome {
        Ok(answer) => with(answer, json!({ "code": "10000", "msg": "Success" })),
        Err((code, message)) => {
            json!({ "code": "40004", "msg": "Business Failed", "sub_code": code, "sub_msg": message })
        }
    };
    let object = object.to_string().replace('/', "\\/");
    format!(
        "{{\"{}_response\":{object},\"sign\":\"{}\"}}",
        method.replace('.', "_"),
        sign(&object, !books.forges_replies)
    )
}

fn fen(amount: &Value) -> i64 {
    let (whole, fraction) = amount.as_str().unwrap().split_once('.').unwrap();
    assert_eq!(fraction.len(), 2);
    format!("{whole}{fraction}").parse().unwrap()
}

fn create(books: &mut Books, fields: &BTreeMap<String, String>, request: &Value) -> Value {
    let id = text(request, "out_trade_no");
    books.same_as_before(id, &fields["biz_content"]);
    books.require("a plain id and subject", is_id(id, 1..=64) && !text(request, "subject").contains(['/', '=', '&']));
    books.require(
        "an expiry of 1 minute to 15 days",
        (60..15 * 86_400).contains(&until_beijing(text(request, "time_expire"))),
    );
    books.require("our callback", fields["notify_url"] == format!("{PUBLIC_URL}/v1/callbacks/alipay"));
    let product =
        if fields["method"].ends_with("precreate") { "FACE_TO_FACE_PAYMENT" } else { "FAST_INSTANT_TRADE_PAY" };
    books.require("the method's product", request["product_code"] == product);
    books.open(id, fen(&request["total_amount"]), "CNY");
    json!({ "out_trade_no": id, "qr_code": "https://qr.alipay.example/1" })
}

fn on_trade(books: &mut Books, method: &str, request: &Value) -> Result<Value, (&'static str, &'static str)> {
    let id = request["trade_no"].as_str().or(request["out_trade_no"].as_str()).unwrap();
    let trade = books.trade(id).ok_or(("ACQ.TRADE_NOT_EXIST", "交易不存在"))?;
    match method {
        "alipay.trade.query" => Ok(json!(describe(trade))),
        "alipay.trade.close" if trade.state == TradeState::Open => {
            trade.state = TradeState::Closed;
            Ok(json!({}))
        }
        "alipay.trade.close" => Err(("ACQ.TRADE_STATUS_ERROR", "交易状态不合法")),
        "alipay.trade.refund" => {
            let key = text(request, "out_request_no");
            books.refund_requests += 1;
            books.same_as_before(key, &request.to_string());
            if books.refund_under(key).is_some() {
                return Ok(json!({ "fund_change": "N" }));
            }
            books
                .refund(id, key, fen(&request["refund_amount"]))
                .ok_or(("ACQ.SELLER_BALANCE_NOT_ENOUGH", "no balance"))?;
            Ok(json!({ "fund_change": "Y" }))
        }
        "alipay.trade.fastpay.refund.query" => Ok(books
            .refund_under(text(request, "out_request_no"))
            .map_or(json!({}), |_| json!({ "refund_status": "REFUND_SUCCESS" }))),
        _ => panic!("{method}"),
    }
}

fn describe(trade: &Trade) -> BTreeMap<String, String> {
    let status = match trade.state {
        TradeState::Open => "WAIT_BUYER_PAY",
        TradeState::Paid => "TRADE_SUCCESS",
        TradeState::Closed => "TRADE_CLOSED",
    };
    let fields = [
        ("out_trade_no", trade.id.as_str()),
        ("trade_no", &trade.transaction_id),
        ("trade_status", status),
        ("total_amount", &yuan(trade.amount)),
    ];
    fields.map(|(name, value)| (name.into(), value.into())).into()
}

fn archive(books: &Books) -> Vec<u8> {
    let mut detail = "#支付宝业务明细查询\n支付宝交易号,商户订单号,业务类型,商品名称,完成时间,订单金额（元）,退款批次号/请求号,服务费（元）,备注\n".to_owned();
    for (trade, refund) in books.statement() {
        let (kind, amount, key) =
            refund.map_or(("交易", yuan(trade.amount), ""), |it| ("退款", format!("-{}", yuan(it.amount)), &it.key));
        detail += &format!(
            "{}\t,{}\t,{kind}\t,龙井茶,{STATEMENT_DAY} 12:00:00,{amount},{key}\t,0.00,\n",
            trade.transaction_id, trade.id
        );
    }
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, file) in
        [("summary.csv", "#支付宝业务汇总查询\n门店编号,合计\n,1\n"), ("detail.csv", &(detail + "#交易合计：1笔\n"))]
    {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&encoding_rs::GBK.encode(file).0).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn notice(trade: &Trade, more: &[(&str, &str)], style: Style) -> Notice {
    let mut fields = describe(&Trade { state: TradeState::Paid, ..trade.clone() });
    let app_id = if style == Style::OtherApplication { "2021999" } else { APP_ID };
    let seller_id = if style == Style::OtherMerchant { "2088999" } else { SELLER_ID };
    let common = [
        ("app_id", app_id),
        ("seller_id", seller_id),
        ("subject", "龙井茶 1+1"),
        ("notify_time", "2020-01-01 00:00:00"),
    ];
    fields.extend(common.iter().chain(more).map(|&(name, value)| (name.into(), value.into())));
    let signature = sign(&to_sign(&fields), style != Style::Forged);
    let mut body = url::form_urlencoded::Serializer::new(String::new());
    Notice {
        headers: Vec::new(),
        body: body.append_pair("sign_type", "RSA2").append_pair("sign", &signature).extend_pairs(fields).finish(),
    }
}

#[async_trait::async_trait]
impl Provider for Alipay {
    fn name(&self) -> &'static str {
        "alipay"
    }

    async fn visit(&self, payment: &Value) {
        Api::new(text(&payment["checkout"], "url").into()).get("").await.is(200);
    }

    fn paid_notice(&self, trade: &Trade, style: Style) -> Notice {
        notice(trade, &[("refund_fee", "0.00")], style)
    }

    fn refund_notice(&self, trade: &Trade, refund: &Refund) -> Notice {
        let more = [
            ("out_biz_no", refund.key.as_str()),
            ("gmt_refund", "2030-01-15 12:00:00.123"),
            ("refund_fee", &yuan(refund.amount)),
        ];
        notice(trade, &more, Style::Genuine)
    }
}

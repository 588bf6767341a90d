//! Alipay's daily statement: a zip of two CSV files in GBK, the detail and a summary.

use std::io::{Cursor, Read};

use serde::Deserialize;

use crate::channels::shared::{beijing_time, statement_amount, yuan};
use crate::channels::{Entry, ReceivedFunds, RefundEntry, RefundOutcome, Unknown};

#[derive(Deserialize)]
struct Row {
    #[serde(rename = "支付宝交易号")]
    transaction_id: String,
    #[serde(rename = "商户订单号")]
    payment_id: String,
    #[serde(rename = "业务类型")]
    kind: String,
    #[serde(rename = "完成时间")]
    finished_at: String,
    #[serde(rename = "订单金额（元）")]
    amount: String,
    #[serde(rename = "退款批次号/请求号")]
    refund_key: Option<String>,
}

pub fn read(archive: &[u8]) -> Result<Vec<Entry>, Unknown> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).map_err(Unknown::because)?;
    for index in 0..archive.len() {
        let mut bytes = Vec::new();
        archive.by_index(index).map_err(Unknown::because)?.read_to_end(&mut bytes).map_err(Unknown::because)?;
        let (text, ..) = encoding_rs::GB18030.decode(&bytes);
        let mut file = csv::ReaderBuilder::new().comment(Some(b'#')).trim(csv::Trim::All).from_reader(text.as_bytes());
        if file.headers().is_ok_and(|names| names.iter().any(|name| name == "支付宝交易号")) {
            return file
                .deserialize()
                .filter_map(|row| row.map_err(Unknown::because).and_then(entry).transpose())
                .collect();
        }
    }
    Err(Unknown("the archive holds no file with the column 支付宝交易号".into()))
}

fn entry(
    Row { transaction_id, payment_id, kind, finished_at, amount, refund_key: key }: Row,
) -> Result<Option<Entry>, Unknown> {
    let (amount, currency, outcome) = (statement_amount(&amount)?, yuan(), Some(RefundOutcome::Succeeded));
    let (payment_id, at) = (payment_id.parse().ok(), beijing_time(&finished_at));
    Ok(match kind.as_str() {
        "交易" => Some(Entry::Payment(ReceivedFunds { payment_id, transaction_id, amount, currency, at })),
        "退款" => {
            Some(Entry::Refund(RefundEntry { key, provider_id: None, transaction_id, amount, currency, outcome }))
        }
        _ => None,
    })
}

//! WeChat Pay's daily statement: a header, rows with a backtick before each value, and two lines of totals.

use crate::channels::shared::{beijing_time, statement_amount};
use crate::channels::{Entry, ReceivedFunds, RefundEntry, Unknown};

pub fn read(file: &[u8]) -> Result<Vec<Entry>, Unknown> {
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(file);
    let mut lines = text.lines();
    let names: Vec<_> = lines.next().unwrap_or_default().split(',').collect();
    let mut entries = Vec::new();
    // Values are not quoted, so the backtick is what tells a separator from a comma in a text.
    for row in lines.map_while(|line| line.strip_prefix('`')) {
        let values: Vec<_> = row.split(",`").collect();
        let get = |name: &str| {
            let value = names.iter().position(|column| *column == name).filter(|_| values.len() == names.len());
            value.map(|index| values[index]).ok_or_else(|| Unknown(format!("a row of the statement has no {name}")))
        };
        let (transaction_id, currency) = (get("微信订单号")?.to_owned(), get("货币种类")?.parse()?);
        match get("交易状态")? {
            "SUCCESS" => entries.push(Entry::Payment(ReceivedFunds {
                payment_id: get("商户订单号")?.parse().ok(),
                transaction_id,
                amount: statement_amount(get("订单金额")?)?,
                currency,
                at: beijing_time(get("交易时间")?),
            })),
            // A refund is listed when it is accepted, and its status in the file is never updated.
            "REFUND" => entries.push(Entry::Refund(RefundEntry {
                key: Some(get("商户退款单号")?.into()),
                provider_id: Some(get("微信退款单号")?.into()),
                transaction_id,
                amount: statement_amount(get("申请退款金额")?)?,
                currency,
                outcome: None,
            })),
            _ => {}
        }
    }
    Ok(entries)
}

//! The sandbox has no server: whoever holds its secret plays the provider.

use super::*;

pub struct Sandbox {
    pub secrets: Secrets,
    pub ledger: Arc<Ledger>,
}

impl Sandbox {
    fn notice(&self, trade: &Trade, outcome: &str, style: Style) -> Notice {
        let Trade { id, transaction_id, amount, currency, .. } = trade;
        let body = json!({ "payment_id": id, "transaction_id": transaction_id, "amount": amount, "currency": currency, "outcome": outcome });
        let secret = if style == Style::Forged { Secrets::generate().sandbox } else { self.secrets.sandbox.clone() };
        let (body, seconds) = (body.to_string(), seconds(style));
        let signature = standardwebhooks::Webhook::new(&secret).unwrap().sign("m", seconds, body.as_bytes()).unwrap();
        Notice {
            headers: vec![
                ("webhook-id", "m".into()),
                ("webhook-timestamp", seconds.to_string()),
                ("webhook-signature", signature),
            ],
            body,
        }
    }
}

#[async_trait::async_trait]
impl Provider for Sandbox {
    fn name(&self) -> &'static str {
        "sandbox"
    }

    async fn visit(&self, payment: &Value) {
        self.ledger.lock().open(text(payment, "id"), payment["amount"].as_i64().unwrap(), text(payment, "currency"));
    }

    fn paid_notice(&self, trade: &Trade, style: Style) -> Notice {
        self.notice(trade, "succeeded", style)
    }

    fn declined_notice(&self, trade: &Trade) -> Option<Notice> {
        Some(self.notice(trade, "failed", Style::Genuine))
    }

    fn refund_notice(&self, _: &Trade, _: &Refund) -> Notice {
        panic!("the sandbox sends no refund notices")
    }
}

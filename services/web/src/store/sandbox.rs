//! The sandbox's cashier, which plays the provider for a member's own payment.

use super::payment;
use crate::prelude::*;
use crate::visit::see;

pub fn cashier(v: &Visit) -> Markup {
    html! {
        p.notice.info { (v.t("This is a test cashier. No money moves.", "这是测试收银台，不会产生真实扣款。")) }
        form.stack method="post" {
            button.primary name="outcome" value="succeeded" { (v.t("Pay now", "立即支付")) }
            button name="outcome" value="failed" { (v.t("Decline the payment", "模拟支付失败")) }
        }
    }
}

pub async fn settle(v: Visit, Path((sn, id)): Path<(String, String)>) -> Page {
    let signer = v.app.sandbox.as_ref().ok_or(Code::NotFound)?;
    let payment = payment::find(&v, &sn, &id).await?;
    if payment.channel != "sandbox" {
        return Err(Code::NotFound.into());
    }
    let is_paid = v.form.text("outcome") == "succeeded";
    // One transaction for each payment, so that a double click is a repeated notice and not a second charge.
    let notice = json!({
        "payment_id": payment.id,
        "transaction_id": format!("sandbox_{}", payment.id),
        "amount": payment.amount,
        "currency": payment.currency,
        "outcome": if is_paid { "succeeded" } else { "failed" },
    });
    let (notice, now) = (notice.to_string(), Timestamp::now().utc().timestamp());
    let signature = signer.sign(&payment.id, now, notice.as_bytes()).map_err(|_| Code::Internal)?;
    let call = v
        .post(&["callbacks", "sandbox"])
        .header("webhook-id", Some(payment.id.as_str()))
        .header("webhook-timestamp", Some(now.to_string().as_str()))
        .header("webhook-signature", Some(signature.as_str()));
    call.body(notice).run().await?;
    Ok(if is_paid { see(&href("/orders", &sn)) } else { see(v.path()) })
}

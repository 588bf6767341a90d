//! Starting payments. One is stored, with its key, before its channel hears of it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use order_fsm::order::OrderStatus;
use order_fsm::payment::PaymentStatus;
use order_fsm::{IllegalTransition, Status};
use order_store::batch::Batcher;
use order_store::keys::{self, Keyed};
use order_store::orders::{self, Hold, Order};
use order_store::payments::{self, Payment, PaymentOptions};
use order_store::{Cause, Db, Error, Json, Result, Tx, sql};
use order_types::{Code, OrderSn, PaymentId, Refusal, Timestamp};
use orderly_proto::payment::{PaymentRequest, PaymentView, StartPayment};

use crate::channels::Channel;
use crate::{open, poller};

/// Providers want some time to pay in, even if the order has less.
const WINDOW_MIN: Duration = Duration::from_secs(120);

/// Each must be watched and closed at its provider, so one order cannot be allowed any number.
const PAYMENTS_MAX: i64 = 50;

type Request = (Arc<dyn Channel>, StartPayment);

pub struct Starter {
    db: Db,
    batcher: Batcher<Request, Payment>,
}

impl Starter {
    pub fn start(db: Db) -> Self {
        let writer = db.clone();
        let batcher = Batcher::start("payments", 2048, move |requests: Vec<Request>| {
            let db = writer.clone();
            async move { db.transact_each(&requests, |tx, requests| store(tx, requests).boxed()).await }
        });
        Self { db, batcher }
    }

    pub async fn start_payment(
        &self,
        channel: Arc<dyn Channel>,
        start: StartPayment,
        cause: &Cause,
    ) -> Result<PaymentView> {
        let keyed = start.keyed.clone();
        let payment = self.batcher.submit((channel.clone(), start)).await?;
        open::with_checkout(&self.db, channel.as_ref(), payment, &keyed, cause).await
    }
}

async fn store(tx: &mut Tx, requests: &[Request]) -> Result<Vec<Result<Payment>>> {
    // The shared lock makes a close wait, so that it sees these payments and has them closed too.
    let sns: Vec<_> = requests.iter().map(|(_, start)| &start.order_sn).collect();
    let orders = orders::load_all(tx, &sns, Hold::Shared).await?;
    let used = keys::find(tx, &requests.iter().map(|(_, start)| &start.keyed).collect::<Vec<_>>()).await?;
    let earlier: Vec<PaymentId> = used.values().filter_map(|used| used.resource.parse().ok()).collect();
    let earlier = payments::load_all(tx, &earlier.iter().collect::<Vec<_>>(), false).await?;

    let counts = sql("SELECT order_sn, COUNT(*) FROM payments FORCE INDEX (by_order) WHERE order_sn IN (?) GROUP BY 1");
    let mut counts: HashMap<_, _> = counts.list(&sns).all::<(OrderSn, i64)>(tx).await?.into_iter().collect();

    let mut new: HashMap<_, (&Keyed, Payment)> = HashMap::new();
    let mut answers = Vec::new();
    for (channel, StartPayment { keyed, order_sn, request }) in requests {
        let mut decide = || {
            if let Some(used) = used.get(&keyed.scope()) {
                keyed.must_match(&used.fingerprint)?;
                let payment = used.resource.parse().ok().and_then(|id| earlier.get(&id));
                return payment.cloned().ok_or_else(|| Error::internal("a key names no payment"));
            }
            if let Some((twin, payment)) = new.get(&keyed.scope()) {
                keyed.must_match(&twin.fingerprint)?;
                return Ok(payment.clone());
            }
            let order = orders.get(order_sn).filter(|order| order.member_id == keyed.caller);
            let order = order.ok_or_else(|| Refusal::not_found("order", order_sn))?;
            let payment = draft(channel.as_ref(), order, request, tx.now())?;
            let count = counts.entry(order_sn.clone()).or_default();
            if *count >= PAYMENTS_MAX {
                return Err(Code::IllegalTransition
                    .because(format!("an order is limited to {PAYMENTS_MAX} payments"))
                    .into());
            }
            *count += 1;
            new.insert(keyed.scope(), (keyed, payment.clone()));
            Ok(payment)
        };
        answers.push(decide());
    }
    keys::store(tx, &new.values().map(|(keyed, payment)| (*keyed, payment.id.as_str())).collect::<Vec<_>>()).await?;
    payments::create(tx, &new.into_values().map(|(_, payment)| payment).collect::<Vec<_>>()).await?;
    Ok(answers)
}

fn draft(channel: &dyn Channel, order: &Order, request: &PaymentRequest, now: Timestamp) -> Result<Payment> {
    if order.status != OrderStatus::PendingPayment {
        return Err(
            IllegalTransition { subject: "order", status: order.status.name(), event: "start a payment" }.into()
        );
    }
    let PaymentRequest { scene, return_url, openid, .. } = request.clone();
    let scenes = channel.scenes();
    if let Some(scene) = scene.as_ref().filter(|scene| !scenes.is_empty() && !scenes.contains(&scene.as_str())) {
        return Err(Refusal::invalid(format!("scene: `{scene}` is not one of {}", scenes.join(", "))).into());
    }
    let is_web = |text: &str| url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    if return_url.as_ref().is_some_and(|text| !is_web(text.as_str())) {
        return Err(Refusal::invalid("return_url: expected an absolute http or https URL").into());
    }
    let mut payment = Payment {
        id: PaymentId::generate(),
        order_sn: order.sn.clone(),
        member_id: order.member_id.clone(),
        status: PaymentStatus::Pending,
        version: 0,
        channel: channel.name().into(),
        amount: order.payable,
        currency: order.currency.clone(),
        options: PaymentOptions {
            scene: scene.map(String::from),
            return_url: return_url.map(String::from),
            openid: openid.map(String::from),
        },
        checkout: None,
        provider_id: None,
        transaction_id: None,
        expires_at: order.pay_by.max(now + WINDOW_MIN),
        poll_at: Some(now + poller::pause_after(0)),
        polls: 0,
        created_at: now,
    };
    payment.checkout = channel.prepare(&payment)?.map(Json);
    Ok(payment)
}

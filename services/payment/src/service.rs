//! Routes each gRPC call to the module that does the work.

use std::sync::Arc;

use axum::http::{HeaderMap, HeaderName, HeaderValue};
use futures::FutureExt;
use order_store::{Cause, Db, Result};
use order_types::Refusal;
use orderly_proto::common::Empty;
use orderly_proto::payment::*;
use orderly_runtime::Runtime;

use crate::channels::{Channels, Notice};
use crate::notices::Notices;
use crate::start::Starter;
use crate::{counters, poller, reconcile, refund_news, refund_worker, refunds};

pub struct Service {
    db: Db,
    channels: Channels,
    starter: Starter,
    notices: Arc<Notices>,
}

impl Service {
    pub fn start(runtime: &Runtime, db: Db, channels: Channels) -> Self {
        let notices = Arc::new(Notices::start(db.clone()));
        // Each channel has workers of its own, so a slow provider holds up no other.
        for channel in channels.all() {
            counters::refused_callbacks(channel.name()).absolute(0);
            counters::unanswered_calls(channel.name()).absolute(0);
            poller::start(runtime, db.clone(), channel.clone(), notices.clone());
            refund_worker::start(runtime, db.clone(), channel.clone());
        }
        Self { starter: Starter::start(db.clone()), db, channels, notices }
    }
}

impl Payments for Service {
    async fn list_channels(&self, _: Empty, _: Cause) -> Result<ChannelList> {
        let views = self.channels.all().map(|channel| ChannelView {
            name: channel.name().into(),
            scenes: channel.scenes().iter().map(|&scene| scene.into()).collect(),
        });
        Ok(ChannelList { items: views.collect() })
    }

    async fn start_payment(&self, start: StartPayment, cause: Cause) -> Result<PaymentView> {
        let channel = self.channels.named(start.request.channel.as_str())?;
        self.starter.start_payment(channel, start, &cause).await
    }

    async fn callback(&self, callback: Callback, cause: Cause) -> Result<CallbackReply> {
        let channel =
            self.channels.named(&callback.channel).map_err(|_| Refusal::not_found("channel", &callback.channel))?;
        let header =
            |Header { name, value }| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?));
        let headers: HeaderMap = callback.headers.into_iter().filter_map(header).collect();
        let notice = channel.read_notice(&headers, &callback.body).inspect_err(|refusal| {
            counters::refused_callbacks(channel.name()).increment(1);
            tracing::warn!(channel = channel.name(), %refusal, "refused a callback");
        })?;
        let cause = Cause::channel(channel.name(), cause.traceparent);
        match notice {
            Notice::Payment(news) => self.notices.record(channel.name(), news, cause).await?,
            Notice::Refund { key, standing } => {
                self.db.transact(|tx| refund_news::record(tx, channel.name(), &key, &standing, &cause).boxed()).await?;
            }
            Notice::Irrelevant => {}
        }
        Ok(channel.acknowledgement())
    }

    async fn reconcile(&self, request: Reconcile, cause: Cause) -> Result<Reconciliation> {
        let channel = self.channels.named(request.channel.as_str())?;
        let subject = format!("{} {}", channel.name(), request.date.0);
        self.db.transact(|tx| tx.note_action(&cause, "reconcile", &subject).boxed()).await?;
        reconcile::run(&self.db, &self.notices, channel.as_ref(), request.date).await
    }

    async fn refund_order(&self, request: RefundOrder, cause: Cause) -> Result<RefundRef> {
        self.db.transact(|tx| refunds::request(tx, &request, &cause).boxed()).await
    }

    async fn refund_close(&self, request: RefundClose, cause: Cause) -> Result<Changed> {
        self.db.transact(|tx| refunds::close_order(tx, &request, &cause).boxed()).await
    }

    async fn retry_refund(&self, refund: RefundRef, cause: Cause) -> Result<Changed> {
        self.db.transact(|tx| refunds::retry(tx, &self.channels, &refund.id, &cause).boxed()).await
    }

    async fn acknowledge_refund(&self, refund: RefundRef, cause: Cause) -> Result<Changed> {
        self.db.transact(|tx| refunds::acknowledge(tx, &refund.id, &cause).boxed()).await
    }

    async fn settle_refund(&self, settle: SettleRefund, cause: Cause) -> Result<Changed> {
        self.db.transact(|tx| refunds::settle_offline(tx, &settle, &cause).boxed()).await
    }
}

//! The payment service and its messages.

use order_fsm::payment::PaymentStatus;
use order_store::keys::Keyed;
use order_store::payments::{Checkout, Payment};
use order_types::{Count, Currency, Day, Label, Money, OrderSn, PaymentId, RefundId, Text, Timestamp, Units};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::common::Empty;

service! {
    trait Payments, client PaymentsClient, in payments_client payments_server::PaymentsServer;

    fn list_channels(Empty) -> ChannelList, 5;
    fn start_payment(StartPayment) -> PaymentView, 15;
    fn callback(Callback) -> CallbackReply, 10;
    fn refund_order(RefundOrder) -> RefundRef, 10;
    fn refund_close(RefundClose) -> Changed, 10;
    fn retry_refund(RefundRef) -> Changed, 10;
    fn settle_refund(SettleRefund) -> Changed, 10;
    fn acknowledge_refund(RefundRef) -> Changed, 10;
    fn reconcile(Reconcile) -> Reconciliation, 600;
}

pair!(Checkout { kind, fields });

messages! {
    #[derive(Serialize, ToSchema)]
    #[schema(as = Channel)]
    struct ChannelView {
        name: String,
        /// The values that `scene` may take, the default first.
        scenes: Vec<String>,
    }

    struct ChannelList { items: Vec<ChannelView> }

    #[derive(Serialize, Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct PaymentRequest {
        channel: Label,
        /// One of the channel's scenes, if it has any.
        scene: Option<Text>,
        /// Where the provider's page sends the payer afterwards.
        return_url: Option<Text>,
        /// The payer, for WeChat Pay's `jsapi` scene.
        openid: Option<Text>,
    }

    struct StartPayment { keyed: Keyed, order_sn: OrderSn, request: PaymentRequest }

    #[derive(Serialize, ToSchema)]
    #[schema(as = Payment)]
    struct PaymentView {
        id: PaymentId,
        order_sn: OrderSn,
        channel: String,
        amount: Money,
        currency: Currency,
        status: PaymentStatus,
        transaction_id: Option<String>,
        /// Null if the channel has not answered yet: repeat the request with its key.
        checkout: Option<Checkout>,
        created_at: Timestamp,
    }

    struct Header { name: String, value: Vec<u8> }
    struct Callback { channel: String, headers: Vec<Header>, body: Vec<u8> }
    struct CallbackReply { content_type: String, body: String }

    struct RefundOrder {
        keyed: Keyed,
        order_sn: OrderSn,
        amount: Option<Money>,
        lines: Vec<Units>,
        restock: bool,
        expected_version: Option<Count>,
    }

    struct RefundClose { order_sn: OrderSn, expected_version: Option<Count> }
    struct RefundRef { id: RefundId }
    struct SettleRefund { id: RefundId, reference: Label }
    struct Changed { changed: bool }

    #[derive(Deserialize, ToSchema)]
    #[serde(deny_unknown_fields)]
    struct Reconcile {
        channel: Label,
        /// The provider's day: in UTC+8 for Alipay and WeChat Pay, otherwise in UTC.
        date: Day,
    }

    #[derive(Serialize, ToSchema)]
    struct Difference {
        kind: DifferenceKind,
        is_refund: bool,
        order_sn: Option<OrderSn>,
        /// Our payment or refund.
        id: Option<String>,
        provider_id: Option<String>,
        /// What our records say, such as `19.90 CNY`.
        ours: Option<String>,
        theirs: Option<String>,
    }

    #[derive(Serialize, ToSchema)]
    struct Reconciliation {
        channel: String,
        from: Timestamp,
        until: Timestamp,
        /// False for the sandbox, which has none to compare.
        has_statement: bool,
        /// Entries of the statement that agree with our records.
        matched: i64,
        differences: Vec<Difference>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    /// A payment that we had missed. It has now been recorded, as its callback would have been.
    Recovered,
    /// A refund of our payment that we did not make, such as one from the provider's dashboard.
    MissingHere,
    MissingAtProvider,
    AmountDiffers,
    StatusDiffers,
    /// A refund whose money went out more than once.
    PaidTwice,
    /// The statement lists money that we lack, and the provider did not confirm it when asked. Nothing was recorded.
    Unconfirmed,
    /// Another sale on the same account. It is left alone.
    NotOurs,
}

impl From<Payment> for PaymentView {
    fn from(payment: Payment) -> Self {
        let Payment { id, order_sn, channel, amount, currency, status, transaction_id, created_at, .. } = payment;
        let checkout = payment.checkout.map(|json| json.0);
        Self { id, order_sn, channel, amount, currency, status, transaction_id, checkout, created_at }
    }
}

//! Payments, and their reconciliation with a provider's statement.

use order_fsm::payment::PaymentStatus;
use order_types::{Checkout, Currency, Day, Label, Money, OrderSn, PaymentId, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ChannelFilter {
    /// Lists only the channels that take it.
    pub currency: Option<Currency>,
    /// Lists only the channels that take this much, of `currency` or else of the shop's.
    pub amount: Option<Money>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Channel)]
pub struct ChannelView {
    pub name: String,
    /// The values that `scene` may take, the default first.
    pub scenes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PaymentRequest {
    pub channel: Label,
    /// One of the channel's scenes, if it has any.
    pub scene: Option<Text>,
    /// Where the provider's page sends the payer afterwards.
    pub return_url: Option<Text>,
    /// The payer, for WeChat Pay's `jsapi` scene.
    pub openid: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Payment)]
pub struct PaymentView {
    pub id: PaymentId,
    pub order_sn: OrderSn,
    pub channel: String,
    pub amount: Money,
    pub currency: Currency,
    pub status: PaymentStatus,
    pub transaction_id: Option<String>,
    /// Null if the channel has not answered yet: repeat the request with its key.
    pub checkout: Option<Checkout>,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reconcile {
    pub channel: Label,
    /// The provider's day: in UTC+8 for Alipay and WeChat Pay, otherwise in UTC.
    pub date: Day,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Reconciliation {
    pub channel: String,
    pub from: Timestamp,
    pub until: Timestamp,
    /// False for the sandbox, which has none to compare.
    pub has_statement: bool,
    /// Entries of the statement that agree with our records.
    pub matched: i64,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub is_refund: bool,
    pub order_sn: Option<OrderSn>,
    /// Our payment or refund.
    pub id: Option<String>,
    pub provider_id: Option<String>,
    /// What our records say, such as `19.90 CNY`.
    pub ours: Option<String>,
    pub theirs: Option<String>,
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

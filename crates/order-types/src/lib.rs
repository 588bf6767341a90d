//! The vocabulary that every service shares. A value of one of these types has been validated.

mod address;
mod checkout;
mod error;
mod facts;
mod ids;
mod keyed;
mod money;
pub mod normalize;
pub mod notation;
mod numbers;
mod page;
mod principal;
mod refund_reason;
mod refusal;
mod text;
mod time;

pub use address::{Address, Shipment};
pub use checkout::{Checkout, CheckoutKind};
pub use error::{Error, Fault, Result};
pub use facts::{CouponTerm, Facts, LineFacts};
pub use ids::{
    DeliveryId, MovementId, NoteId, OrderSn, PaymentId, ReceiptId, RefundId, ReturnId, ShipmentId, WebhookId,
};
pub use keyed::{Keyed, short_hash};
pub use money::{Currency, Money};
pub use numbers::{Bounded, Count, Delta, LINES_MAX, Percent, Quantity, Seconds, Units, merge_lines};
pub use page::{Cursor, Limit, Page, Paging};
pub use principal::{Actor, Principal};
pub use refund_reason::RefundReason;
pub use refusal::{Code, Refusal};
pub use text::{Country, CouponCode, IdempotencyKey, Label, MemberId, Sku, Text};
pub use time::{Day, Timestamp};

//! The vocabulary that every service shares. A value of one of these types has been validated.

mod address;
mod checkout;
mod facts;
mod ids;
mod money;
pub mod normalize;
pub mod notation;
mod numbers;
mod page;
mod refund_reason;
mod refusal;
mod text;
mod time;

pub use address::{Address, Shipment};
pub use checkout::{Checkout, CheckoutKind};
pub use facts::{CouponTerm, Facts, LineFacts};
pub use ids::{DeliveryId, MovementId, NoteId, OrderSn, PaymentId, ReceiptId, RefundId, ReturnId, WebhookId};
pub use money::{Currency, Money};
pub use numbers::{Bounded, Count, Delta, LINES_MAX, Percent, Quantity, Seconds, Units, merge_lines};
pub use page::{Cursor, Limit, Page, Paging};
pub use refund_reason::RefundReason;
pub use refusal::{Code, Refusal};
pub use text::{Country, CouponCode, IdempotencyKey, Label, MemberId, Sku, Text};
pub use time::{Day, Timestamp};

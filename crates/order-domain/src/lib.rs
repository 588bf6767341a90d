//! What an order is, and every rule about changing one. There is no I/O here, and no clock.
//!
//! [`decide`] takes an [`Order`] and a [`Command`], and gives a [`Decision`]: data that says what is to be stored and
//! published. Every door, from REST to a provider's callback, goes through it.

mod command;
mod decide;
mod decision;
pub mod events;
mod ledger;
mod line;
mod order;
mod parcel;
mod payment;
mod returns;
mod stock;

pub use command::{Action, Command, RefundOutcome, RefundReport, RefundScope, Ship, ShippingFees};
pub use decide::decide;
pub use decision::{Decision, NewVersion, StaffAction, VersionCause};
pub use ledger::{AttemptState, Ledger, Movement, Receipt, Refund};
pub use line::{Discount, DiscountKind, Line, LineCounts, LineId, LineTax, LineUnits};
pub use order::{NewOrder, Order};
pub use parcel::Parcel;
pub use payment::{Payment, PaymentOptions};
pub use returns::Return;
pub use stock::{LineTarget, StockTarget};

#[cfg(test)]
mod tests;

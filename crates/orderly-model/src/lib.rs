//! An exhaustive check of the protocols, driven by the real transition tables.
//!
//! An action is one transaction or one delivery. Any process may crash between two of them, and messages repeat,
//! overtake each other and are lost with the broker's disk. The models mirror the services' logic by hand, so they
//! show that the design is sound; the fault runs check the code.

mod fulfilment;
mod log;
mod messaging;
mod payment;
mod placement;
mod tombstone;

pub use fulfilment::FulfilmentModel;
pub use log::LogModel;
pub use payment::PaymentModel;
pub use placement::PlacementModel;
pub use tombstone::TombstoneModel;

/// The mechanisms under test. With any one switched off, the checker must find a counterexample.
#[derive(Clone, Copy)]
pub struct Safeguards {
    /// Off, a winner tells the broker after its commit.
    pub event_log: bool,
    /// Off, a reader's cursor follows the entries' ids.
    pub log_positions: bool,
    /// Off, nothing makes up for a wiped broker.
    pub safety_pass: bool,
    /// Off, inventory applies every target that arrives.
    pub target_version: bool,
    /// Off, money that does not pay its order is kept.
    pub surplus_refund: bool,
    /// Off, the CAS matches the status only.
    pub version_check: bool,
    /// Off, each copy of a request gets a reservation of its own.
    pub idempotent_reserve: bool,
    /// Off, two orders can have one key.
    pub unique_key: bool,
    /// Off, nothing lists the new numbers to be checked.
    pub batch_list: bool,
    /// Off, a number with no order is released at once.
    pub tombstone: bool,
    /// Off, an order and a tombstone each look for the other with a plain read.
    pub locking_read: bool,
    /// Off, an order is stored though its buyer has left.
    pub hang_up_check: bool,
    /// Off, a placement checks the sum of the locations, and reserves at the first.
    pub location_check: bool,
    /// Off, a grant's unit stays available until its order has taken it.
    pub grant_hold: bool,
    /// Off, a target does not say which grants were taken, and any newer one ends them all.
    pub grants_taken: bool,
    /// Off, an order takes a grant each time that it is offered.
    pub grant_numbers: bool,
    /// Off, an order takes a grant's unit though it no longer has one to move or to fill.
    pub grant_clamp: bool,
    /// Off, only the request that caused a grant offers it.
    pub grant_notices: bool,
    /// Off, the units that an order gives up do not go to those that wait.
    pub fill_on_release: bool,
}

impl Safeguards {
    pub const ALL: Self = Self {
        event_log: true,
        log_positions: true,
        safety_pass: true,
        target_version: true,
        surplus_refund: true,
        version_check: true,
        idempotent_reserve: true,
        unique_key: true,
        batch_list: true,
        tombstone: true,
        locking_read: true,
        hang_up_check: true,
        location_check: true,
        grant_hold: true,
        grants_taken: true,
        grant_numbers: true,
        grant_clamp: true,
        grant_notices: true,
        fill_on_release: true,
    };
}

#[cfg(test)]
mod tests;

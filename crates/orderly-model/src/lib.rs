//! An exhaustive check of the protocols, driven by the real transition tables.
//!
//! An action is one transaction or one delivery. Any process may crash between two of them, and messages repeat,
//! overtake each other and are lost with the broker's disk. The models mirror the services' logic by hand, so they
//! show that the design is sound; the fault runs check the code.

mod messaging;
mod payment;
mod placement;

pub use payment::PaymentModel;
pub use placement::PlacementModel;

/// The mechanisms under test. With any one switched off, the checker must find a counterexample.
#[derive(Clone, Copy)]
pub struct Safeguards {
    /// Off, a winner tells the broker after its commit.
    pub outbox: bool,
    /// Off, a release that finds no reservation is forgotten.
    pub release_marker: bool,
    /// Off, money that does not pay its order is kept.
    pub surplus_refund: bool,
    /// Off, nothing makes up for a wiped broker.
    pub resettle_pass: bool,
    /// Off, the CAS matches the status only.
    pub version_check: bool,
}

impl Safeguards {
    pub const ALL: Self =
        Self { outbox: true, release_marker: true, surplus_refund: true, resettle_pass: true, version_check: true };
}

#[cfg(test)]
mod tests;

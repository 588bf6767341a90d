//! Getting refunds paid by their providers.

pub mod recorder;
pub mod worker;

//! The gRPC contract between the services, in validated types.
//!
//! Each message of `proto/` has a twin here whose fields are ids, money and bounded numbers. Services see only the
//! twins, and those that the REST API shows or takes as they are carry its schema too.

#[macro_use]
mod wire;
#[macro_use]
mod service;

pub mod catalogue;
pub mod common;
pub mod inventory;
pub mod payment;
pub mod promotions;
pub mod transport;

/// The generated code.
pub mod pb {
    tonic::include_proto!("orderly.v1");
}

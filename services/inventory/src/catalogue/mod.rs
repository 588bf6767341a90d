//! What the shop sells, and what it charges for sending it.

pub mod import;
pub mod shipping;
pub mod skus;
pub mod terms;

//! The part of the workload that is about parcels and locations. It has SKUs of its own.

mod after_sales;
pub mod checks;
mod story;
mod warehouse;

pub use self::story::run_until_healed;
pub use self::warehouse::{ShelfChange, open_locations};

pub const OPERATIONS: [&str; 18] = [
    "deliver stock",
    "deliver stock by file",
    "transfer stock",
    "place with a backorder",
    "request cancellation",
    "approve cancellation",
    "reject cancellation",
    "report short pick",
    "approve short pick",
    "reject short pick",
    "parcel",
    "parcel from elsewhere",
    "parcel against a rival packer",
    "void parcel",
    "receive return before completion",
    "receive exchange",
    "parcel of a replacement",
    "refund a replacement",
];

//! Who a caller is, what their roles allow, and how often they may call.

mod jwks;
mod rate_limit;
pub mod roles;
mod tokens;

pub use rate_limit::{RateLimit, RateSettings};
pub use tokens::{Claims, TokenSettings, Tokens};

//! What the storefront and the console both draw with.

pub mod bill;
pub mod facts;
mod forms;
mod layout;
pub mod order;
pub mod parts;
pub mod tile;
pub mod words;

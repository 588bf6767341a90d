//! What the API shows of the orders database, and the queries behind it.

mod aftersales;
mod history;
mod order;
mod pick_list;
mod search;
mod summary;

pub use aftersales::{RefundView, ReturnChange, ReturnView, Scope, payments, refunds, returns};
pub use history::{History, history};
pub use order::{OrderChange, OrderView, QuoteView, order, with_details};
pub use pick_list::{Pick, pick_list};
pub use search::{OrderFilter, search};
pub use summary::{Days, Summary, summary};

//! Orders that are being put together from their tables.

use std::collections::HashMap;

use order_domain::Order;
use order_types::OrderSn;

pub type Orders = HashMap<OrderSn, Order>;

/// The order that a row of another table was read for.
pub(crate) fn owner_of<'a>(orders: &'a mut Orders, sn: &OrderSn) -> &'a mut Order {
    orders.get_mut(sn).expect("rows are read only for loaded orders")
}

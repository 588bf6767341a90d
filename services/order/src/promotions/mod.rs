//! Promotions, coupons and points. Inventory does the work.

pub mod automatic_routes;
pub mod routes;

use order_types::{Refusal, Sku};

/// This is checked here because an empty list would reach inventory as none, which covers every SKU.
fn check_covered_skus(skus: Option<&[Sku]>) -> Result<(), Refusal> {
    if skus.is_some_and(|skus| !(1..=1000).contains(&skus.len())) {
        return Err(Refusal::invalid("list 1 to 1000 SKUs, or leave the field out for all").in_field("skus"));
    }
    Ok(())
}

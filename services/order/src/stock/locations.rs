//! Checking the location that a request names.

use order_store::Result;
use order_types::{Actor, LocationCode};
use orderly_proto::common::Empty;
use orderly_proto::inventory::InventoryClient;

/// The code as the shop spells it. Inventory is asked only about one other than `main`.
pub async fn find(
    inventory: &InventoryClient,
    typed: Option<LocationCode>,
    actor: &Actor,
) -> Result<Option<LocationCode>> {
    if typed.as_ref().is_none_or(LocationCode::is_main) {
        return Ok(typed);
    }
    let locations = inventory.list_locations(&Empty {}, actor).await?;
    Ok(Some(locations.find_or_main(typed.as_ref())?))
}

//! Pricing the carts that arrive together in one call to inventory.

use order_pricing::Quote;
use order_store::Result;
use order_store::batch::{Batcher, QueueLimits, or_fail_all};
use order_types::{Actor, Currency};
use orderly_proto::inventory::{Cart, Carts, InventoryClient};

const QUEUE: QueueLimits = QueueLimits { requests: 2048, bytes: 16 << 20 };

pub struct Quotes(Batcher<(Cart, Actor), Quote>);

impl Quotes {
    pub fn start(inventory: InventoryClient, shop_currency: Currency) -> Self {
        let price = move |requests| price_together(inventory.clone(), shop_currency.clone(), requests);
        Self(Batcher::start("quotes", QUEUE, price))
    }

    pub async fn price(&self, cart: Cart, actor: Actor) -> Result<Quote> {
        let heap_bytes = cart.heap_bytes();
        self.0.submit_sized((cart, actor), heap_bytes).await
    }
}

async fn price_together(
    inventory: InventoryClient,
    shop_currency: Currency,
    requests: Vec<(Cart, Actor)>,
) -> Vec<Result<Quote>> {
    let (items, actors): (Vec<Cart>, Vec<Actor>) = requests.into_iter().unzip();
    let prices = inventory.price_carts(&Carts { items, shop_currency }, &actors[0]).await;
    or_fail_all(actors.len(), prices.map(|prices| prices.items.into_iter().map(Into::into).collect()))
}

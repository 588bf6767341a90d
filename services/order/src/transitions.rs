//! Changes that a person asks of one order.

use futures::FutureExt;
use order_fsm::order::OrderStatus;
use order_pricing::Destination;
use order_store::orders::{self, Order, Step};
use order_store::{Cause, Result, Tx};
use order_types::{Address, Code, MemberId, OrderSn, Refusal};
use orderly_proto::inventory::Parcel;

use crate::app::App;
use crate::views::{self, OrderChange, OrderView};

pub struct Command<'a> {
    pub sn: &'a OrderSn,
    /// Set when a member acts; staff reach every order.
    pub owner: Option<&'a MemberId>,
    pub step: Step,
    pub expected_version: Option<i64>,
    pub cause: Cause,
}

impl<'a> Command<'a> {
    pub fn new(sn: &'a OrderSn, owner: Option<&'a MemberId>, step: Step, cause: Cause) -> Self {
        Self { sn, owner, step, expected_version: None, cause }
    }

    /// Runs the command, and has inventory catch up if the status changed.
    pub async fn run(&self, app: &App) -> Result<OrderChange> {
        let change = app.db.transact(|tx| self.run_in(tx).boxed()).await?;
        if change.changed && !matches!(self.step, Step::ChangeAddress(_) | Step::ChangeShipment(_)) {
            app.settle_soon(self.sn, &self.cause).await;
        }
        Ok(change)
    }

    async fn run_in(&self, tx: &mut Tx) -> Result<OrderChange> {
        let order = orders::load(tx, self.sn, self.owner).await?;
        let is_repeat = matches!(self.step, Step::Ship { .. }) && order.status == OrderStatus::Shipped;
        check_version(&order, self.expected_version.filter(|_| !is_repeat))?;
        let changed = orders::advance(tx, order, self.step.clone(), &self.cause).await?.or_retry()?.is_some();
        Ok(OrderChange { changed, order: views::order(tx, self.sn, None).await? })
    }
}

pub fn check_version(order: &Order, expected: Option<i64>) -> Result<(), Refusal> {
    match expected.filter(|&expected| expected != order.version) {
        Some(expected) => Err(Code::VersionConflict
            .because(format!("the order is at version {}, not the expected {expected}", order.version))),
        None => Ok(()),
    }
}

pub fn destination(address: &Address) -> Destination {
    Destination { country: address.country.clone(), region: address.region.clone().map(String::from) }
}

/// The amount to pay is fixed, so a member cannot move an order to where shipping costs more. Staff can.
pub async fn change_address(
    app: &App,
    sn: &OrderSn,
    owner: Option<&MemberId>,
    new: Address,
    cause: Cause,
) -> Result<OrderView> {
    let order = orders::load(&mut app.db.conn().await?, sn, owner).await?;
    let is_open = matches!(order.status, OrderStatus::PendingPayment | OrderStatus::PendingShipment);
    if is_open && order.address.is_none_or(|old| (&old.country, &old.region) != (&new.country, &new.region)) {
        let parcel = Parcel { destination: destination(&new), goods: order.payable.minus(order.shipping)? };
        let fee = app.inventory.price_shipping(&parcel, &cause).await?.fee;
        if fee > order.shipping && owner.is_some() {
            let detail = format!("shipping to the new address costs {fee}, and the order includes {}", order.shipping);
            return Err(Code::PriceChanged.because(detail).into());
        }
    }
    Ok(Command::new(sn, owner, Step::ChangeAddress(new), cause).run(app).await?.order)
}

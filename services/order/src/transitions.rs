//! Changes that a person asks of one order.

use futures::FutureExt;
use order_fsm::order::OrderStatus;
use order_places::{CheckedAddress, Destination};
use order_store::orders::{self, Order, Step};
use order_store::{Cause, Error, Result, Tx};
use order_types::{Address, Code, Facts, MemberId, OrderSn, Refusal};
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

pub async fn change_address(
    app: &App,
    sn: &OrderSn,
    owner: Option<&MemberId>,
    new: Address,
    cause: Cause,
) -> Result<OrderView> {
    let new = CheckedAddress::new(&new)?;
    let order = orders::load(&mut app.db.conn().await?, sn, owner).await?;
    if matches!(order.status, OrderStatus::PendingPayment | OrderStatus::PendingShipment) {
        check_shipping(app, &order, new.destination(), owner.is_some(), &cause).await?;
    }
    Ok(Command::new(sn, owner, Step::ChangeAddress(new), cause).run(app).await?.order)
}

/// The amount to pay is fixed, so a member cannot move an order to where shipping costs more or less. Staff can.
async fn check_shipping(app: &App, order: &Order, new: Destination, is_member: bool, cause: &Cause) -> Result<()> {
    let old = order.address.as_deref().and_then(Destination::of);
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    let goods = order.payable.minus(order.shipping)?;
    let fee_to = async |destination| app.inventory.price_shipping(&Parcel { destination, goods }, cause).await;
    let fee = fee_to(new).await?.fee;
    if fee == order.shipping || !is_member {
        return Ok(());
    }
    // If the table has changed since the order was placed, the move itself may make no difference.
    if let Some(old) = old {
        match fee_to(old).await {
            Ok(today) if today.fee == fee => return Ok(()),
            Ok(_) | Err(Error::Refused(_)) => {}
            Err(error) => return Err(error),
        }
    }
    let detail = format!("shipping to the new address costs {fee}, and the order includes {}", order.shipping);
    let facts = Facts { shipping: Some(fee), currency: Some(order.currency.clone()), ..Facts::default() };
    Err(Code::PriceChanged.because(detail).with(facts).into())
}

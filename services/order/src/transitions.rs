//! Changes that a person asks of one order.

use futures::FutureExt;
use order_fsm::Status;
use order_fsm::order::{OrderEvent, OrderStatus};
use order_places::{CheckedAddress, Destination};
use order_store::orders::{self, Order, Step};
use order_store::{Cause, Error, Result, Tx};
use order_types::{Address, Code, Count, Facts, MemberId, OrderSn, Refusal, Shipment};
use orderly_proto::inventory::Parcel;

use crate::app::App;
use crate::http::{Member, Staff};
use crate::views::{self, OrderChange, OrderView};

/// Who asks for a change, of which order.
pub struct Command<'a> {
    pub sn: &'a OrderSn,
    /// Set when a member acts; staff reach every order.
    pub owner: Option<&'a MemberId>,
    pub expected_version: Option<Count>,
    pub cause: Cause,
}

impl<'a> Command<'a> {
    pub fn by_member(member: &'a Member, sn: &'a OrderSn, expected_version: Option<Count>) -> Self {
        Self { sn, owner: Some(&member.0), expected_version, cause: member.cause() }
    }

    pub fn by_staff(staff: &Staff, sn: &'a OrderSn, expected_version: Option<Count>) -> Self {
        Self { sn, owner: None, expected_version, cause: staff.cause() }
    }

    /// Takes the step, and has inventory catch up if the status changed.
    pub async fn run(&self, app: &App, step: Step) -> Result<OrderChange> {
        let change = app.db.transact(|tx| self.run_in(tx, &step).boxed()).await?;
        if change.changed && !matches!(step, Step::ChangeAddress(_) | Step::ChangeShipment(_)) {
            app.settle_soon(self.sn, &self.cause).await;
        }
        Ok(change)
    }

    async fn run_in(&self, tx: &mut Tx, step: &Step) -> Result<OrderChange> {
        let order = orders::load(tx, self.sn, self.owner).await?;
        // A repeat finds the version that its first copy made.
        if !is_repeat(&order, step) {
            order.check_version(self.expected_version)?;
        }
        let changed = orders::advance(tx, order, step.clone(), &self.cause).await?.or_retry()?.is_some();
        let order = views::order(tx, self.sn, None).await?;
        // This comes after the write, so that it also sees a parcel that won the race against this one.
        if let Step::Ship { shipment, .. } = step {
            check_same_parcel(order.shipment.as_ref(), shipment)?;
        }
        Ok(OrderChange { changed, order })
    }

    pub async fn change_address(&self, app: &App, new: &Address) -> Result<OrderView> {
        let new = CheckedAddress::new(new)?;
        let order = orders::load(&mut app.db.conn().await?, self.sn, self.owner).await?;
        order.check_version(self.expected_version)?;
        if matches!(order.status, OrderStatus::PendingPayment | OrderStatus::PendingShipment) {
            check_shipping(app, &order, new.destination(), self.owner.is_some(), &self.cause).await?;
        }
        Ok(self.run(app, Step::ChangeAddress(new)).await?.order)
    }
}

fn is_repeat(order: &Order, step: &Step) -> bool {
    let event = match step {
        Step::Cancel => OrderEvent::Cancel,
        Step::Ship { .. } => OrderEvent::Ship,
        Step::ConfirmReceipt => OrderEvent::ConfirmReceipt,
        _ => return false,
    };
    order.status.on(event).is_ok_and(|transition| !transition.changed)
}

/// Shipping again is a repeat only with the same parcel. Any other would be lost.
pub fn check_same_parcel(sent: Option<&Shipment>, asked: &Shipment) -> Result<(), Refusal> {
    match sent.filter(|sent| !sent.is_same_parcel(asked)) {
        Some(Shipment { carrier, tracking_number }) => {
            Err(Code::IllegalTransition
                .because(format!("the order was already shipped by {carrier} as {tracking_number}")))
        }
        None => Ok(()),
    }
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

//! A plain payment, for the stories that are about what follows it.

use order_fsm::order::OrderStatus;
use order_types::{Code, OrderSn};
use orderly_stack::requests::{self, SandboxNotice};

use super::client::RetryingClient;
use super::story::Story;

impl Story {
    /// Returns `None` if the order timed out first.
    pub async fn pay(&mut self, client: &mut RetryingClient<'_>, member_token: &str, sn: &OrderSn) -> Option<()> {
        let call = client.call("start payment", member_token, &[Code::IllegalTransition], |member, key| {
            member.start_payment(sn, key, &requests::sandbox_payment())
        });
        let payment = call.await?;
        let notice = SandboxNotice::paid(&payment);
        self.payments.push(payment.id);
        if client.callback(&notice).await {
            self.receipts.push((notice.transaction_id, notice.amount.minor_units()));
        }

        let order = client.call("read order", member_token, &[], |member, _| member.get_order(sn)).await?;
        self.sightings.push((order.version, order.status));
        (order.status == OrderStatus::PendingShipment).then_some(())
    }
}

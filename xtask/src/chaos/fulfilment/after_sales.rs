//! The steps of the story that take units out of an order: cancellations, short picks, returns and exchanges.

use order_types::{CancellationId, OrderSn, ReturnId};
use orderly_api::cancellations::{CancellationRequest, Reply, ShortPick};
use orderly_api::refunds::RefundRequest;
use orderly_api::returns::{Approval, Reception, ReturnLine, ReturnRequest, ReturnView};
use orderly_stack::requests;
use rand::RngExt;

use super::story::{StoryRunner, parcel_request};
use super::warehouse::{COAT, SHIRT, VASE, location, other_than};
use crate::chaos::story::Story;

impl StoryRunner<'_> {
    /// A vase is preferred, because a delivery may be filling it at the same time.
    pub async fn cancel_one_unit(&mut self, sn: &OrderSn) -> Option<()> {
        let sku = if self.unsent.contains_key(VASE) { VASE } else { SHIRT };
        let lines = vec![requests::units(sku, 1).into()];
        let request = CancellationRequest { lines: Some(lines), ..CancellationRequest::default() };
        let call = self.client.call("request cancellation", &self.member_token, &[], |member, key| {
            member.request_cancellation(sn, key, &request)
        });
        let id = call.await?.id;
        if self.rng.random_bool(0.5) {
            return self.reject("reject cancellation", &id).await;
        }
        self.approve("approve cancellation", &id).await?;
        self.change_unsent(sku, -1);
        Some(())
    }

    pub async fn miss_one_shirt(&mut self, sn: &OrderSn) -> Option<()> {
        let lines = vec![requests::units(SHIRT, 1).into()];
        let report = ShortPick { lines, location: None, reason: None, expected_version: None };
        let call = self
            .client
            .call("report short pick", &self.staff_token, &[], |staff, key| staff.report_short_pick(sn, key, &report));
        let reported = call.await?;
        let missing_at = reported.location?;
        if self.rng.random_bool(0.5) {
            self.reject("reject short pick", &reported.id).await?;
            self.send("parcel from elsewhere", sn, SHIRT, Some(other_than(missing_at.as_str()))).await?;
        } else {
            self.approve("approve short pick", &reported.id).await?;
            self.change_unsent(SHIRT, -1);
        }
        // Either way, the missing shirt is written off.
        self.warehouse.record(SHIRT, missing_at.as_str(), -1);
        Some(())
    }

    async fn approve(&mut self, kind: &'static str, id: &CancellationId) -> Option<()> {
        let reply = Reply::default();
        let call = self.client.call(kind, &self.staff_token, &[], |staff, _| staff.approve_cancellation(id, &reply));
        let approved = call.await?.cancellation;
        self.run.check(approved.refund_id.is_some(), || format!("{id} was approved without a refund"));
        self.story.refunds.extend(approved.refund_id);
        self.story.cancellations.push((approved.id, approved.status));
        Some(())
    }

    async fn reject(&mut self, kind: &'static str, id: &CancellationId) -> Option<()> {
        let reply = Reply::default();
        let call = self.client.call(kind, &self.staff_token, &[], |staff, _| staff.reject_cancellation(id, &reply));
        let rejected = call.await?.cancellation;
        self.story.cancellations.push((rejected.id, rejected.status));
        Some(())
    }

    pub async fn return_one_shirt(&mut self, sn: &OrderSn) -> Option<()> {
        let id = self.open_return(sn, requests::units(SHIRT, 1).into()).await?;
        let received = self.receive("receive return before completion", &id).await?;
        self.run.check(received.refund_id.is_some(), || format!("{id} was received without a refund"));
        self.story.refunds.extend(received.refund_id);
        Some(())
    }

    pub async fn exchange_one_shirt(&mut self, sn: &OrderSn) -> Option<()> {
        let shirt = ReturnLine::from(requests::units(SHIRT, 1));
        let id = self.open_return(sn, ReturnLine { exchange_for: Some(requests::sku(COAT)), ..shirt }).await?;
        let received = self.receive("receive exchange", &id).await?;
        self.run.check(received.replacement_sn.is_some(), || format!("{id} was received without a replacement"));
        let replacement_sn = received.replacement_sn?;
        self.replacement = Some(Story {
            tag: sn.to_string(),
            member: self.story.member.clone(),
            sn: Some(replacement_sn.clone()),
            ..Story::default()
        });
        if self.rng.random_bool(0.5) {
            return self.send_replacement(&replacement_sn).await;
        }
        self.refund_replacement(&replacement_sn, &id).await
    }

    async fn open_return(&mut self, sn: &OrderSn, line: ReturnLine) -> Option<ReturnId> {
        let reason = "chaos".parse().expect("valid text");
        let request = ReturnRequest { lines: vec![line], reason, expected_version: None };
        let call = self
            .client
            .call("request return", &self.member_token, &[], |member, key| member.request_return(sn, key, &request));
        let id = call.await?.id;
        let approval = Approval::default();
        let call =
            self.client.call("approve return", &self.staff_token, &[], |staff, _| staff.approve_return(&id, &approval));
        call.await?;
        Some(id)
    }

    /// The shirt comes back to either location, and is not always fit for sale.
    async fn receive(&mut self, kind: &'static str, id: &ReturnId) -> Option<ReturnView> {
        let at = self.random_location();
        let restock = self.rng.random_bool(0.7);
        let reception = Reception { restock: Some(restock), location: Some(location(at)), ..Reception::default() };
        let call = self.client.call(kind, &self.staff_token, &[], |staff, _| staff.receive_return(id, &reception));
        let received = call.await?.subject;
        if restock {
            self.warehouse.record(SHIRT, at, 1);
        }
        Some(received)
    }

    async fn send_replacement(&mut self, sn: &OrderSn) -> Option<()> {
        let request = parcel_request(COAT, 1, None);
        let call = self
            .client
            .call("parcel of a replacement", &self.staff_token, &[], |staff, key| staff.add_parcel(sn, key, &request));
        let parcel = call.await?;
        self.replacement.as_mut()?.parcels.push(parcel);
        Some(())
    }

    /// The replacement cost nothing, so the same transaction must refund the first order.
    async fn refund_replacement(&mut self, sn: &OrderSn, exchange: &ReturnId) -> Option<()> {
        let lines = vec![requests::units(COAT, 1).into()];
        let request = RefundRequest { lines: Some(lines), restock: Some(true), ..RefundRequest::default() };
        let call = self
            .client
            .call("refund a replacement", &self.staff_token, &[], |staff, key| staff.refund_order(sn, key, &request));
        let refund = call.await?;
        self.replacement.as_mut()?.refunds.push(refund.id);

        let call = self.client.call("read return", &self.staff_token, &[], |staff, _| staff.inspect_return(exchange));
        let undone = call.await?;
        self.run.check(undone.refund_id.is_some(), || format!("{sn} was refunded, and {exchange} was not"));
        self.story.refunds.extend(undone.refund_id);
        Some(())
    }
}

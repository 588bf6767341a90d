//! What an order charged, net and tax, and what refunds have left of that.

use order_pricing::Charge;
use order_types::{Money, Refusal};

use crate::{Line, Order};

impl Order {
    /// One for each line, and then the parts of the shipping fee. They add up to what is payable.
    pub fn charges(&self) -> Vec<Charge> {
        self.lines.iter().map(Line::charge).chain(self.shipping_charges()).collect()
    }

    fn shipping_charges(&self) -> Vec<Charge> {
        if self.taxation.shipping.is_empty() && !self.amounts.shipping.is_zero() {
            return vec![Charge::untaxed(self.amounts.shipping)];
        }
        self.taxation.shipping.clone()
    }

    pub(crate) fn shipping_with_tax(&self) -> Money {
        Money::capped_total(self.shipping_charges().iter().map(Charge::gross))
    }

    /// It is a refusal if the stored refunds overdraw a charge.
    pub fn remaining_charges(&self) -> Result<Vec<Charge>, Refusal> {
        let mut remaining = self.charges();
        for share in self.ledger.refunds.iter().flat_map(|refund| &refund.shares) {
            let charge = remaining.get_mut(share.charge_index);
            let charge = charge.ok_or_else(|| Refusal::invalid("a refund is for something that was not charged"))?;
            *charge = charge.minus(&share.given_back)?;
        }
        Ok(remaining)
    }
}

//! Finding orders. Each filter has an index, and the most selective one given is used.

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_store::orders::Order;
use order_store::{Conn, Direction, Result, Sql, sql};
use order_types::{Address, Cursor, Label, Limit, MemberId, Page, Paging, Refusal, Timestamp};

use super::{OrderView, with_details};

#[derive(Clone, Default, serde::Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct OrderFilter {
    pub status: Option<OrderStatus>,
    pub member_id: Option<MemberId>,
    pub created_from: Option<Timestamp>,
    /// Excluded.
    pub created_to: Option<Timestamp>,
    /// Matched by its digits.
    pub phone: Option<Label>,
    pub tracking_number: Option<Label>,
    /// A provider's id for money that arrived.
    pub transaction_id: Option<Label>,
    /// For catching up: lists by the time of the last change, oldest first.
    pub updated_since: Option<Timestamp>,
    #[param(inline)]
    pub limit: Option<Limit>,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

impl OrderFilter {
    fn query(&self) -> Result<Sql, Refusal> {
        let phone = self.phone.as_ref().map(|phone| Address::phone_key(phone.as_str()));
        if phone.as_ref().is_some_and(String::is_empty) {
            return Err(Refusal::invalid("phone: expected some digits"));
        }
        let indexes = [
            (self.transaction_id.is_some(), "PRIMARY"),
            (self.tracking_number.is_some(), "by_tracking"),
            (phone.is_some(), "by_phone"),
            (self.member_id.is_some(), "by_member"),
            (self.updated_since.is_some(), "by_update"),
            (self.status.is_some(), "by_status"),
        ];
        let index = indexes.into_iter().find(|(applies, _)| *applies).map_or("by_creation", |(_, index)| index);
        Ok(sql("SELECT * FROM orders FORCE INDEX (")
            .push(index)
            .push(") WHERE TRUE")
            .filter(" AND status = ?", self.status.map(Status::code))
            .filter(" AND member_id = ?", self.member_id.as_ref())
            .filter(" AND created_at >= ?", self.created_from)
            .filter(" AND created_at < ?", self.created_to)
            .filter(" AND phone_key = ?", phone)
            .filter(" AND tracking_number = ?", self.tracking_number.as_ref())
            .filter(" AND sn IN (SELECT order_sn FROM receipts WHERE transaction_id = ?)", self.transaction_id.as_ref())
            .filter(" AND updated_at >= ?", self.updated_since))
    }
}

pub async fn search(conn: &mut Conn, filter: &OrderFilter) -> Result<Page<OrderView>> {
    let paging = Paging { limit: filter.limit, cursor: filter.cursor.clone() };
    let (order, time): (_, fn(&Order) -> Timestamp) = match filter.updated_since {
        Some(_) => (("updated_at", "sn", Direction::OldestFirst), |order| order.updated_at),
        None => (("created_at", "sn", Direction::NewestFirst), |order| order.created_at),
    };
    let page = filter
        .query()?
        .page(conn, &paging, order, |order| Cursor { at: time(order), id: order.sn.to_string() })
        .await?;
    Ok(Page { items: with_details(conn, page.items).await?, next_cursor: page.next_cursor })
}

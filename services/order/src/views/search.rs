//! Finding orders. Each filter has an index, and the most selective one given is used.

use order_fsm::Status;
use order_fsm::order::OrderStatus;
use order_places::phones;
use order_store::orders::Order;
use order_store::{Conn, Direction, Result, Sql, sql};
use order_types::normalize::{code_key, plain};
use order_types::{Cursor, Label, Limit, MemberId, Page, Paging, Refusal, Timestamp};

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
    /// With or without its country code, in any spacing.
    pub phone: Option<Label>,
    /// Letter case and spaces do not count.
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
        let phone = self.phone.as_ref().map(|phone| phones::search_keys(phone.as_str()));
        if phone.as_ref().is_some_and(|keys| keys.is_empty()) {
            return Err(Refusal::invalid("expected some digits").in_field("phone"));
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
        let mut query = sql("SELECT * FROM orders FORCE INDEX (").push(index).push(") WHERE TRUE");
        if let Some(keys) = phone {
            query = query.push(" AND phone_key IN (?)").list(keys);
        }
        let tracking_key = self.tracking_number.as_ref().map(|number| code_key(number.as_str()));
        let transaction_id = self.transaction_id.as_ref().map(|id| plain(id.as_str()).into_owned());
        Ok(query
            .filter(" AND status = ?", self.status.map(Status::code))
            .filter(" AND member_id = ?", self.member_id.as_ref())
            .filter(" AND created_at >= ?", self.created_from)
            .filter(" AND created_at < ?", self.created_to)
            .filter(" AND tracking_key = ?", tracking_key)
            .filter(" AND sn IN (SELECT order_sn FROM receipts WHERE transaction_id = ?)", transaction_id)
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

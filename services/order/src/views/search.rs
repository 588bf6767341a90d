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
    fn query(&self, phone_keys: Option<Vec<String>>) -> Sql {
        let indexes = [
            (self.transaction_id.is_some(), "PRIMARY"),
            (self.tracking_number.is_some(), "by_tracking"),
            (phone_keys.is_some(), "by_phone"),
            (self.member_id.is_some(), "by_member"),
            (self.updated_since.is_some(), "by_update"),
            (self.status.is_some(), "by_status"),
        ];
        let index = indexes.into_iter().find(|(applies, _)| *applies).map_or("by_creation", |(_, index)| index);
        let mut query = sql("SELECT * FROM orders FORCE INDEX (").push(index).push(") WHERE TRUE");
        if let Some(keys) = phone_keys {
            query = query.push(" AND phone_key IN (?)").list(keys);
        }
        let tracking_key = self.tracking_number.as_ref().map(|number| code_key(number.as_str()));
        let transaction_id = self.transaction_id.as_ref().map(|id| plain(id.as_str()).into_owned());
        query
            .filter(" AND status = ?", self.status.map(Status::code))
            .filter(" AND member_id = ?", self.member_id.as_ref())
            .filter(" AND created_at >= ?", self.created_from)
            .filter(" AND created_at < ?", self.created_to)
            .filter(" AND tracking_key = ?", tracking_key)
            .filter(" AND sn IN (SELECT order_sn FROM receipts WHERE transaction_id = ?)", transaction_id)
            .filter(" AND updated_at >= ?", self.updated_since)
    }
}

/// A number could be many countries'. With only the keys that are in use, which is nearly always one, MySQL reads a
/// page in the index's order and sorts nothing.
async fn stored_phone_keys(conn: &mut Conn, phone: &Label) -> Result<Vec<String>> {
    let keys = phones::search_keys(phone.as_str());
    if keys.is_empty() {
        return Err(Refusal::invalid("expected some digits").in_field("phone").into());
    }
    let query = sql("SELECT DISTINCT phone_key FROM orders FORCE INDEX (by_phone) WHERE phone_key IN (?)");
    query.list(keys).scalars(conn).await
}

pub async fn search(conn: &mut Conn, filter: &OrderFilter) -> Result<Page<OrderView>> {
    let paging = Paging { limit: filter.limit, cursor: filter.cursor.clone() };
    let (order, time): (_, fn(&Order) -> Timestamp) = match filter.updated_since {
        Some(_) => (("updated_at", "sn", Direction::OldestFirst), |order| order.updated_at),
        None => (("created_at", "sn", Direction::NewestFirst), |order| order.created_at),
    };
    let phone_keys = match &filter.phone {
        Some(phone) => Some(stored_phone_keys(conn, phone).await?),
        None => None,
    };
    if phone_keys.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Page { items: Vec::new(), next_cursor: None });
    }
    let page = filter
        .query(phone_keys)
        .page(conn, &paging, order, |order| Cursor { at: time(order), id: order.sn.to_string() })
        .await?;
    Ok(Page { items: with_details(conn, page.items).await?, next_cursor: page.next_cursor })
}

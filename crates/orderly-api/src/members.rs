//! Members and their roles.

use order_types::MemberId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Me {
    pub member_id: MemberId,
    pub roles: Vec<Role>,
    /// The calls, such as `GET /v1/admin/orders`, that the roles open. `admin` also opens every other.
    pub calls: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Admin,
    Warehouse,
    Support,
    Finance,
    Catalogue,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Erased {
    pub orders: usize,
}

//! The REST API. A handler reads its request, calls one operation and answers.

/// A router of handlers that carry `#[utoipa::path]`.
macro_rules! router {
    ($($handler:ident),+ $(,)?) => {
        pub fn router() -> utoipa_axum::router::OpenApiRouter<App> {
            utoipa_axum::router::OpenApiRouter::new()$(.routes(utoipa_axum::routes!($handler)))+
        }
    };
}

/// Declares the query of a list that can be filtered by one kind of status.
macro_rules! status_filter {
    ($Name:ident, $Status:ident) => {
        #[derive(serde::Deserialize, utoipa::IntoParams)]
        #[serde(deny_unknown_fields)]
        #[into_params(parameter_in = Query)]
        struct $Name {
            status: Option<$Status>,
            #[param(inline)]
            limit: Option<Limit>,
            #[param(value_type = Option<String>)]
            cursor: Option<Cursor>,
        }
    };
}

mod admin_orders;
mod back_office;
mod bodies;
mod catalogue;
mod files;
mod operations;
mod orders;
mod payments;
mod promotions;
mod refunds;
mod returns;
mod shop;
mod webhooks;

/// What nearly every handler needs.
mod prelude {
    pub use axum::Json;
    pub use axum::extract::State;
    pub use futures::FutureExt;
    pub use order_types::*;
    pub use serde::{Deserialize, Serialize};
    pub use utoipa::ToSchema;

    pub use super::bodies::{AddressChange, Precondition};
    pub use crate::app::App;
    pub use crate::http::{
        Answer, Body, Created, Id, Key, Member, Name, NoBody, OptionalBody, OptionalKey, Problem, Query, Raw, Staff,
        anonymous, created,
    };
    pub(super) use crate::views;
}

pub fn all() -> utoipa_axum::router::OpenApiRouter<crate::app::App> {
    orders::router()
        .merge(payments::router())
        .merge(refunds::router())
        .merge(returns::router())
        .merge(catalogue::router())
        .merge(promotions::router())
        .merge(admin_orders::router())
        .merge(back_office::router())
        .merge(files::router())
        .merge(webhooks::router())
        .merge(shop::router())
        .merge(operations::router())
}

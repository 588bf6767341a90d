//! Who is calling, and whether they may.

use axum::extract::{FromRequestParts, MatchedPath};
use axum::http::header;
use axum::http::request::Parts;
use order_types::{Actor, Code, MemberId, Principal};
use orderly_api::members::Role;
use orderly_runtime::telemetry::traceparent;

use super::Problem;
use crate::access::{Claims, roles};
use crate::app::App;

/// Anyone with a token, acting for themselves.
pub struct Member(pub MemberId);
/// A member, with what their token says about prices.
pub struct Buyer {
    pub member: Member,
    pub is_tax_exempt: bool,
}
/// Someone whose roles open this route under `/v1/admin`.
pub struct Staff(pub MemberId);
/// Anyone with a token, and their roles.
pub struct Visitor(pub MemberId, pub Vec<Role>);

impl Member {
    pub fn principal(&self) -> Principal {
        Principal::Member(self.0.clone())
    }

    pub fn actor(&self) -> Actor {
        Actor { principal: self.principal(), traceparent: traceparent() }
    }
}

impl Staff {
    pub fn principal(&self) -> Principal {
        Principal::Staff(self.0.clone())
    }

    pub fn actor(&self) -> Actor {
        Actor { principal: self.principal(), traceparent: traceparent() }
    }
}

/// For calls to the other services that need no token and touch no order.
pub fn anonymous() -> Actor {
    Actor { traceparent: traceparent(), ..Actor::system() }
}

async fn authenticate(parts: &Parts, app: &App) -> Result<Claims, Problem> {
    let header = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    let token = token.ok_or_else(|| Code::Unauthenticated.because("send the header `Authorization: Bearer <JWT>`"))?;
    let claims = app.tokens.verify(token).await?;
    if claims.roles().is_empty() {
        app.rate_limit.admit(&claims.sub).await?;
    }
    Ok(claims)
}

impl FromRequestParts<App> for Member {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        Ok(Self(authenticate(parts, app).await?.sub))
    }
}

impl FromRequestParts<App> for Buyer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let claims = authenticate(parts, app).await?;
        Ok(Self { is_tax_exempt: claims.is_tax_exempt(), member: Member(claims.sub) })
    }
}

impl FromRequestParts<App> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let claims = authenticate(parts, app).await?;
        let path = parts.extensions.get::<MatchedPath>().map_or("", MatchedPath::as_str);
        let allowed = roles::allowed(&format!("{} {path}", parts.method));
        if !claims.roles().iter().any(|role| allowed.contains(role)) {
            return Err(Code::Forbidden
                .because(format!("this call needs one of the roles: {}", roles::names(&allowed)))
                .into());
        }
        Ok(Self(claims.sub))
    }
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        authenticate(parts, app).await.map(|claims| Self(claims.sub.clone(), claims.roles()))
    }
}

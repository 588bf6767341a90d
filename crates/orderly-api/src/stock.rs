//! Locations, and the stock that comes and goes at them by other ways than orders.

use order_types::{Bounded, Count, Cursor, Delta, Label, Limit, LocationCode, Paging, Refusal, Sku, Text, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::catalogue::SkuView;

pub type Priority = Bounded<{ -1_000_000 }, 1_000_000>;
pub type TransferQuantity = Bounded<1, { Count::MAX }>;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LocationTerms {
    pub name: Label,
    /// The lowest is drawn on first. `main` starts with 0.
    pub priority: Priority,
    /// Where buyers collect goods, or send returns.
    pub address: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
#[schema(as = Location)]
pub struct LocationView {
    pub code: LocationCode,
    pub name: String,
    pub priority: i64,
    pub address: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Locations {
    /// All of them, in the order in which they are drawn on.
    pub items: Vec<LocationView>,
}

impl Locations {
    /// The code as the shop spells it. Letter case does not count.
    pub fn find(&self, typed: &LocationCode) -> Result<&LocationCode, Refusal> {
        let wanted = typed.as_str().to_lowercase();
        let mut codes = self.items.iter().map(|location| &location.code);
        let found = codes.find(|code| code.as_str().to_lowercase() == wanted);
        found.ok_or_else(|| Refusal::invalid(format!("there is no location `{typed}`")))
    }

    /// The same for a request's `location` field, which means `main` if it is left out.
    pub fn find_or_main(&self, typed: Option<&LocationCode>) -> Result<LocationCode, Refusal> {
        let Some(typed) = typed else { return Ok(LocationCode::main()) };
        self.find(typed).cloned().map_err(|refusal| refusal.in_field("location"))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LocationFilter {
    /// Left out for all.
    pub location: Option<LocationCode>,
    #[param(inline)]
    pub limit: Option<Limit>,
    #[param(value_type = Option<String>)]
    pub cursor: Option<Cursor>,
}

impl LocationFilter {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.limit, cursor: self.cursor.clone() }
    }
}

impl From<Paging> for LocationFilter {
    fn from(Paging { limit, cursor }: Paging) -> Self {
        Self { location: None, limit, cursor }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub delta: Delta,
    pub reason: Option<Text>,
    /// `main` if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<LocationCode>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sql", derive(sqlx::FromRow))]
#[schema(as = StockEntry)]
pub struct AdjustmentView {
    pub id: String,
    pub location: LocationCode,
    pub delta: i64,
    pub reason: Option<String>,
    pub actor: String,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShelfCount {
    /// Every unit on the shelf, those that wait for payment or shipping included.
    pub counted: Count,
    /// `available + reserved + unshipped - shortfall` when the count began. With it, shipping may go on meanwhile.
    pub expected: Option<Count>,
    pub reason: Option<Text>,
    /// `main` if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<LocationCode>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Stocktake {
    pub sku: SkuView,
    /// The change to `available`.
    pub delta: i64,
    /// Units that orders are waiting for and the shelf does not have.
    pub shortfall: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    pub from: LocationCode,
    pub to: LocationCode,
    /// Of the units that are available at `from`.
    pub quantity: TransferQuantity,
    pub reason: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StockImported {
    /// False for a repeat of an earlier upload, whose totals are then given.
    pub changed: bool,
    pub rows: i64,
    /// Units that were added, over all rows.
    pub added: i64,
    pub removed: i64,
    /// Empty for a repeat.
    pub items: Vec<StockImportedRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StockImportedRow {
    /// As a spreadsheet counts it.
    pub row: i64,
    pub sku: Sku,
    pub location: LocationCode,
    /// The change to `available`.
    pub delta: i64,
    /// At the location after this row, before any units go to orders that wait.
    pub available: i64,
    pub shortfall: i64,
}

//! Who issues invoices, and how those are numbered.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Label, PostalAddress, TaxId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Seller {
    /// The legal name.
    pub name: Label,
    pub tax_id: TaxId,
    pub address: PostalAddress,
    /// What an exempt buyer's invoice gives as the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exemption_note: Option<Label>,
}

/// Each kind has a series of numbers of its own.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum InvoiceKind {
    Invoice,
    CreditNote,
}

impl InvoiceKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn number(self, serial: i64) -> String {
        match self {
            Self::Invoice => format!("INV-{serial:06}"),
            Self::CreditNote => format!("CN-{serial:06}"),
        }
    }
}

impl TryFrom<String> for InvoiceKind {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

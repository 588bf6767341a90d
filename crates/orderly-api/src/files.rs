//! Options for uploaded files.

use order_types::notation::Mark;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ImportOptions {
    /// Checks the file and shows the result, without changing anything.
    pub dry_run: Option<bool>,
    /// UTF-8 unless this or the Content-Type names another, such as `gb18030`.
    pub charset: Option<String>,
    /// The file's decimal mark, for when its numbers do not show it.
    #[param(inline)]
    pub decimal: Option<Mark>,
}

//! Known answers from the providers' Python libraries, made by `tests/vectors/generate.py`.

use std::sync::LazyLock;

use order_types::Timestamp;
use serde_json::Value;

static VECTORS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../../tests/vectors/vectors.json")).unwrap());

pub fn value(pointer: &str) -> &'static Value {
    VECTORS.pointer(pointer).unwrap()
}

pub fn text(pointer: &str) -> &'static str {
    value(pointer).as_str().unwrap()
}

/// This many seconds after the vectors were signed.
pub fn after(seconds: i64) -> Timestamp {
    Timestamp::from_millis((1_700_000_000 + seconds) * 1000).unwrap()
}

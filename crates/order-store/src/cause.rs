//! Who asked for a change.

use order_types::MemberId;

#[derive(Clone, Debug)]
pub struct Cause {
    /// `member:<id>`, `staff:<id>`, `channel:<name>` or `system`.
    pub actor: String,
    /// The W3C trace context that the change's events carry on.
    pub traceparent: Option<String>,
}

impl Cause {
    pub fn member(id: &MemberId, traceparent: Option<String>) -> Self {
        Self { actor: format!("member:{id}"), traceparent }
    }

    pub fn staff(id: &MemberId, traceparent: Option<String>) -> Self {
        Self { actor: format!("staff:{id}"), traceparent }
    }

    pub fn channel(name: &str, traceparent: Option<String>) -> Self {
        Self { actor: format!("channel:{name}"), traceparent }
    }

    pub fn system() -> Self {
        Self { actor: "system".into(), traceparent: None }
    }

    pub(crate) fn trace_id(&self) -> Option<&str> {
        self.traceparent.as_deref()?.split('-').nth(1)
    }
}

//! Requests that are safe to repeat.

use aws_lc_rs::digest::{SHA256, digest};

use crate::{Code, IdempotencyKey, MemberId, Refusal};

/// A request that may be a repeat.
#[derive(Clone, Debug)]
pub struct Keyed {
    pub caller: MemberId,
    pub key: IdempotencyKey,
    pub fingerprint: Vec<u8>,
}

impl Keyed {
    /// The fingerprint is of the parsed request, so spacing and the order of fields do not matter.
    pub fn new(caller: MemberId, key: IdempotencyKey, request: &impl serde::Serialize) -> Self {
        let request = serde_json::to_vec(request).expect("a request is plain data");
        Self { caller, key, fingerprint: digest(&SHA256, &request).as_ref().to_vec() }
    }

    pub fn scope(&self) -> (MemberId, IdempotencyKey) {
        (self.caller.clone(), self.key.clone())
    }

    pub fn must_match(&self, fingerprint: &[u8]) -> Result<(), Refusal> {
        if self.fingerprint == fingerprint { Ok(()) } else { Err(Refusal::key_reused()) }
    }
}

impl Refusal {
    pub fn key_reused() -> Self {
        Code::IdempotencyKeyReused.because("this Idempotency-Key was used for a different request")
    }
}

/// Sixteen bytes that stand for some texts in an index. No text may hold a line break.
pub fn short_hash(texts: &[&str]) -> Vec<u8> {
    digest(&SHA256, texts.join("\n").as_bytes()).as_ref()[..16].to_vec()
}

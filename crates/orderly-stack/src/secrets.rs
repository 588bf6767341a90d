//! Generated secrets, and the tokens and signatures that a shop's login and a provider would make with them.

use data_encoding::{BASE64, HEXLOWER};
use jsonwebtoken::{EncodingKey, Header};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Serialize, Deserialize)]
pub struct Secrets {
    /// The password of all three servers.
    pub servers: String,
    pub internal: String,
    pub jwt: String,
    pub sandbox: String,
}

pub fn random_hex(bytes: usize) -> String {
    HEXLOWER.encode(&rand::random::<[u8; 32]>()[..bytes])
}

impl Secrets {
    pub fn generate() -> Self {
        let sandbox = format!("whsec_{}", BASE64.encode(&rand::random::<[u8; 32]>()));
        Self { servers: random_hex(16), internal: random_hex(32), jwt: random_hex(32), sandbox }
    }

    /// A token that lasts 30 days.
    pub fn token(&self, member: &str, roles: &[&str]) -> String {
        self.sign(&json!({ "sub": member, "roles": roles, "exp": chrono::Utc::now().timestamp() + 30 * 24 * 3600 }))
    }

    pub fn sign(&self, claims: &serde_json::Value) -> String {
        let key = EncodingKey::from_secret(self.jwt.as_bytes()).expect("any bytes are an HMAC key");
        jsonwebtoken::encode(&Header::default(), claims, &key).expect("claims are plain data")
    }

    /// The Standard Webhooks headers of a sandbox callback.
    pub fn sandbox_headers(&self, body: &str) -> [(&'static str, String); 3] {
        let (id, now) = (format!("msg_{}", random_hex(8)), chrono::Utc::now().timestamp());
        let signer = standardwebhooks::Webhook::new(&self.sandbox).expect("a generated secret");
        let signature = signer.sign(&id, now, body.as_bytes()).expect("the body is text");
        [("webhook-id", id), ("webhook-timestamp", now.to_string()), ("webhook-signature", signature)]
    }
}

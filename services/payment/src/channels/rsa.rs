//! RSA-SHA256 with PKCS#1 v1.5 padding, in base64, as Alipay and WeChat Pay use it.

use anyhow::{Context, anyhow};
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair};
use data_encoding::BASE64;

pub struct PrivateKey(RsaKeyPair);
pub struct PublicKey(ParsedPublicKey);

/// The bytes of a key or certificate given as PEM, or as the bare base64 of Alipay's console.
pub fn der(text: &str) -> anyhow::Result<Vec<u8>> {
    let body = text.split("-----").nth(2).unwrap_or(text);
    BASE64.decode(body.split_whitespace().collect::<String>().as_bytes()).ok().context("it is neither PEM nor base64")
}

impl PrivateKey {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let der = der(text)?;
        let pair = RsaKeyPair::from_pkcs8(&der).or_else(|_| RsaKeyPair::from_der(&der));
        pair.map(Self)
            .map_err(|why| anyhow!("it is not an RSA private key of 2048 bits or more, in PKCS#8 or PKCS#1 ({why})"))
    }

    pub fn sign(&self, message: &[u8]) -> String {
        let mut signature = vec![0; self.0.public_modulus_len()];
        self.0
            .sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature)
            .expect("a buffer of the key's size");
        BASE64.encode(&signature)
    }
}

impl PublicKey {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Self::from_der(&der(text)?)
    }

    pub fn from_der(der: &[u8]) -> anyhow::Result<Self> {
        let key = ParsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, der);
        key.map(Self).map_err(|why| anyhow!("it is not an RSA public key of 2048 bits or more ({why})"))
    }

    pub fn signed(&self, message: &[u8], signature: &[u8]) -> bool {
        BASE64.decode(signature).is_ok_and(|signature| self.0.verify_sig(message, &signature).is_ok())
    }
}

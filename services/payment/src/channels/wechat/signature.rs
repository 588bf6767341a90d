//! Signing requests, verifying replies and notices, and opening a notice's sealed part.

use anyhow::Context;
use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use axum::http::HeaderMap;
use data_encoding::{BASE64, HEXUPPER};
use order_types::{Refusal, Timestamp};
use orderly_runtime::Secret;
use secrecy::ExposeSecret;

use super::objects::Sealed;
use crate::channels::rsa::{self, PrivateKey, PublicKey};
use crate::channels::shared::{check_fresh, forged};

pub struct Keys {
    pub merchant_id: String,
    /// Of the merchant's own certificate.
    pub serial: String,
    pub key: PrivateKey,
    /// WeChat Pay's keys by id or serial. While a merchant changes mode, notices come signed either way.
    pub trusted: Vec<(String, PublicKey)>,
    pub api_keys: Vec<Secret>,
}

pub fn seconds() -> String {
    (Timestamp::now().millis() / 1000).to_string()
}

pub fn nonce() -> String {
    HEXUPPER.encode(&rand::random::<[u8; 16]>())
}

pub fn read_certificate(pem: &str) -> anyhow::Result<(String, PublicKey)> {
    let der = rsa::der(pem)?;
    let (_, certificate) = x509_parser::parse_x509_certificate(&der).ok().context("it is not an X.509 certificate")?;
    Ok((format!("{:X}", certificate.serial), PublicKey::from_der(certificate.public_key().raw)?))
}

impl Keys {
    /// Every line ends in a line feed, the last too.
    pub fn sign_lines(&self, lines: &[&str]) -> String {
        self.key.sign((lines.join("\n") + "\n").as_bytes())
    }

    pub fn authorization(&self, method: &str, path: &str, seconds: &str, nonce: &str, body: &str) -> String {
        let (Self { merchant_id, serial, .. }, signature) =
            (self, self.sign_lines(&[method, path, seconds, nonce, body]));
        format!(
            "WECHATPAY2-SHA256-RSA2048 mchid=\"{merchant_id}\",nonce_str=\"{nonce}\",signature=\"{signature}\",\
             timestamp=\"{seconds}\",serial_no=\"{serial}\""
        )
    }

    pub fn verify(&self, headers: &HeaderMap, body: &[u8], now: Timestamp) -> Result<(), Refusal> {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let (serial, seconds) = (header("wechatpay-serial").trim_start_matches('0'), header("wechatpay-timestamp"));
        let key = self.trusted.iter().find(|(known, _)| known.eq_ignore_ascii_case(serial));
        let (_, key) =
            key.ok_or_else(|| forged("Wechatpay-Serial names no configured public key or platform certificate"))?;
        let message = [seconds.as_bytes(), header("wechatpay-nonce").as_bytes(), body, b""].join(&b'\n');
        if !key.signed(&message, header("wechatpay-signature").as_bytes()) {
            return Err(forged("Wechatpay-Signature does not match"));
        }
        check_fresh(seconds, now)
    }

    pub fn decrypt(&self, sealed: &Sealed) -> Result<Vec<u8>, Refusal> {
        let open = |secret: &Secret| {
            let key = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, secret.expose_secret().as_bytes()).ok()?);
            let nonce = Nonce::try_assume_unique_for_key(sealed.nonce.as_bytes()).ok()?;
            let context = Aad::from(sealed.associated_data.as_deref().unwrap_or_default());
            Some(
                key.open_in_place(nonce, context, &mut BASE64.decode(sealed.ciphertext.as_bytes()).ok()?)
                    .ok()?
                    .to_vec(),
            )
        };
        self.api_keys.iter().find_map(open).ok_or_else(|| forged("ORDERLY_WECHAT_API_V3_KEY does not open the notice"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::channels::vectors::{after, text};
    use crate::channels::wechat::objects::Envelope;

    fn keys() -> Keys {
        Keys {
            merchant_id: text("/wechat/request/mchid").into(),
            serial: text("/wechat/request/serial_no").into(),
            key: PrivateKey::parse(text("/keys/merchant/private_pkcs8_pem")).unwrap(),
            trusted: vec![
                ("PUB_KEY_ID_1".into(), PublicKey::parse(text("/keys/provider/public_pem")).unwrap()),
                read_certificate(text("/keys/provider/certificate_pem")).unwrap(),
            ],
            api_keys: vec!["r".repeat(32).into(), text("/wechat/notice/api_v3_key").into()],
        }
    }

    #[test]
    fn requests_and_hand_offs_are_signed_as_the_python_library_signs_them() {
        let [method, path, nonce, body] =
            ["method", "path", "nonce", "body"].map(|name| text(&format!("/wechat/request/{name}")));
        assert_eq!(
            keys().authorization(method, path, "1700000000", nonce, body),
            text("/wechat/request/authorization")
        );
        let [app_id, nonce, package] =
            ["app_id", "nonce", "package"].map(|name| text(&format!("/wechat/jsapi/{name}")));
        assert_eq!(keys().sign_lines(&[app_id, "1700000000", nonce, package]), text("/wechat/jsapi/pay_sign"));
    }

    #[test]
    fn a_notice_is_verified_by_either_kind_of_key_and_opened() {
        let (body, serial, signature) =
            (text("/wechat/notice/body"), text("/wechat/notice/serial"), text("/wechat/notice/signature"));
        let verify = |serial: &str, signature: &str, body: &str, age| {
            let values = [
                ("serial", serial),
                ("signature", signature),
                ("timestamp", "1700000000"),
                ("nonce", text("/wechat/notice/nonce")),
            ];
            let headers =
                values.map(|(name, value)| (format!("wechatpay-{name}").parse().unwrap(), value.parse().unwrap()));
            keys().verify(&HeaderMap::from_iter(headers), body.as_bytes(), after(age)).is_ok()
        };
        assert!(verify(serial, signature, body, 299) && verify("PUB_KEY_ID_1", signature, body, -299));
        assert!(!verify(serial, signature, body, 300) && !verify(serial, signature, body, -300));
        assert!(!verify("PUB_KEY_ID_2", signature, body, 0) && !verify(serial, "WECHATPAY/SIGNTEST/?", body, 0));
        assert!(!verify(serial, signature, &body.replace("成功", "失败"), 0));

        let Envelope { resource, .. } = serde_json::from_str(body).unwrap();
        assert_eq!(keys().decrypt(&resource).unwrap(), text("/wechat/notice/plaintext").as_bytes());
        assert!(keys().decrypt(&Sealed { associated_data: None, ..resource }).is_err());
    }
}

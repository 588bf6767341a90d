//! Signed calls to Alipay's gateway, and which of its errors are a definite no.

use std::collections::BTreeMap;

use order_types::Timestamp;
use serde_json::Value;
use url::Url;

use super::{Fields, signature};
use crate::channels::Unknown;
use crate::channels::rsa::{PrivateKey, PublicKey};
use crate::channels::shared::{BEIJING, BEIJING_FORMAT};

pub struct Gateway {
    pub client: reqwest::Client,
    pub url: Url,
    pub app_id: String,
    pub key: PrivateKey,
    pub trusted: Vec<PublicKey>,
}

pub struct Refused(Fields);

impl Refused {
    /// Codes come with and without a prefix such as `ACQ.`, and in either case.
    pub fn is(&self, codes: &[&str]) -> bool {
        let code = self.0.get("sub_code").rsplit('.').next().unwrap_or_default();
        codes.iter().any(|wanted| wanted.eq_ignore_ascii_case(code))
    }
}

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}: {}", self.0.get("code"), self.0.get("sub_code"), self.0.get("sub_msg"))
    }
}

impl Gateway {
    fn parameters(
        &self,
        method: &str,
        business: &Value,
        extra: &[(&'static str, &str)],
    ) -> BTreeMap<&'static str, String> {
        let common = [("app_id", self.app_id.as_str()), ("method", method), ("format", "json"), ("charset", "utf-8")];
        let fixed = common.into_iter().chain([("sign_type", "RSA2"), ("version", "1.0")]).chain(extra.iter().copied());
        let mut parameters: BTreeMap<_, _> = fixed.map(|(name, value)| (name, value.to_owned())).collect();
        parameters
            .insert("timestamp", Timestamp::now().utc().with_timezone(&BEIJING).format(BEIJING_FORMAT).to_string());
        parameters.insert("biz_content", business.to_string());
        parameters.insert("sign", self.key.sign(&signature::content(&parameters)));
        parameters
    }

    /// A link that sends the payer's browser to Alipay.
    pub fn page_url(&self, method: &str, business: &Value, extra: &[(&'static str, &str)]) -> Url {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(self.parameters(method, business, extra));
        url
    }

    pub async fn call(
        &self,
        method: &str,
        business: &Value,
        extra: &[(&'static str, &str)],
    ) -> Result<Result<Fields, Refused>, Unknown> {
        // As in Alipay's SDKs, only the business fields go in the body: `charset` must be known before it is read.
        let mut parameters = self.parameters(method, business, extra);
        let form = [("biz_content", parameters.remove("biz_content"))];
        let request = self.client.post(self.url.clone()).query(&parameters);
        let request = request.header("content-type", "application/x-www-form-urlencoded;charset=utf-8").form(&form);
        let body = request.send().await?.error_for_status()?.bytes().await?;

        let fields = signature::verify_reply(&self.trusted, method, &body)?;
        match fields.get("code") {
            "10000" => Ok(Ok(fields)),
            "40004" if !fields.get("sub_code").contains("SYSTEM_ERROR") => Ok(Err(Refused(fields))),
            _ => Err(Unknown::because(Refused(fields))),
        }
    }
}

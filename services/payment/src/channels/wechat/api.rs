//! Signed calls to WeChat Pay, and which of its errors are a definite no.

use aws_lc_rs::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use data_encoding::HEXLOWER;
use order_types::Timestamp;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use url::{Position, Url};

use super::objects::Bill;
use super::signature::{self, Keys};
use crate::channels::Unknown;
use crate::channels::shared::DOWNLOAD_PATIENCE;

pub struct Api {
    pub client: reqwest::Client,
    pub base: Url,
    pub keys: Keys,
}

#[derive(Debug, serde::Deserialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Refused {
    pub code: String,
    #[serde(default)]
    message: String,
}

impl Api {
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<Result<T, Refused>, Unknown> {
        self.call(self.request(Method::GET, path, String::new())?).await
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &serde_json::Value,
    ) -> Result<Result<T, Refused>, Unknown> {
        self.call(self.request(Method::POST, path, body.to_string())?).await
    }

    /// The file is not signed, but the signed reply that names it gives its hash.
    pub async fn download(&self, bill: &Bill) -> Result<Vec<u8>, Unknown> {
        let request = self.request(Method::GET, &bill.download_url, String::new())?.timeout(DOWNLOAD_PATIENCE);
        let file = request.send().await?.error_for_status()?.bytes().await?;
        match HEXLOWER.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, &file).as_ref()).eq_ignore_ascii_case(&bill.hash_value)
        {
            true => Ok(file.into()),
            false => Err(Unknown("the statement does not match its hash".into())),
        }
    }

    fn request(&self, method: Method, target: &str, body: String) -> Result<RequestBuilder, Unknown> {
        let url = self.base.join(target).map_err(Unknown::because)?;
        let (path, seconds, nonce) = (&url[Position::BeforePath..], signature::seconds(), signature::nonce());
        let authorization = self.keys.authorization(method.as_str(), path, &seconds, &nonce, &body);
        let request = self.client.request(method, url).header("authorization", authorization);
        // Tells WeChat Pay which of its keys we can verify.
        let request = request.header("wechatpay-serial", &self.keys.trusted[0].0);
        Ok(request.header("accept", "application/json").header("content-type", "application/json").body(body))
    }

    async fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Result<T, Refused>, Unknown> {
        let response = request.send().await?;
        let (status, headers, body) = (response.status(), response.headers().clone(), response.bytes().await?);
        let signed = self.keys.verify(&headers, &body, Timestamp::now());
        if status.is_success() {
            signed?;
            return Ok(Ok(serde_json::from_slice(if body.is_empty() { b"null" } else { &body })?));
        }
        match serde_json::from_slice::<Refused>(&body) {
            Ok(refused) if signed.is_ok() && matches!(status.as_u16(), 400 | 403 | 404) => Ok(Err(refused)),
            Ok(refused) => Err(Unknown(format!("WeChat Pay answered {status}, {refused}"))),
            Err(_) => Err(Unknown(format!("WeChat Pay answered {status}"))),
        }
    }
}

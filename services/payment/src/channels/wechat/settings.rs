//! WeChat Pay's settings.

use std::sync::Arc;

use anyhow::{Context, ensure};
use orderly_runtime::Secret;
use secrecy::ExposeSecret;

use super::Wechat;
use super::api::Api;
use super::signature::{self, Keys};
use crate::channels::Channel;
use crate::channels::rsa::{PrivateKey, PublicKey};
use crate::channels::shared::{self, Merchant, required};

#[derive(clap::Args)]
pub struct WechatSettings {
    /// Switches WeChat Pay on: the merchant's id (mchid)
    #[arg(long, env = "ORDERLY_WECHAT_MERCHANT_ID")]
    wechat_merchant_id: Option<String>,
    /// The application's id (appid)
    #[arg(long, env = "ORDERLY_WECHAT_APP_ID")]
    wechat_app_id: Option<String>,
    /// The private key of the merchant's API certificate, as PEM
    #[arg(long, env = "ORDERLY_WECHAT_PRIVATE_KEY", hide_env_values = true, allow_hyphen_values = true)]
    wechat_private_key: Option<Secret>,
    /// That certificate's serial number
    #[arg(long, env = "ORDERLY_WECHAT_CERTIFICATE_SERIAL")]
    wechat_certificate_serial: Option<String>,
    /// The 32-character APIv3 key; list two with a comma while rotating
    #[arg(long, env = "ORDERLY_WECHAT_API_V3_KEY", hide_env_values = true, value_delimiter = ',')]
    wechat_api_v3_key: Vec<Secret>,
    /// WeChat Pay's public key, as PUB_KEY_ID_…=<PEM>; several with commas
    #[arg(long, env = "ORDERLY_WECHAT_PUBLIC_KEY", hide_env_values = true, value_delimiter = ',')]
    wechat_public_key: Vec<String>,
    /// WeChat Pay's platform certificate as PEM, instead of or beside its public key; several with commas
    #[arg(
        long,
        env = "ORDERLY_WECHAT_PLATFORM_CERTIFICATE",
        hide_env_values = true,
        allow_hyphen_values = true,
        value_delimiter = ','
    )]
    wechat_platform_certificate: Vec<String>,
    /// WeChat Pay's API
    #[arg(long, env = "ORDERLY_WECHAT_API_URL", default_value = "https://api.mch.weixin.qq.com")]
    wechat_api_url: url::Url,
}

impl WechatSettings {
    pub fn open(self, merchant: &Merchant) -> anyhow::Result<Option<Arc<dyn Channel>>> {
        if self.wechat_merchant_id.is_none() && self.wechat_private_key.is_none() && self.wechat_api_v3_key.is_empty() {
            return Ok(None);
        }
        let mut trusted = Vec::new();
        for setting in &self.wechat_public_key {
            let named = setting.trim().split_once('=').filter(|(id, _)| id.starts_with("PUB_KEY_ID_"));
            let (id, key) = named.context("ORDERLY_WECHAT_PUBLIC_KEY must be PUB_KEY_ID_…=<PEM>")?;
            trusted.push((id.to_owned(), PublicKey::parse(key).context("ORDERLY_WECHAT_PUBLIC_KEY")?));
        }
        for certificate in &self.wechat_platform_certificate {
            trusted.push(signature::read_certificate(certificate).context("ORDERLY_WECHAT_PLATFORM_CERTIFICATE")?);
        }
        required(trusted.first(), "ORDERLY_WECHAT_PUBLIC_KEY or ORDERLY_WECHAT_PLATFORM_CERTIFICATE")?;
        let api_keys = self.wechat_api_v3_key;
        required(api_keys.first(), "ORDERLY_WECHAT_API_V3_KEY")?;
        ensure!(
            api_keys.iter().all(|key| key.expose_secret().len() == 32),
            "ORDERLY_WECHAT_API_V3_KEY must have 32 characters"
        );

        let key = required(self.wechat_private_key, "ORDERLY_WECHAT_PRIVATE_KEY")?;
        let keys = Keys {
            merchant_id: required(self.wechat_merchant_id, "ORDERLY_WECHAT_MERCHANT_ID")?,
            serial: required(self.wechat_certificate_serial, "ORDERLY_WECHAT_CERTIFICATE_SERIAL")?,
            key: PrivateKey::parse(key.expose_secret()).context("ORDERLY_WECHAT_PRIVATE_KEY")?,
            trusted,
            api_keys,
        };
        let app_id = required(self.wechat_app_id, "ORDERLY_WECHAT_APP_ID")?;
        let api = Api { client: shared::client()?, base: self.wechat_api_url, keys };
        Ok(Some(Arc::new(Wechat { api, app_id, identity: merchant.identity("wechat")? })))
    }
}

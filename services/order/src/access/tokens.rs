//! Verifying the JWTs of the shop's own login.

use anyhow::ensure;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use order_store::Result;
use order_types::{Code, MemberId, Refusal};
use orderly_api::members::Role;
use orderly_runtime::{Secret, StrongSecret};
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::jwks::Jwks;

#[derive(clap::Args)]
pub struct TokenSettings {
    /// Secret of HS256 tokens, of 32 characters or more
    #[arg(long, env = "ORDERLY_JWT_SECRET", hide_env_values = true, value_parser = StrongSecret)]
    jwt_secret: Option<Secret>,
    /// A second secret to accept while the first is rotated
    #[arg(long, env = "ORDERLY_JWT_PREVIOUS_SECRET", hide_env_values = true, value_parser = StrongSecret)]
    jwt_previous_secret: Option<Secret>,
    /// Where the login publishes its public keys; needs issuer and audience
    #[arg(long, env = "ORDERLY_JWKS_URL")]
    jwks_url: Option<url::Url>,
    /// The `iss` that tokens must carry
    #[arg(long, env = "ORDERLY_JWT_ISSUER")]
    jwt_issuer: Option<String>,
    /// The `aud` that tokens must carry
    #[arg(long, env = "ORDERLY_JWT_AUDIENCE")]
    jwt_audience: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Claims {
    pub sub: MemberId,
    /// A login may use this claim in its own way, so only a list of strings means anything.
    #[serde(default)]
    roles: serde_json::Value,
    #[serde(default)]
    tax_exempt: serde_json::Value,
}

impl Claims {
    /// Some logins can only issue strings.
    pub fn is_tax_exempt(&self) -> bool {
        self.tax_exempt == true || self.tax_exempt == "true"
    }

    /// Those that Orderly knows.
    pub fn roles(&self) -> Vec<Role> {
        self.roles.as_array().into_iter().flatten().filter_map(|role| Role::deserialize(role).ok()).collect()
    }
}

pub struct Tokens {
    secrets: Vec<DecodingKey>,
    jwks: Option<Jwks>,
    rules: Validation,
}

impl Tokens {
    pub fn new(settings: &TokenSettings) -> anyhow::Result<Self> {
        let TokenSettings { jwt_secret, jwt_previous_secret, jwks_url, jwt_issuer, jwt_audience } = settings;
        ensure!(jwt_secret.is_some() || jwks_url.is_some(), "set ORDERLY_JWT_SECRET or ORDERLY_JWKS_URL");
        // A public login signs tokens for other applications too.
        let is_scoped = jwks_url.is_none() || (jwt_issuer.is_some() && jwt_audience.is_some());
        ensure!(is_scoped, "ORDERLY_JWKS_URL needs ORDERLY_JWT_ISSUER and ORDERLY_JWT_AUDIENCE");

        let mut rules = Validation::new(Algorithm::HS256);
        // Clocks may differ a little for `nbf`, but an expired token is expired.
        rules.leeway = 30;
        rules.reject_tokens_expiring_in_less_than = 30;
        rules.validate_nbf = true;
        rules.validate_aud = jwt_audience.is_some();
        if let Some(issuer) = jwt_issuer {
            rules.set_issuer(&[issuer]);
            rules.required_spec_claims.insert("iss".into());
        }
        if let Some(audience) = jwt_audience {
            rules.set_audience(&[audience]);
            rules.required_spec_claims.insert("aud".into());
        }
        let secrets = jwt_secret.iter().chain(jwt_previous_secret);
        let secrets = secrets.map(|secret| DecodingKey::from_secret(secret.expose_secret().as_bytes()));
        Ok(Self {
            secrets: secrets.collect::<Result<_, _>>()?,
            jwks: jwks_url.clone().map(Jwks::new).transpose()?,
            rules,
        })
    }

    pub async fn verify(&self, token: &str) -> Result<Claims> {
        let header = jsonwebtoken::decode_header(token).map_err(refuse)?;
        Ok(match &self.jwks {
            Some(jwks) if header.alg != Algorithm::HS256 => {
                // The library refuses a key whose family is not the algorithm's, and the set holds no secret keys.
                let mut rules = self.rules.clone();
                rules.algorithms = vec![header.alg];
                decode(token, &jwks.keys(header.kid.as_deref()).await?, &rules)?
            }
            _ => decode(token, &self.secrets, &self.rules)?,
        })
    }
}

fn decode(token: &str, keys: &[DecodingKey], rules: &Validation) -> Result<Claims, Refusal> {
    let mut failure = Code::Unauthenticated.because("the token is not signed by a key that this shop trusts");
    for key in keys {
        match jsonwebtoken::decode(token, key, rules) {
            Ok(token) => return Ok(token.claims),
            Err(error) if matches!(error.kind(), ErrorKind::InvalidSignature) => {}
            Err(error) => failure = refuse(error),
        }
    }
    Err(failure)
}

fn refuse(error: jsonwebtoken::errors::Error) -> Refusal {
    Code::Unauthenticated.because(match error.kind() {
        ErrorKind::ExpiredSignature => "the token has expired".into(),
        _ => format!("the token is not valid: {error}"),
    })
}

//! Settings that must never be shown.

use std::ffi::OsStr;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;

pub type Secret = secrecy::SecretString;

/// Refuses a guessable secret. A plain parser's error would print the value.
#[derive(Clone)]
pub struct StrongSecret;

impl TypedValueParser for StrongSecret {
    type Value = Secret;

    fn parse_ref(&self, _: &clap::Command, argument: Option<&clap::Arg>, value: &OsStr) -> Result<Secret, clap::Error> {
        value.to_str().filter(|text| text.len() >= 32).map(Secret::from).ok_or_else(|| {
            let name = argument.and_then(clap::Arg::get_env).unwrap_or_default().display();
            let advice = "needs 32 characters or more; `openssl rand -hex 32` makes one";
            clap::Error::raw(ErrorKind::InvalidValue, format!("{name} {advice}\n"))
        })
    }
}

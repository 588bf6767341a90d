//! Reading a MySQL URL safely.

use std::net::IpAddr;

use sqlx::ConnectOptions;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use url::Url;

/// The parameters that sqlx reads. It ignores any other, so a misspelt `ssl-mode` would switch verification off.
#[rustfmt::skip]
const PARAMETERS: &[&str] = &[
    "ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "sslmode", "sslca", "sslcert", "sslkey", "tls-sni-servername",
    "socket", "statement-cache-capacity", "charset", "collation", "timezone", "time-zone",
];

pub fn options(url: &str) -> Result<MySqlConnectOptions, sqlx::Error> {
    let url = Url::parse(url).map_err(sqlx::Error::config)?;
    let names: Vec<String> = url.query_pairs().map(|(name, _)| name.into_owned()).collect();
    if let Some(unknown) = names.iter().find(|name| !PARAMETERS.contains(&name.as_str())) {
        let known = PARAMETERS.join(", ");
        return Err(sqlx::Error::Configuration(
            format!("unknown parameter `{unknown}`; expected one of {known}").into(),
        ));
    }
    let has = |wanted: [&str; 2]| names.iter().any(|name| wanted.contains(&name.as_str()));
    let mut options = MySqlConnectOptions::from_url(&url)?.charset("utf8mb4").collation("utf8mb4_0900_bin");
    if !has(["ssl-mode", "sslmode"]) && (has(["ssl-ca", "sslca"]) || !is_local(&options)) {
        options = options.ssl_mode(MySqlSslMode::VerifyIdentity);
    }
    Ok(options)
}

fn is_local(options: &MySqlConnectOptions) -> bool {
    let host = options.get_host().trim_matches(['[', ']']);
    options.get_socket().is_some()
        || host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_host_is_verified_unless_the_url_says_otherwise() {
        for (rest, mode) in [
            ("db.example/shop", "VerifyIdentity"),
            ("192.0.2.1:3306/shop", "VerifyIdentity"),
            ("localhost.example/shop", "VerifyIdentity"),
            ("localhost/shop?ssl-ca=ca.pem", "VerifyIdentity"),
            ("db.example/shop?ssl-mode=required", "Required"),
            ("db.example/shop?sslmode=disabled", "Disabled"),
            ("localhost/shop", "Preferred"),
            ("127.0.0.1/shop", "Preferred"),
            ("[::1]/shop", "Preferred"),
        ] {
            let options = options(&format!("mysql://user:secret@{rest}")).unwrap();
            assert_eq!(format!("{:?}", options.get_ssl_mode()), mode, "{rest}");
        }
    }
}

//! Keeps webhooks from reaching into the shop's own network.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use order_types::Refusal;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

const PRIVATE: &str = "the address is private or loopback, and ORDERLY_WEBHOOKS_ALLOW_PRIVATE is not set";

/// Whether the address is one on the open internet, by IANA's registries of special addresses.
fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let is_special =
                matches!(v4.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_special || v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_documentation())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // Mapped and NAT64 addresses lead to the IPv4 address inside them.
            [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
                is_public(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
            }
            [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

/// Checks what the URL itself shows. Names are checked as they are resolved, by [`PublicOnly`].
pub fn check(text: &str, allows_private: bool) -> Result<Url, Refusal> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Refusal::invalid("url: expected an absolute http or https URL"))?;
    let is_open = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() != Some("localhost"),
        None => false,
    };
    if is_open || allows_private { Ok(url) } else { Err(Refusal::invalid(format!("url: {PRIVATE}"))) }
}

/// The connection uses the very addresses that were checked, so a name cannot change its answer in between.
pub struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            match found.iter().all(|address| is_public(address.ip())) {
                true => Ok(Box::new(found.into_iter()) as Addrs),
                false => Err(PRIVATE.into()),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_are_refused_however_they_are_written() {
        let hosts = "127.0.0.1 127.1 0x7f000001 2130706433 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 \
                     [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] localhost a.LOCALHOST. shop.example@10.0.0.1";
        for url in hosts.split_whitespace().map(|host| format!("http://{host}/hook")) {
            assert!(check(&url, false).is_err() && check(&url, true).is_ok(), "{url}");
        }
        for url in ["https://shop.example/hook", "http://172.32.0.1", "http://[2600::1]", "http://[::ffff:172.32.0.1]"]
        {
            assert!(check(url, false).is_ok(), "{url}");
        }
        assert!(check("file:///hook", true).is_err());
    }

    #[tokio::test]
    async fn a_name_that_resolves_to_loopback_is_refused() {
        assert_eq!(PublicOnly.resolve("localhost".parse().unwrap()).await.err().unwrap().to_string(), PRIVATE);
    }
}

//! The names that this server answers to, and the origins that may act on it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use agenthub_app::hub::config::Origin;
use axum::http::uri::Authority;

pub struct Site {
    address: SocketAddr,
    configured: Vec<Origin>,
}

impl Site {
    pub fn new(mut address: SocketAddr, configured: Vec<Origin>) -> Self {
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        Self { address, configured }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn configured_urls(&self) -> impl Iterator<Item = &str> {
        self.configured.iter().map(|origin| origin.url.as_str())
    }

    /// Any other name may be an attacker's, pointed at this machine by their DNS.
    pub fn answers_to(&self, host: &str) -> bool {
        self.is_direct(host) || self.configured.iter().any(|origin| origin.host.eq_ignore_ascii_case(host))
    }

    /// The port counts: a lane's dev server on the same host is another origin.
    pub fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        let direct = self.is_direct(host) && origin.strip_prefix("http://") == Some(host);
        direct || self.configured_urls().any(|url| url == origin)
    }

    /// Whether browsers that use this name come through HTTPS.
    pub fn is_secure(&self, host: &str) -> bool {
        self.configured_urls().any(|url| url.strip_prefix("https://") == Some(host))
    }

    /// Loopback on any port, since SSH may forward another, or the address that the server was bound to.
    fn is_direct(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
        let ip = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
        authority.host().eq_ignore_ascii_case("localhost")
            || ip.is_ok_and(|ip| ip.is_loopback() || ip == self.address.ip())
    }
}

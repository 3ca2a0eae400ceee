//! Reads the proxy settings from the environment. ureq can do that too, but it silently connects directly when a
//! variable names a proxy that it cannot use.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::http::{StatusCode, Uri};
use ureq::{Proxy, ProxyProtocol};

use crate::base::diagnostic::Diagnostic;

pub(super) const CREDENTIALS_ADVICE: &str =
    "name the proxy as http://USER:PASSWORD@HOST:PORT, with the user and the password percent-encoded";

/// The status with which a proxy refused a tunnel. ureq gives it only as text, such as `proxy server responded 403/403`.
pub(super) fn refusal(error: &ureq::Error) -> Option<StatusCode> {
    let ureq::Error::ConnectProxyFailed(reason) = error else { return None };
    reason.strip_prefix("proxy server responded ")?.get(..3)?.parse().ok()
}

/// Chooses the proxy for an address. The same proxy serves any address that the server redirects to.
pub(super) fn from_environment(address: &Uri) -> Result<Option<Proxy>, Diagnostic> {
    let names = match address.scheme_str() {
        Some("https") => ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"],
        _ => ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"],
    };
    let Some((name, value)) = names.into_iter().find_map(variable) else { return Ok(None) };
    let named =
        Proxy::new(&value).ok().filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
    // ureq would silently replace a port that is not a number with the default port.
    let named = named.filter(|proxy| {
        proxy.uri().port().is_some() || proxy.uri().authority().is_some_and(|at| at.as_str().ends_with(proxy.host()))
    });
    let mut builder = Proxy::builder(named.as_ref().map_or(ProxyProtocol::Http, Proxy::protocol));
    if let Some(named) = &named {
        builder = builder.host(named.host()).port(named.port());
        builder = named.username().into_iter().fold(builder, |builder, user| builder.username(user));
        builder = named.password().into_iter().fold(builder, |builder, password| builder.password(password));
    }
    match exemptions(address).iter().fold(builder, |builder, host| builder.no_proxy(host)).build() {
        Ok(proxy) if named.is_some() => Ok(Some(proxy)),
        Ok(proxy) if proxy.is_no_proxy(address) => Ok(None),
        // The value is not shown, since it may hold a password.
        _ => Err(Diagnostic::new(format!("{name} is not the address of an http or https proxy"))
            .hint("write http://HOST:PORT, with a password percent-encoded; SOCKS is not supported".to_owned())),
    }
}

/// Looks up a variable in upper case and then in lower case, and skips blank ones. Returns the name as found, and the
/// value.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_lowercase()].into_iter().find_map(|name| {
        let value = std::env::var_os(&name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

/// Translates `NO_PROXY` to ureq's patterns. As in curl, a domain covers itself and its subdomains.
fn exemptions(address: &Uri) -> Vec<String> {
    let (_, list) = variable("NO_PROXY").unwrap_or_default();
    let port = address.port_u16().unwrap_or(if address.scheme_str() == Some("https") { 443 } else { 80 });
    let entries =
        list.split(|character: char| character == ',' || character.is_whitespace()).filter(|entry| !entry.is_empty());
    let hosts = entries.map(|entry| entry.strip_suffix(&format!(":{port}")).unwrap_or(entry).trim_start_matches('.'));
    let own_host = address.host().unwrap_or_default();
    // ureq knows no ranges such as `10.0.0.0/8`, so a range that holds the address is replaced by the address.
    let own_ip = own_host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    let holds_address =
        |entry: &str| entry.parse::<IpNet>().is_ok_and(|range| own_ip.is_some_and(|ip| range.contains(&ip)));
    let hosts = hosts.map(|host| if holds_address(host) { own_host } else { host });
    hosts.flat_map(|host| [host.to_owned(), format!(".{host}")]).collect()
}

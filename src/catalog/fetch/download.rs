//! Downloads one zip over HTTP: conditional requests, retries, and the wording of what can go wrong.

use std::io::Read;
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use bytes::Bytes;
use ureq::http::{StatusCode, header};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, ResponseExt};

use super::address::Address;
use super::forward::ForwardingConnector;
use super::{proxy, trust};
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};
use crate::catalog::source::cache::Receipt;
use crate::catalog::source::file::{self, Counted};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// One try may last this many times the time-out. Otherwise a server that sends a byte now and then could go on
/// forever.
const TIMEOUTS_PER_TRY: u32 = 20;

/// How often one try repeats a request with its credentials after a redirect.
const MOST_REPEATS: u32 = 5;

/// The progress of a download, for a progress bar and for warnings.
pub(crate) enum FetchEvent<'a> {
    /// The body has started to arrive. The value is its length, if the server states one.
    Started(Option<u64>),
    Received(u64),
    Retrying(&'a Diagnostic),
}

/// Why one try failed.
struct Failure {
    error: Diagnostic,
    /// The least time to wait before another try. `None` if another try would fail in the same way.
    retry_after: Option<Duration>,
}

impl Failure {
    fn new(error: Diagnostic, is_transient: bool) -> Self {
        Self { error, retry_after: is_transient.then_some(Duration::ZERO) }
    }
}

pub(super) struct Download<'a> {
    agent: Agent,
    address: Address,
    tell: &'a dyn Fn(FetchEvent<'_>),
}

impl<'a> Download<'a> {
    /// `timeout` is how long the server may be silent. `tell` is called as the download progresses.
    pub fn new(address: Address, timeout: Duration, tell: &'a dyn Fn(FetchEvent<'_>)) -> Result<Self, Diagnostic> {
        let tls = trust::tls_config(address.uri.scheme_str() == Some("https"))?;
        let config = |proxy| {
            Agent::config_builder()
                .tls_config(tls.clone())
                .proxy(proxy)
                .http_status_as_error(false)
                .user_agent(concat!("cfnforge/", env!("CARGO_PKG_VERSION")))
                .timeout_resolve(Some(timeout))
                .timeout_connect(Some(timeout))
                .timeout_per_read(Some(timeout))
                .timeout_per_write(Some(timeout))
                .timeout_global(timeout.checked_mul(TIMEOUTS_PER_TRY))
                .build()
        };
        let (connector, proxy) = (ForwardingConnector::new(config(None)), proxy::from_environment(&address.uri)?);
        Ok(Self { agent: Agent::with_parts(config(proxy), connector, DefaultResolver::default()), address, tell })
    }

    /// Downloads the zip. Returns `None` if the server still has the version that the `cached` receipt describes.
    pub fn run(&self, cached: Option<Receipt>, retries: u32) -> Result<Option<(Bytes, Receipt)>, Diagnostic> {
        let cached =
            cached.filter(|old| old.url == self.address.shown && old.hidden_crc32 == self.address.hidden_checksum());
        let pauses = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE);
        let downloaded = (|| self.request(&self.address.without_user(), cached.as_ref(), MOST_REPEATS))
            .retry(pauses.with_max_times(retries as usize))
            .when(|failure| failure.retry_after.is_some())
            .notify(|failure, pause| {
                (self.tell)(FetchEvent::Retrying(&failure.error));
                // backon waits for `pause` next. A server may have asked for longer.
                std::thread::sleep(failure.retry_after.unwrap_or_default().min(LONGEST_PAUSE).saturating_sub(pause));
            })
            .call();
        downloaded.map_err(|Failure { error, retry_after }| match retry_after {
            Some(_) if retries > 0 => error.with_suffix(&format!("; gave up after {} tries", u64::from(retries) + 1)),
            _ => error,
        })
    }

    fn request(&self, uri: &str, cached: Option<&Receipt>, repeats: u32) -> Result<Option<(Bytes, Receipt)>, Failure> {
        let headers = [
            (header::IF_NONE_MATCH, cached.and_then(|receipt| receipt.etag.clone())),
            (header::IF_MODIFIED_SINCE, cached.and_then(|receipt| receipt.last_modified.clone())),
            (header::AUTHORIZATION, self.address.authorization()),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = headers.fold(self.agent.get(uri), |request, (name, value)| request.header(name, value));
        let response = request.call().map_err(|error| self.transport_failure(&error))?;
        let served_from = Address::of(response.get_uri().clone()).map(|last| last.shown);
        // ureq drops the credentials at every redirect. A redirect within the same server may still need them.
        let last = response.get_uri().to_string();
        let is_refused = response.status().is_client_error() && last != uri && self.address.authorization().is_some();
        if is_refused && repeats > 0 && last.starts_with(&self.address.origin()) {
            return self.request(&last, cached, repeats - 1);
        }
        let (head, body) = response.into_parts();
        let header_text = |name| Some(head.headers.get(name)?.to_str().ok()?.to_owned());
        match (head.status, cached) {
            (StatusCode::OK, _) => {}
            (StatusCode::NOT_MODIFIED, Some(cached)) => {
                // If a redirect now leads to another file, the old file's ETag and date say nothing about the new one.
                let has_moved = cached.served_from.is_some() && cached.served_from != served_from;
                return if has_moved { self.request(uri, None, repeats) } else { Ok(None) };
            }
            (status, _) => {
                let hint = (status == StatusCode::NOT_FOUND).then(|| "check the region's name, or --url".to_owned());
                let Failure { error, retry_after } = self.refusal("server", status, hint);
                let seconds = header_text(header::RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
                return Err(Failure {
                    error,
                    retry_after: retry_after.map(|pause| seconds.map_or(pause, Duration::from_secs)),
                });
            }
        }
        let zip = self.read_body(body)?;
        let receipt = Receipt {
            url: self.address.shown.clone(),
            hidden_crc32: self.address.hidden_checksum(),
            served_from,
            etag: header_text(header::ETAG),
            last_modified: header_text(header::LAST_MODIFIED),
            crc32: crc32fast::hash(&zip),
        };
        Ok(Some((zip, receipt)))
    }

    fn read_body(&self, body: ureq::Body) -> Result<Bytes, Failure> {
        let check_size = |bytes| {
            file::check_size(&self.address.shown, bytes, limits::ZIP_BYTES).map_err(|error| Failure::new(error, false))
        };
        check_size(body.content_length().unwrap_or(0))?;
        (self.tell)(FetchEvent::Started(body.content_length()));
        let (mut zip, count) = (Vec::new(), |bytes| (self.tell)(FetchEvent::Received(bytes as u64)));
        if let Err(error) = Counted(body.into_reader(), &count).take(limits::ZIP_BYTES + 1).read_to_end(&mut zip) {
            let message = format!("the download broke off after {}: {error}", text::count(zip.len(), "byte"));
            return Err(Failure::new(self.diagnostic(message), true));
        }
        check_size(zip.len() as u64).map(|()| zip.into())
    }

    fn transport_failure(&self, error: &ureq::Error) -> Failure {
        use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
        if let Some(refusal) = trust::refusal(error) {
            let hint = matches!(refusal, rustls::Error::InvalidCertificate(_)).then(|| trust::ADVICE.to_owned());
            return Failure::new(self.diagnostic(format!("TLS failed: {refusal}")).hint(hint), false);
        }
        let hint = self.agent.config().proxy().filter(|proxy| !proxy.is_no_proxy(&self.address.uri)).map(|proxy| {
            let (host, port) = (proxy.host(), proxy.port());
            format!("the request went through the proxy {host}:{port}; list the host in NO_PROXY to connect directly")
        });
        if let Some(status) = proxy::refusal(error) {
            return self.refusal("proxy", status, hint);
        }
        let is_transient =
            matches!(error, Io(_) | Timeout(_) | HostNotFound | ConnectionFailed | ConnectProxyFailed(_) | Protocol(_));
        Failure::new(self.diagnostic(format!("the request failed: {error}")).hint(hint), is_transient)
    }

    /// The failure for an error status. `sender` is the word "server" or "proxy".
    fn refusal(&self, sender: &str, status: StatusCode, hint: Option<String>) -> Failure {
        let wants_credentials = status == StatusCode::PROXY_AUTHENTICATION_REQUIRED;
        let hint = if wants_credentials { Some(proxy::CREDENTIALS_ADVICE.to_owned()) } else { hint };
        let is_busy = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT);
        Failure::new(
            self.diagnostic(format!("the {sender} answered {status}")).hint(hint),
            is_busy || status.is_server_error(),
        )
    }

    fn diagnostic(&self, message: String) -> Diagnostic {
        Diagnostic::in_file(&self.address.shown, message)
    }
}

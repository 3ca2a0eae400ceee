//! Downloading a region's schemas, or the enhanced bundle, into the cache. Nothing else in the crate uses the network.

mod address;
mod forward;
mod proxy;
mod trust;

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Response, StatusCode, Uri, header};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, Body, ResponseExt};

use self::address::Address;
use self::forward::ForwardingConnector;
use super::Catalog;
use super::source;
use super::source::cache::{self, Cache, ENHANCED, Receipt};
use super::source::file::Counted;
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};

pub(crate) const PLACEHOLDER: &str = "{region}";

const BUNDLE_URL: &str = "https://github.com/aws-cloudformation/resource-provider-enhanced-schemas/releases/download/latest/schemas-cfn-lint.zip";

/// Where AWS publishes a region's schemas, or the bundle.
fn aws_url(name: &str) -> Result<String, Diagnostic> {
    let suffix = match name.split_once('-') {
        None => return Ok(BUNDLE_URL.to_owned()),
        Some(("cn", _)) => ".cn",
        // The isolated and sovereign partitions have domains of their own.
        Some((area, rest)) if area.len() > 2 || rest.starts_with("iso") => {
            let hint = "give one with --url, or run `cfnforge fetch --enhanced`, which has all regions".to_owned();
            return Err(Diagnostic::new("no address is known for this partition's schemas").hint(hint));
        }
        Some(_) => "",
    };
    Ok(format!("https://schema.cloudformation.{name}.amazonaws.com{suffix}/CloudformationSchema.zip"))
}

/// How [`fetch`] downloads.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FetchOptions {
    /// A mirror's address, in which `{region}` stands for the region's name. Without one, AWS's.
    pub url: Option<String>,
    /// How long the server may be silent.
    pub timeout: Duration,
    /// How often to try again after a time-out, a broken connection or a server error.
    pub retries: u32,
    /// The cache folder. Without one, `CFNFORGE_CACHE` or else `cfnforge` in the user's cache folder.
    pub cache: Option<PathBuf>,
}

impl Default for FetchOptions {
    fn default() -> Self {
        Self { url: None, timeout: Duration::from_secs(30), retries: 3, cache: None }
    }
}

/// Brings the cached schemas of a region up to date, and returns their zip, which is a source for an
/// [`Input`](crate::Input). The proxy variables of the environment apply.
///
/// # Errors
/// If the download fails or holds no sound schemas. The cache then stays as it was.
pub fn fetch(region: &str, options: &FetchOptions) -> crate::Result<PathBuf> {
    if !source::is_region(region) {
        return Err(source::no_region_name(region).into());
    }
    fetch_named(region, options)
}

/// As [`fetch`], for the enhanced bundle, which has every region and SAM's types.
///
/// # Errors
/// If the download fails or is no sound bundle. The cache then stays as it was.
pub fn fetch_enhanced(options: &FetchOptions) -> crate::Result<PathBuf> {
    fetch_named(ENHANCED, options)
}

fn fetch_named(name: &str, options: &FetchOptions) -> crate::Result<PathBuf> {
    let cache = options.cache.clone().map_or_else(Cache::locate, |folder| Ok(Cache(folder)))?;
    Fetcher::new(options.url.clone(), options.timeout, options.retries).fetch(name, &cache, &|_| ())?;
    Ok(cache.zip(name))
}

pub(crate) struct Fetcher {
    mirror: Option<String>,
    timeout: Duration,
    retries: u32,
}

/// What a download is doing.
pub(crate) enum Event<'a> {
    /// The body has begun, with this many bytes if the server says.
    Started(Option<u64>),
    Received(u64),
    Retrying(&'a Diagnostic),
}

pub(crate) enum Fetched {
    /// The cache already had the server's zip.
    Unchanged,
    /// The cache has a new zip, with this many schemas.
    Stored(usize),
}

struct Download {
    zip: Arc<Vec<u8>>,
    receipt: Receipt,
}

enum Failure {
    /// Another try may do better, after this pause if the server names one.
    Passing(Diagnostic, Option<Duration>),
    Final(Diagnostic),
}

impl Fetcher {
    /// `timeout` bounds each silence of the server. The proxy variables of the environment apply.
    pub fn new(mirror: Option<String>, timeout: Duration, retries: u32) -> Self {
        Self { mirror, timeout, retries }
    }

    fn agent(&self, address: &Uri) -> Result<Agent, Diagnostic> {
        // A server that sends a byte now and then is never silent for long.
        const TIMEOUTS_PER_TRY: u32 = 20;
        let timeout = self.timeout;
        // To time a name's look-up ureq starts a thread, and panics if it cannot.
        let has_threads = std::thread::Builder::new().spawn(|| ()).is_ok_and(|thread| thread.join().is_ok());
        let tls = trust::tls_config(address.scheme_str() == Some("https"))?;
        let config = |proxy| {
            Agent::config_builder()
                .tls_config(tls.clone())
                .proxy(proxy)
                .http_status_as_error(false)
                .user_agent(concat!("cfnforge/", env!("CARGO_PKG_VERSION")))
                .timeout_resolve(has_threads.then_some(timeout))
                .timeout_connect(Some(timeout))
                .timeout_per_read(Some(timeout))
                .timeout_per_write(Some(timeout))
                .timeout_recv_body(timeout.checked_mul(TIMEOUTS_PER_TRY))
                .timeout_global(timeout.checked_mul(TIMEOUTS_PER_TRY).filter(|_| has_threads))
                .build()
        };
        let connector = ForwardingConnector::new(config(None));
        Ok(Agent::with_parts(config(proxy::from_environment(address)?), connector, DefaultResolver::default()))
    }

    /// Brings the zip of a region, or of [`ENHANCED`], up to date. On any failure, the cache stays as it was.
    pub fn fetch(&self, name: &str, cache: &Cache, tell: &dyn Fn(Event<'_>)) -> Result<Fetched, Diagnostic> {
        const FIRST_PAUSE: Duration = Duration::from_millis(250);
        const LONGEST_PAUSE: Duration = Duration::from_secs(10);
        let url = self.mirror.as_ref().map_or_else(|| aws_url(name), |mirror| Ok(mirror.replace(PLACEHOLDER, name)))?;
        let address = Address::parse(&url)?;
        let agent = self.agent(&address.uri)?;
        let known = cache
            .receipt(name)
            .filter(|receipt| receipt.url == address.shown && receipt.hidden_crc32 == address.hidden_checksum());
        let mut tries = 0;
        let Download { zip, receipt } = loop {
            tries += 1;
            match Self::download(&agent, &address, known.as_ref(), tell) {
                Ok(Some(download)) => break download,
                Ok(None) => return Ok(Fetched::Unchanged),
                Err(Failure::Passing(error, pause)) if tries <= self.retries => {
                    tell(Event::Retrying(&error));
                    std::thread::sleep(
                        pause.unwrap_or(FIRST_PAUSE * 2u32.saturating_pow(tries - 1)).min(LONGEST_PAUSE),
                    );
                }
                Err(Failure::Passing(error, _)) if tries > 1 => {
                    return Err(Diagnostic {
                        message: format!("{}; gave up after {tries} tries", error.message),
                        ..error
                    });
                }
                Err(Failure::Passing(error, _) | Failure::Final(error)) => return Err(error),
            }
        };
        let schemas = check(name, &address.shown, zip.clone())?;
        Ok(if cache.store(name, &zip, &receipt)? { Fetched::Stored(schemas) } else { Fetched::Unchanged })
    }

    /// One request. Nothing if the server still has the version that is `known`.
    fn download(
        agent: &Agent,
        address: &Address,
        known: Option<&Receipt>,
        tell: &dyn Fn(Event<'_>),
    ) -> Result<Option<Download>, Failure> {
        let say = |message: String| Diagnostic::in_file(&address.shown, message);
        let marks = known.map(|it| [(header::IF_NONE_MATCH, &it.etag), (header::IF_MODIFIED_SINCE, &it.last_modified)]);
        let mut request = agent.get(&address.uri);
        for (name, value) in marks.into_iter().flatten().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
            request = request.header(name, value);
        }
        if let Some(credentials) = address.authorization() {
            request = request.header(header::AUTHORIZATION, credentials);
        }
        let response = request.call().map_err(|error| Self::transport_failure(agent, address, &error))?;
        let (status, served_from) = (response.status(), Address::of(response.get_uri().clone()).map(|last| last.shown));
        let refusal = say(format!("the server answered {status}"));
        match status {
            StatusCode::OK => {}
            StatusCode::NOT_MODIFIED if let Some(known) = known => {
                // If a redirect now leads to another file, the old file's marks say nothing about the new one.
                let has_moved = known.served_from.is_some() && known.served_from != served_from;
                return if has_moved { Self::download(agent, address, None, tell) } else { Ok(None) };
            }
            StatusCode::PROXY_AUTHENTICATION_REQUIRED => {
                return Err(Failure::Final(refusal.hint(proxy::CREDENTIALS_ADVICE.to_owned())));
            }
            StatusCode::NOT_FOUND => {
                return Err(Failure::Final(refusal.hint("check the region's name, or --url".to_owned())));
            }
            _ if may_pass(status) => {
                let pause = header_text(&response, header::RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
                return Err(Failure::Passing(refusal, pause.map(Duration::from_secs)));
            }
            _ => return Err(Failure::Final(refusal)),
        }

        let too_large =
            || Failure::Final(say(format!("is larger than the limit of {}", limits::mebibytes(limits::ZIP_BYTES))));
        let length = response.body().content_length();
        if length.is_some_and(|length| length > limits::ZIP_BYTES) {
            return Err(too_large());
        }
        tell(Event::Started(length));
        let (etag, last_modified) =
            (header_text(&response, header::ETAG), header_text(&response, header::LAST_MODIFIED));
        let (mut zip, count) = (Vec::new(), |bytes| tell(Event::Received(bytes as u64)));
        let mut body = Counted(response.into_body().into_reader(), &count).take(limits::ZIP_BYTES + 1);
        if let Err(error) = body.read_to_end(&mut zip) {
            let message = format!("the download broke off after {}: {error}", text::count(zip.len(), "byte"));
            return Err(Failure::Passing(say(message), None));
        }
        if zip.len() as u64 > limits::ZIP_BYTES {
            return Err(too_large());
        }
        let receipt = Receipt {
            url: address.shown.clone(),
            hidden_crc32: address.hidden_checksum(),
            served_from,
            etag,
            last_modified,
            crc32: cache::checksum(&zip),
        };
        Ok(Some(Download { zip: zip.into(), receipt }))
    }

    fn transport_failure(agent: &Agent, address: &Address, error: &ureq::Error) -> Failure {
        use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
        if let Some(refusal) = trust::refusal(error) {
            let hint = matches!(refusal, rustls::Error::InvalidCertificate(_)).then(|| trust::ADVICE.to_owned());
            return Failure::Final(Diagnostic::in_file(&address.shown, format!("TLS failed: {refusal}")).hint(hint));
        }
        let proxy = agent.config().proxy().filter(|proxy| !proxy.is_no_proxy(&address.uri));
        let hint = proxy
            .map(|it| format!("the environment names the proxy {}:{}; NO_PROXY bypasses it", it.host(), it.port()));
        if let Some(status) = proxy::refusal(error) {
            let wants_credentials = status == StatusCode::PROXY_AUTHENTICATION_REQUIRED;
            let hint = if wants_credentials { Some(proxy::CREDENTIALS_ADVICE.to_owned()) } else { hint };
            let refusal = Diagnostic::in_file(&address.shown, format!("the proxy answered {status}")).hint(hint);
            return if may_pass(status) { Failure::Passing(refusal, None) } else { Failure::Final(refusal) };
        }
        let diagnostic = Diagnostic::in_file(&address.shown, format!("the request failed: {error}")).hint(hint);
        match error {
            Io(_) | Timeout(_) | HostNotFound | ConnectionFailed | ConnectProxyFailed(_) | Protocol(_) => {
                Failure::Passing(diagnostic, None)
            }
            _ => Failure::Final(diagnostic),
        }
    }
}

/// Whether a server or a proxy that gave this status may answer better the next time.
fn may_pass(status: StatusCode) -> bool {
    status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT)
}

fn header_text(response: &Response<Body>, name: header::HeaderName) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

/// The number of types in a download, if commands will be able to load them all.
fn check(name: &str, url: &str, zip: Arc<Vec<u8>>) -> Result<usize, Diagnostic> {
    if zip.trim_ascii_start().starts_with(b"<") {
        let hint = "a proxy or a sign-in page may have answered instead of the server".to_owned();
        return Err(Diagnostic::in_file(url, "is an HTML or XML page, not a zip").hint(hint));
    }
    let found = source::read_zip(url, zip, (name != ENHANCED).then_some(name));
    let has_bundle = found.schemas.iter().any(|schema| schema.file.is_deferred());
    if found.errors.is_empty() && name == ENHANCED && !has_bundle {
        return Err(Diagnostic::in_file(
            url,
            "is no enhanced bundle: it lacks the folders `providers` and `resources`",
        ));
    }
    match Catalog::count_sound_types(found) {
        Ok(0) => Err(Diagnostic::in_file(url, "holds no resource schema")),
        Ok(types) => Ok(types),
        Err(error) => Err(error.diagnostics()[0].clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_partition_has_its_domain_or_asks_for_an_address() {
        for (region, domain) in [("eu-west-1", "com"), ("us-gov-west-1", "com"), ("cn-north-1", "com.cn")] {
            let url = format!("https://schema.cloudformation.{region}.amazonaws.{domain}/CloudformationSchema.zip");
            assert_eq!(aws_url(region), Ok(url));
        }
        for region in ["us-iso-east-1", "us-isob-east-1", "eu-isoe-west-1", "eusc-de-east-1"] {
            assert!(aws_url(region).unwrap_err().to_string().contains("--url"), "{region}");
        }
        assert_eq!(aws_url(ENHANCED).unwrap(), BUNDLE_URL);
    }
}

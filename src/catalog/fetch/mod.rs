//! Downloads a region's schemas, or the enhanced bundle, into the cache. Nothing else in the crate uses the network.

mod address;
mod download;
mod forward;
mod proxy;
mod trust;

use std::path::PathBuf;
use std::time::Duration;

use bytes::Bytes;

use self::address::Address;
use self::download::Download;
pub(crate) use self::download::FetchEvent;
use super::source::cache::{Cache, ENHANCED};
use super::{Catalog, source};
use crate::base::diagnostic::Diagnostic;

pub(crate) const PLACEHOLDER: &str = "{region}";

const BUNDLE_URL: &str = "https://github.com/aws-cloudformation/resource-provider-enhanced-schemas/releases/download/latest/schemas-cfn-lint.zip";

/// The address at which AWS publishes a region's schemas, or the enhanced bundle if `name` is [`ENHANCED`].
fn aws_url(name: &str) -> Result<String, Diagnostic> {
    let suffix = match name.split_once('-') {
        None => return Ok(BUNDLE_URL.to_owned()),
        Some(("cn", _)) => ".cn",
        // The isolated and sovereign partitions have domains of their own.
        Some((area, rest)) if area.len() > 2 || rest.starts_with("iso") => {
            let hint = "give the address with --url, or run `cfnforge fetch --enhanced` for all regions".to_owned();
            return Err(Diagnostic::new("no download address is known for this region's AWS partition").hint(hint));
        }
        Some(_) => "",
    };
    Ok(format!("https://schema.cloudformation.{name}.amazonaws.com{suffix}/CloudformationSchema.zip"))
}

/// The options of [`fetch`] and [`fetch_enhanced`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FetchOptions {
    /// A mirror's address, in which `{region}` stands for the region's name. The default is AWS's address.
    pub url: Option<String>,
    /// How long the server may be silent.
    pub timeout: Duration,
    /// How often to try again after a time-out, a broken connection or a server error.
    pub retries: u32,
    /// The cache folder. The default is `CFNFORGE_CACHE`, or else `cfnforge` in the user's cache folder.
    pub cache: Option<PathBuf>,
}

impl Default for FetchOptions {
    fn default() -> Self {
        Self { url: None, timeout: Duration::from_secs(30), retries: 3, cache: None }
    }
}

/// Brings the cached schemas of a region up to date. Returns the path of their zip, which can be a source of an
/// [`Input`](crate::Input). The proxy variables of the environment apply.
///
/// # Errors
/// Fails if the download fails, or holds no schema or an invalid one. The cache is then unchanged.
pub fn fetch(region: &str, options: &FetchOptions) -> crate::Result<PathBuf> {
    if !source::is_region(region) {
        return Err(source::no_region_name(region).into());
    }
    fetch_named(region, options)
}

/// Like [`fetch`], for the enhanced bundle, which has every region and SAM's types.
///
/// # Errors
/// Fails if the download fails or is not a valid bundle. The cache is then unchanged.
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

pub(crate) enum Fetched {
    /// The cache already had the server's zip.
    Unchanged,
    /// The cache has a new zip, with this many schemas.
    Stored(usize),
}

impl Fetcher {
    /// The arguments mean the same as the fields of [`FetchOptions`].
    pub fn new(mirror: Option<String>, timeout: Duration, retries: u32) -> Self {
        Self { mirror, timeout, retries }
    }

    /// Brings the zip of a region, or of [`ENHANCED`], up to date. On any failure, the cache stays as it was.
    pub fn fetch(&self, name: &str, cache: &Cache, tell: &dyn Fn(FetchEvent<'_>)) -> Result<Fetched, Diagnostic> {
        let url = self.mirror.as_ref().map_or_else(|| aws_url(name), |mirror| Ok(mirror.replace(PLACEHOLDER, name)))?;
        let download = Download::new(Address::parse(&url)?, self.timeout, tell)?;
        let Some((zip, receipt)) = download.run(cache.receipt(name), self.retries)? else {
            return Ok(Fetched::Unchanged);
        };
        let schemas = check(name, &receipt.url, zip.clone())?;
        Ok(if cache.store(name, &zip, &receipt)? { Fetched::Stored(schemas) } else { Fetched::Unchanged })
    }
}

/// Checks that commands will be able to load every type in a download, and returns the number of types.
fn check(name: &str, url: &str, zip: Bytes) -> Result<usize, Diagnostic> {
    if zip.trim_ascii_start().starts_with(b"<") {
        let hint = "a proxy or a sign-in page may have answered instead of the server".to_owned();
        return Err(Diagnostic::in_file(url, "is an HTML or XML page, not a zip").hint(hint));
    }
    let found = source::read_zip(url, zip, (name != ENHANCED).then_some(name));
    let has_bundle = found.schemas.iter().any(|schema| schema.file.is_deferred());
    if found.errors.is_empty() && name == ENHANCED && !has_bundle {
        return Err(Diagnostic::in_file(
            url,
            "is not an enhanced bundle: it lacks the folders `providers` and `resources`",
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

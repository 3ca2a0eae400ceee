//! `cfnforge fetch`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::schemas::{self, ConfigFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::catalog::fetch::{FetchEvent, Fetched, Fetcher, PLACEHOLDER};
use crate::catalog::source::cache::ENHANCED;
use crate::catalog::source::{self, Cache};

/// Download the enhanced bundle or the schemas of regions, for commands that are given no source
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge fetch                        (the enhanced bundle, or whatever was fetched before)
  cfnforge fetch us-east-1 eu-west-1
  cfnforge fetch us-east-1 --url 'https://mirror.example/{region}.zip'
  cfnforge diff us-east-1 eu-west-1     (a fetched region's name is a source)

The zips go to the user's cache folder, or to CFNFORGE_CACHE if that is set.
HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY apply, as do the system's
trust store, SSL_CERT_FILE and AWS_CA_BUNDLE.")]
pub(super) struct Fetch {
    /// Regions, such as us-east-1 [default: those in cfnforge.toml, or else what was fetched before, or else the bundle]
    #[arg(value_name = "REGION", value_delimiter = ',')]
    regions: Vec<String>,

    /// Download cfn-lint's bundle: all regions, SAM's types and more constraints. As a source it is called `enhanced`
    #[arg(long)]
    enhanced: bool,

    /// Download from a mirror; {region} in the address stands for the region's name
    #[arg(long, value_name = "URL")]
    url: Option<String>,

    /// How long the server may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,

    /// How often to try again after a time-out, a broken connection or a server error
    #[arg(long, value_name = "COUNT", default_value_t = 3, value_parser = clap::value_parser!(u32).range(..=10))]
    retries: u32,

    #[command(flatten)]
    config: ConfigFlags,
}

impl Fetch {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let cache = Cache::locate()?;
        let regions = self.regions(&cache)?;
        if regions.len() > 1 && regions.contains(ENHANCED) && self.url.is_some() {
            let hint = "fetch each with its own --url".to_owned();
            return Err(Diagnostic::new("one --url cannot serve both the bundle and a region").hint(hint).into());
        }
        if regions.len() > 1 && self.url.as_ref().is_some_and(|url| !url.contains(PLACEHOLDER)) {
            return Err(Diagnostic::new(format!("--url needs {PLACEHOLDER} in it to serve several regions")).into());
        }
        let fetcher = Fetcher::new(self.url, Duration::from_secs(self.timeout), self.retries);
        let mut errors = Vec::new();
        for region in &regions {
            let what = if region == ENHANCED { "the enhanced bundle" } else { region };
            match with_progress(&fetcher, region, &cache, console) {
                Ok(Fetched::Unchanged) => console.status(&format!("{what} is up to date")),
                Ok(Fetched::Stored(schemas)) => {
                    let (schemas, zip) = (text::count(schemas, "schema"), cache.zip(region).display().to_string());
                    console.status(&format!("Fetched {schemas} of {what} into {}", text::terminal(&zip)));
                }
                Err(error) => {
                    let kept = if cache.zip(region).exists() { "keeps its earlier zip" } else { "is not fetched" };
                    errors.push(Diagnostic { message: format!("{}; {what} {kept}", error.message), ..error });
                }
            }
        }
        Error::unless_empty(errors).map(|()| Verdict::Clean)
    }

    /// The regions to fetch. The first of these that is not empty is used: the regions on the command line, the regions
    /// that the project reads from the cache, and everything in the cache. The fallback is the enhanced bundle.
    fn regions(&self, cache: &Cache) -> Result<BTreeSet<String>> {
        let malformed = self.regions.iter().filter(|region| !source::is_region(region) && *region != ENHANCED);
        Error::unless_empty(malformed.map(|region| source::no_region_name(region)).collect())?;
        let mut names = BTreeSet::from_iter(self.regions.iter().cloned());
        names.extend(self.enhanced.then(|| ENHANCED.to_owned()));
        if !names.is_empty() {
            return Ok(names);
        }
        let (config, has_bundle) = (self.config.get()?, cache.zip(ENHANCED).exists());
        names.extend(config.sources.iter().filter_map(|source| schemas::cached_region(source)).map(str::to_owned));
        let is_bundle = |source: &PathBuf| schemas::cached_region(source).is_none_or(|name| name == ENHANCED);
        let reads_bundle =
            || schemas::default_sources(&config.regions).is_ok_and(|sources| sources.iter().any(is_bundle));
        if config.sources.is_empty() && !config.regions.is_empty() && reads_bundle() {
            names.insert(ENHANCED.to_owned());
        }
        // With the bundle as its source, a project's regions only select within the bundle, and need no download.
        if !names.contains(ENHANCED) {
            names.extend(config.regions.iter().cloned());
        }
        if names.is_empty() {
            names.extend(cache.regions().into_iter().chain(has_bundle.then(|| ENHANCED.to_owned())));
        }
        if names.is_empty() {
            names.insert(ENHANCED.to_owned());
        }
        Ok(names)
    }
}

fn with_progress(fetcher: &Fetcher, region: &str, cache: &Cache, console: &Console) -> Result<Fetched, Diagnostic> {
    let bar = console.progress("{spinner} {msg} {wide_bar} {bytes}/{total_bytes}");
    bar.set_message(region.to_owned());
    let fetched = fetcher.fetch(region, cache, &|event| match event {
        FetchEvent::Started(length) => {
            bar.set_position(0);
            length.map_or_else(|| bar.unset_length(), |length| bar.set_length(length));
        }
        FetchEvent::Received(bytes) => bar.inc(bytes),
        FetchEvent::Retrying(error) => {
            let warning =
                Diagnostic { message: format!("{}; trying again", error.message), hint: None, ..error.clone() };
            bar.suspend(|| console.warnings(&[warning]));
        }
    });
    bar.finish_and_clear();
    fetched
}

//! The flags of every command that reads schemas, and how they combine with the configuration file and the cache.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::Console;
use super::bindings::repeated;
use super::carried::CarriedBundle;
use super::config::{self, Config};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::catalog::source::cache::ENHANCED;
use crate::catalog::source::{self, Cache};
use crate::catalog::{Catalog, Input, Wanted};
use crate::languages::{self, Emit};

#[derive(clap::Args)]
#[command(next_help_heading = "Schemas")]
pub(super) struct SchemaFlags {
    /// Patch or drop types with an override file in cfn-lint's format (repeatable)
    #[arg(long, visible_alias = "override-spec", value_name = "FILE")]
    pub overrides: Vec<PathBuf>,

    /// Read only this region of those in the sources, such as eu-west-1 (repeatable) [default: merge all]
    #[arg(long = "region", value_name = "NAME", value_delimiter = ',')]
    regions: Vec<String>,

    /// Keep only the types that match, such as 'AWS::S3::*' (repeatable)
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Leave out the types that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Follow the schemas even where CloudFormation is known not to
    #[arg(long)]
    no_errata: bool,

    #[command(flatten)]
    config: ConfigFlags,
}

/// Which configuration file applies.
#[derive(clap::Args)]
pub(super) struct ConfigFlags {
    /// The configuration file [default: cfnforge.toml, in this folder or above]
    #[arg(long = "config", value_name = "FILE")]
    path: Option<PathBuf>,

    /// Read no configuration file
    #[arg(long, conflicts_with = "path")]
    no_config: bool,

    #[arg(skip)]
    read: OnceCell<Result<Config>>,
}

impl ConfigFlags {
    pub fn get(&self) -> Result<&Config> {
        let read = || if self.no_config { Ok(Config::default()) } else { Config::find(self.path.as_deref()) };
        self.read.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

impl SchemaFlags {
    /// The configuration file's settings, with paths that are ready to open. Without a file, the settings are empty.
    pub fn config(&self) -> Result<&Config> {
        self.config.get()
    }

    /// The outputs that `flag` names, or else the outputs in the configuration file. The list is empty if neither has
    /// any.
    pub fn emit(&self, flag: &[Emit]) -> Result<Vec<Emit>> {
        Ok(if flag.is_empty() { self.config()?.emit.clone() } else { flag.to_vec() })
    }

    /// The types to read for a command that shows the bindings of the `wanted` ones. None stands for all types, which are
    /// needed if the package's features are limited, since a type's feature then depends on the others.
    pub fn for_bindings(&self, wanted: Option<Wanted>) -> Result<Option<Wanted>> {
        let package = &self.config()?.package;
        Ok(wanted.filter(|_| !languages::ALL.iter().any(|language| language.limits_features(package))))
    }

    /// These flags as the words of a command line.
    pub fn words(&self) -> Vec<String> {
        let switches = [("--no-errata", self.no_errata), ("--no-config", self.config.no_config)];
        let words = [
            repeated("--overrides", &self.overrides),
            repeated("--region", &self.regions),
            repeated("--include", &self.include),
            repeated("--exclude", &self.exclude),
            repeated("--config", &self.config.path),
            switches.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| (*flag).to_owned()).collect(),
        ];
        words.concat()
    }

    /// Combines the `sources` on the command line with the flags and the configuration file into the input to read.
    pub fn input(&self, sources: &[PathBuf]) -> Result<Input> {
        let config = self.config()?;
        // A source that names a region overrules the configured regions, as `--region` does.
        let names_region = sources.iter().any(|source| region_of(source).is_some());
        let regions = or(&self.regions, if names_region { &[] } else { &config.regions });
        let locate = |source: &PathBuf| match config::fetched_region(source, source) {
            Some(region) => Ok(Cache::locate()?.zip(region)),
            None => Ok(source.clone()),
        };
        let mut sources = or(&sources.iter().map(locate).collect::<Result<Vec<_>>>()?, &config.sources);
        if sources.is_empty() {
            sources = default_sources(&regions)?;
        }
        let sources = without_unfetched(sources.into_iter().map(or_carried).collect(), &regions)?;
        Ok(Input {
            overrides: or(&self.overrides, &config.overrides),
            regions,
            include: or(&self.include, &config.include),
            exclude: or(&self.exclude, &config.exclude),
            no_errata: self.no_errata || config.no_errata,
            ..Input::new(sources)
        })
    }
}

fn or<T: Clone>(flag: &[T], configured: &[T]) -> Vec<T> {
    if flag.is_empty() { configured } else { flag }.to_vec()
}

fn region_of(source: &Path) -> Option<&str> {
    source.file_stem()?.to_str().filter(|stem| source::is_region(stem))
}

/// The name of the region or bundle, if a source is its zip in the cache.
pub(super) fn cached_region(source: &Path) -> Option<&str> {
    Some(region_of(source).unwrap_or(ENHANCED))
        .filter(|name| Cache::locate().is_ok_and(|cache| cache.zip(name) == source))
}

/// The sources to use if none is given. They are the first of these that exists: the fetched bundle; the fetched zips
/// of `regions`, or of any region if that is empty; and the bundle that came with the command.
pub(super) fn default_sources(regions: &[String]) -> Result<Vec<PathBuf>> {
    let carried = || CarriedBundle::find().map(|bundle| vec![bundle.zip]);
    let cache = match Cache::locate() {
        Ok(cache) => cache,
        Err(error) => return carried().ok_or(error.into()),
    };
    if cache.zip(ENHANCED).exists() {
        return Ok(vec![cache.zip(ENHANCED)]);
    }
    let zips = Vec::from_iter(or(regions, &cache.regions()).iter().map(|region| cache.zip(region)));
    let is_fetched = !zips.is_empty() && zips.iter().all(|zip| zip.exists());
    match carried() {
        Some(bundle) if !is_fetched => Ok(bundle),
        None if cache.regions().is_empty() => {
            let hint = "run `cfnforge fetch` to download AWS's schemas".to_owned();
            Err(Diagnostic::new("no schemas: no source was given, and none has been fetched").hint(hint).into())
        }
        _ => Ok(zips),
    }
}

/// Replaces the source `enhanced` with the bundle that was installed with the command, unless a bundle was fetched.
fn or_carried(source: PathBuf) -> PathBuf {
    let is_unfetched_bundle = cached_region(&source) == Some(ENHANCED) && !source.exists();
    is_unfetched_bundle.then(CarriedBundle::find).flatten().map_or(source, |bundle| bundle.zip)
}

/// Drops the sources that name a region which has not been fetched. Fails if the run needs such a region.
fn without_unfetched(sources: Vec<PathBuf>, regions: &[String]) -> Result<Vec<PathBuf>> {
    let (absent, present): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|source| cached_region(source).is_some() && !source.exists());
    let is_needed =
        |region: &&str| *region == ENHANCED || regions.is_empty() || regions.iter().any(|asked| asked == region);
    let error = |region| {
        let message = format!("{region} has not been fetched, and is no file or folder here");
        Diagnostic::new(message)
            .hint(format!("run `cfnforge fetch {}{region}`", if region == ENHANCED { "--" } else { "" }))
    };
    Error::unless_empty(
        absent.iter().filter_map(|source| cached_region(source)).filter(is_needed).map(error).collect(),
    )?;
    Ok(present)
}

/// Opens a catalog, and prints its warnings and bad files. If only some types are `wanted`, the catalog may lack the
/// others.
pub(super) fn open(input: &Input, wanted: Option<&Wanted>, console: &Console) -> Result<Catalog> {
    let open = || wanted.map_or_else(|| Catalog::open(input), |wanted| Catalog::open_wanted(input, wanted));
    let catalog = console.busy("Reading the schemas", open)?;
    console.warnings(catalog.warnings());
    console.errors(catalog.skipped());
    Ok(catalog)
}

/// Every file that was read for a catalog.
pub(super) fn files(input: &Input, catalog: &Catalog) -> Vec<PathBuf> {
    input.sources.iter().chain(&input.overrides).cloned().chain(catalog.files()).collect()
}

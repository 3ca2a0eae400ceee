//! `cfnforge.toml`: the settings of a project, so that its commands need no flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;
use toml::de::DeTable;

use super::deny;
use super::plan::PlanSettings;
use crate::base::diagnostic::{Diagnostic, Error, Origin, Position, Result};
use crate::base::{limits, text};
use crate::catalog::source::{self, file, json};
use crate::commands;
use crate::languages::{Emit, KeyOrigins, PackageOptions};
use crate::model::names::Baseline;

pub(super) const FILE_NAME: &str = "cfnforge.toml";

/// The settings of a project. Paths are relative to this file, and a flag replaces the key of its name.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Config {
    /// Schema files, saved describe-type output, zips, folders, and the names of fetched regions.
    pub sources: Vec<PathBuf>,
    /// Override files, which apply in this order.
    pub overrides: Vec<PathBuf>,
    /// The regions to read, of those that the sources name.
    pub regions: Vec<String>,
    /// Globs of the type names to keep.
    pub include: Vec<String>,
    /// Globs of the type names to leave out.
    pub exclude: Vec<String>,
    /// Follow the schemas even where CloudFormation is known not to.
    pub no_errata: bool,
    /// The folder that `build` writes to.
    pub output: Option<PathBuf>,
    /// The outputs that `build` writes; without this key, the default ones.
    #[serde(deserialize_with = "some_outputs")]
    pub emit: Vec<Emit>,
    /// An earlier spec whose type names to keep.
    pub baseline: Option<PathBuf>,
    /// An earlier output folder or spec whose users `build` must not break. It may be `output` itself.
    pub compatible_with: Option<PathBuf>,
    /// Globs of the types for which `build` drops what is kept, although that breaks their users.
    pub allow_break: Vec<String>,
    /// The spec's `ResourceSpecificationVersion`.
    pub spec_version: Option<String>,
    /// The name of each language's package, unless its table under `package` has a `name`.
    pub crate_name: Option<String>,
    /// Leave out of a build the types that have handlers but none for create, unless they are already published.
    pub only_creatable: bool,
    /// What the generated packages say about themselves.
    pub package: PackageOptions,
    /// Other names for property types, in the spec and in every language. A key is `Vendor::Service::Resource.Type`.
    #[serde(rename = "renames")]
    #[schemars(with = "BTreeMap<String, String>")]
    written_renames: BTreeMap<Spanned<String>, String>,
    /// The checked renames.
    #[serde(skip)]
    pub renames: Baseline,
    /// The report's codes and severities on which `build` exits 1.
    #[schemars(with = "Vec<String>")]
    pub deny: Vec<Spanned<String>>,
    /// The settings of `plan`.
    pub plan: PlanSettings,
    /// The file that these settings were read from.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

fn some_outputs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Emit>, D::Error> {
    let outputs = Some(Vec::deserialize(deserializer)?).filter(|outputs| !outputs.is_empty());
    outputs.ok_or_else(|| de::Error::custom("`emit` lists no output; leave it out to write the default ones"))
}

impl Config {
    /// Reads the `named` configuration file, or else the nearest `cfnforge.toml` in the working folder or above it. If
    /// there is no file, the settings are empty. The paths in the result are ready to open.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
        let above = |levels| std::iter::repeat_n("..", levels).chain([FILE_NAME]).collect::<PathBuf>();
        let path = named.map(Path::to_owned).or_else(|| (0..depth).map(above).find(|path| path.is_file()));
        path.map_or_else(|| Ok(Self::default()), |path| Self::read(&path))
    }

    fn read(path: &Path) -> Result<Self> {
        let content = file::read_text(path, limits::CONFIG_BYTES)?;
        let mut config: Self = toml::from_str(&content).map_err(|error| diagnostic(path, &content, &error))?;
        if let Some(region) = config.regions.iter().find(|region| !source::is_region(region)) {
            return Err(Diagnostic { file: Some(path.display().to_string()), ..source::no_region_name(region) }.into());
        }
        let line_starts = Vec::from_iter([0].into_iter().chain(content.match_indices('\n').map(|(end, _)| end + 1)));
        let origin = |offset: usize| {
            let line = line_starts.partition_point(|&start| start <= offset);
            let (_, column) = file::position_after(&content[line_starts[line - 1]..offset]);
            Origin { file: path.display().to_string(), position: Position { line, column } }
        };
        for name in &config.deny {
            deny::check(name.get_ref()).map_err(|error| error.at_origin(Some(&origin(name.span().start))))?;
        }
        let faults = config.written_renames.iter().filter_map(|(key, name)| {
            config.renames.add_rename(key.get_ref(), name, Some(origin(key.span().start))).err()
        });
        Error::unless_empty(faults.collect())?;
        config.package.origins = package_origins(&content, origin);
        let folder = path.parent().unwrap_or(Path::new(""));
        for path in config
            .overrides
            .iter_mut()
            .chain(&mut config.output)
            .chain(&mut config.baseline)
            .chain(&mut config.compatible_with)
            .chain(&mut config.package.readme)
        {
            *path = folder.join(&path);
        }
        for source in &mut config.sources {
            let beside = folder.join(&source);
            *source = fetched_region(source, &beside)
                .map_or(Ok(beside), |region| source::Cache::locate().map(|cache| cache.zip(region)))?;
        }
        Ok(Self { file: Some(path.to_owned()), ..config })
    }

    /// The type names to use: those of the spec that `flag` or else this file names, and the renames.
    pub fn type_names(&self, flag: Option<&PathBuf>) -> Result<Baseline> {
        Ok(Baseline {
            renames: self.renames.renames.clone(),
            ..commands::read_baseline(flag.or(self.baseline.as_ref()))?
        })
    }
}

/// Finds the keys of `[package]` and of the tables in it.
fn package_origins(content: &str, origin: impl Fn(usize) -> Origin) -> KeyOrigins {
    let (mut origins, root) = (KeyOrigins::new(), DeTable::parse(content).map(Spanned::into_inner).unwrap_or_default());
    let package = root.get("package").and_then(|package| package.get_ref().as_table());
    for (key, value) in package.into_iter().flatten() {
        origins.insert(key.get_ref().to_string(), origin(key.span().start));
        for inner in value.get_ref().as_table().into_iter().flat_map(|table| table.keys()) {
            origins.insert(format!("{}.{}", key.get_ref(), inner.get_ref()), origin(inner.span().start));
        }
    }
    origins
}

/// The region or bundle that a source names. None if a file or folder exists at `path`, since that takes precedence.
pub(super) fn fetched_region<'a>(source: &'a Path, path: &Path) -> Option<&'a str> {
    source.to_str().filter(|name| (source::is_region(name) || *name == source::cache::ENHANCED) && !path.exists())
}

fn diagnostic(path: &Path, content: &str, error: &toml::de::Error) -> Diagnostic {
    let cause = error.message().trim_end();
    let (before, after) = content.split_at(content.floor_char_boundary(error.span().map_or(0, |span| span.start)));
    let (line, column) = file::position_after(before);
    let hint = if cause.contains("expected a sequence") {
        Some(r#"write a list, as in ["one"]"#.to_owned())
    } else if cause.contains("map, expected a string") {
        Some(r#"put the whole key in quotes, as in "Vendor::Service::Resource.Type" = "Name""#.to_owned())
            .filter(|_| before.contains("[renames"))
    } else if names_top_level_key(cause) {
        Some("move this key above the first [table]".to_owned())
    } else if cause.contains("escape") || cause.contains("unicode") {
        Some("write paths with `/`, or in single quotes".to_owned())
    } else if before.lines().last().is_some_and(|line| line.starts_with("```")) {
        Some("remove the Markdown fence".to_owned())
    } else if after.starts_with(['“', '‘']) {
        Some("strings take straight quotes".to_owned())
    } else {
        json::misspelling(cause)
    };
    let message = text::abbreviate(cause, 400).replacen("unknown field", "unknown key", 1);
    Diagnostic::in_file(path.display(), message).at(line, column).hint(hint)
}

/// Whether an error is about an unknown key that belongs at the top of the file. TOML puts a key that follows a table's
/// header into that table.
fn names_top_level_key(cause: &str) -> bool {
    let key = cause.strip_prefix("unknown field `").and_then(|rest| rest.split('`').next());
    key.is_some_and(|key| schemars::schema_for!(Config).as_value()["properties"].get(key).is_some())
}

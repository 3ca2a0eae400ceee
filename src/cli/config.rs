//! `cfnforge.toml`: the settings of a project, so that its commands need no flags.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::deny;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{limits, text};
use crate::catalog::source::{self, file, json};
use crate::languages::Emit;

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
    /// The name of the bindings crate.
    pub crate_name: Option<String>,
    /// The report's codes and severities on which `build` exits 1.
    #[schemars(with = "Vec<String>")]
    pub deny: Vec<Spanned<String>>,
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
        path.map_or_else(|| Ok(Self::default()), |path| Ok(Self::read(&path)?))
    }

    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let content = file::read_text(path, limits::CONFIG_BYTES)?;
        let mut config: Self = toml::from_str(&content).map_err(|error| diagnostic(path, &content, &error))?;
        if let Some(region) = config.regions.iter().find(|region| !source::is_region(region)) {
            return Err(Diagnostic { file: Some(path.display().to_string()), ..source::no_region_name(region) });
        }
        for name in &config.deny {
            let (line, column) = file::position_after(&content[..name.span().start]);
            let in_file = |error| Diagnostic { file: Some(path.display().to_string()), ..error }.at(line, column);
            deny::check(name.get_ref()).map_err(in_file)?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        for path in config
            .overrides
            .iter_mut()
            .chain(&mut config.output)
            .chain(&mut config.baseline)
            .chain(&mut config.compatible_with)
        {
            *path = folder.join(&path);
        }
        for source in &mut config.sources {
            let beside = folder.join(&source);
            *source = fetched_region(source, &beside)
                .map_or(Ok(beside), |region| Ok(source::Cache::locate()?.zip(region)))?;
        }
        Ok(Self { file: Some(path.to_owned()), ..config })
    }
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

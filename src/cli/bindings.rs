//! The flags that affect the generated bindings, other than the flags that select schemas. `build` and `convert` must
//! be given the same values.

use std::ffi::OsStr;
use std::path::PathBuf;

use super::config::Config;
use crate::base::diagnostic::Result;
use crate::commands;
use crate::commands::inputs::InputFiles;
use crate::outputs::BuildOptions;

#[derive(clap::Args)]
pub(super) struct BindingFlags {
    /// Keep the type names of this earlier spec, in the spec and in Rust
    #[arg(long, value_name = "SPEC")]
    baseline: Option<PathBuf>,

    /// Break no user of this earlier output folder or spec: keep what was removed or changed since, and write model.json
    #[arg(long, value_name = "RELEASE")]
    compatible_with: Option<PathBuf>,

    /// Drop what is kept for the types that match, such as 'AWS::OpsWorks::*', although that breaks their users
    /// (repeatable)
    #[arg(long, value_name = "GLOB")]
    allow_break: Vec<String>,

    /// The name of every language's package [default: the names in cfnforge.toml, or else cfn-resources]
    #[arg(long, value_name = "NAME")]
    crate_name: Option<String>,

    /// Leave out the types that have handlers but none for create, unless they are already published
    #[arg(long)]
    only_creatable: bool,
}

impl BindingFlags {
    /// The build options. Each comes from its flag, or else from the configuration file, or else from the default.
    pub fn options(&self, config: &Config) -> Result<BuildOptions> {
        let default = BuildOptions::default();
        let release = self.compatible_with.as_ref().or(config.compatible_with.as_ref());
        let mut package = config.package.clone();
        if self.crate_name.is_some() {
            package.forget_names();
        }
        Ok(BuildOptions {
            first_version: package.version.unwrap_or(default.first_version),
            package,
            only_creatable: self.only_creatable || config.only_creatable,
            crate_name: self.crate_name.as_ref().or(config.crate_name.as_ref()).unwrap_or(&default.crate_name).clone(),
            baseline: config.type_names(self.baseline.as_ref())?,
            compatible_with: release.map(commands::read_release).transpose()?,
            allow_break: if self.allow_break.is_empty() { &config.allow_break } else { &self.allow_break }.clone(),
            ..default
        })
    }

    /// The input files that no output may replace: the configuration file and the baseline. The earlier release is not
    /// listed, since the new release may overwrite it. Neither is a baseline that is part of the earlier release.
    pub fn inputs(&self, config: &Config) -> InputFiles {
        let release = self.compatible_with.as_ref().or(config.compatible_with.as_ref());
        let is_apart = |baseline: &&PathBuf| release.is_none_or(|release| !baseline.starts_with(release));
        let mut inputs = InputFiles::default();
        inputs
            .add(self.baseline.as_ref().or(config.baseline.as_ref()).filter(is_apart).into_iter().chain(&config.file));
        inputs
    }

    /// These flags as the words of a command line.
    pub fn words(&self) -> Vec<String> {
        let words = [
            repeated("--baseline", &self.baseline),
            repeated("--compatible-with", &self.compatible_with),
            repeated("--allow-break", &self.allow_break),
            repeated("--crate-name", &self.crate_name),
            Vec::from_iter(self.only_creatable.then(|| "--only-creatable".to_owned())),
        ];
        words.concat()
    }
}

/// The words of a repeatable flag: the flag, and then a value, for each value.
pub(super) fn repeated(flag: &str, values: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<String> {
    values.into_iter().flat_map(|value| [flag.to_owned(), value.as_ref().display().to_string()]).collect()
}

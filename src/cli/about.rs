//! `cfnforge schema` and `cfnforge completions`, which describe the tool itself.

use clap::CommandFactory;
use schemars::schema_for;

use super::config::Config;
use super::{Cli, Console, Verdict};
use crate::base::diagnostic::Result;
use crate::base::json_text;
use crate::catalog::overrides;
use crate::emit::{legacy, report};
use crate::{diff, ir, template};

/// Print the JSON Schema of one of cfnforge's own file formats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cfnforge schema report > report.schema.json")]
pub(super) struct SchemaCommand {
    /// The format to describe
    format: FileFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FileFormat {
    /// ir.json
    Ir,
    /// model.json, and the output of explain --format json for a type
    Model,
    /// spec.residue.json
    Residue,
    /// report.json
    Report,
    /// regions.json
    Regions,
    /// The output of diff --format json
    Diff,
    /// The output of validate --format json
    Findings,
    /// The output of plan --format json
    Plan,
    /// An override file
    Overrides,
    /// cfnforge.toml
    Config,
}

impl SchemaCommand {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        console.result(&json_text::pretty(&match self.format {
            FileFormat::Ir => schema_for!(ir::Registry),
            FileFormat::Model => schema_for!(crate::model::Model),
            FileFormat::Residue => schema_for!(legacy::Residue),
            FileFormat::Report => schema_for!(report::Report),
            FileFormat::Regions => schema_for!(crate::emit::regions::RegionsFile<'_>),
            FileFormat::Diff => schema_for!(diff::DiffReport),
            FileFormat::Findings => schema_for!(template::render::FindingsFile<'_>),
            FileFormat::Plan => schema_for!(crate::change_set::ChangeSet),
            FileFormat::Overrides => schema_for!(overrides::file::OverrideFile<'_>),
            FileFormat::Config => schema_for!(Config),
        }))?;
        Ok(Verdict::Clean)
    }
}

/// Print the script that completes cfnforge's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(cfnforge completions bash)")]
pub(super) struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
        console.result(&String::from_utf8_lossy(&script))?;
        Ok(Verdict::Clean)
    }
}

//! `cfnforge plan`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{json_text, text};
use crate::change_set::{ChangeSet, Gate, PlanOptions, Stacks, render};
use crate::commands::plan::plan;
use crate::commands::validate::{self, ParameterValues, Template};

const EXAMPLES: &str = "\
Examples:
  cfnforge plan released/stack.yaml stack.yaml --parameters live.json
  cfnforge plan released/ cdk.out --ignore-assets --format markdown
  cfnforge plan snapshots/ cdk.out --fail-on change
  git show main:stack.yaml | cfnforge plan - stack.yaml --fail-on replacement --allow-replacement 'TaskDefinition*'

Exit status: 0 compared; 1 with --fail-on, such a change was found; 2 a template, a parameter file or a schema could not be read.";

/// Say what deploying new templates over old ones would update, replace or delete, without asking AWS
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Plan {
    /// The deployed template, a folder of templates, a cdk.out folder, or - for standard input
    old: PathBuf,

    /// The template or folder to deploy
    new: PathBuf,

    /// A schema file, saved describe-type output, a zip or a folder (repeatable)
    #[arg(short, long = "schemas", value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The parameter values of both sides, in a file for the AWS CLI, CodePipeline or Git sync
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,

    /// The parameter values of the old side, if they are not the same
    #[arg(long, value_name = "FILE")]
    old_parameters: Option<PathBuf>,

    /// How to print the changes
    #[arg(long, default_value = "text")]
    format: Format,

    /// Exit with status 1 if there is such a change
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<Gate>,

    /// Let this resource be replaced or removed: a glob of LogicalId or Stack/LogicalId (repeatable)
    #[arg(long, value_name = "ID")]
    allow_replacement: Vec<String>,

    /// Treat the types that match as holding data, beside the built-in ones (repeatable)
    #[arg(long, value_name = "GLOB")]
    stateful: Vec<String>,

    /// Leave out the hashes of the CDK's assets
    #[arg(long)]
    ignore_assets: bool,

    #[command(flatten)]
    schemas: SchemaFlags,
}

/// The table `plan` of the configuration file. The flags of the same names add to these lists.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PlanSettings {
    /// Globs of the resources that may be replaced or removed, as `LogicalId` or `Stack/LogicalId`.
    allow_replacement: Vec<String>,
    /// Globs of the types that hold data, beside the built-in ones.
    stateful: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For scripts; `cfnforge schema plan` describes it
    Json,
    /// For a pull request
    Markdown,
}

impl Plan {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        if self.old.as_os_str() == "-" && self.new.as_os_str() == "-" {
            return Err(Diagnostic::new("only one side can be read from standard input").into());
        }
        let input = self.schemas.input(&self.sources)?;
        let config = self.schemas.config()?;
        // A project may configure several regions for its bindings, and none of them is then the stack's.
        if input.regions.len() > 1 && input.regions != config.regions {
            return Err(Diagnostic::new("a stack is in one region, but `--region` names several").into());
        }
        let options = PlanOptions {
            parameters: self.parameters.map(ParameterValues::read).transpose()?.unwrap_or_default(),
            old_parameters: self.old_parameters.map(ParameterValues::read).transpose()?,
            region: input.regions.first().filter(|_| input.regions.len() == 1).cloned(),
            ignore_assets: self.ignore_assets,
            stateful: [&config.plan.stateful[..], &self.stateful].concat(),
            allow_replacement: [&config.plan.allow_replacement[..], &self.allow_replacement].concat(),
        };
        let [old, new] = Error::both(read(&self.old), read(&self.new))?;
        let wanted = validate::types_used_by(&Vec::from_iter(old.templates().chain(new.templates())));
        let catalog = schemas::open(&input, wanted.as_ref(), console)?;
        let changes = plan(&old, &new, &catalog, &options)?;

        console.result(&match self.format {
            Format::Text => render::terminal(&changes, true),
            Format::Json => json_text::pretty(&changes),
            Format::Markdown => changes.to_markdown(),
        })?;
        let provenance = Provenance::of(&input);
        provenance.show_unless_named(console);
        let type_names = changes.resources.iter().map(|resource| resource.type_name.as_str());
        provenance.suggest_fetch(
            type_names.filter(|name| catalog.resource(name).is_ok_and(|schema| schema.is_none())),
            console,
        );
        let failed = self.fail_on.filter(|gate| changes.fails(*gate));
        failed.inspect(|gate| console.status(&failure(&changes, *gate)));
        Ok(Verdict::findings_if(failed.is_some()))
    }
}

fn read(path: &Path) -> Result<Stacks> {
    if path.as_os_str() == "-" { Ok(Template::from_reader("-", std::io::stdin()).into()) } else { Stacks::read(path) }
}

/// Says why a gate failed, and how to pass it.
fn failure(changes: &ChangeSet, gate: Gate) -> String {
    if gate == Gate::Change {
        return "failed: the two sides differ".to_owned();
    }
    let ids = changes.affected().filter(|resource| resource.fails(gate)).map(|resource| resource.qualified_id());
    let ids = text::series(&text::abridged(ids, (5, 4), |rest| format!("{rest} more")), "and");
    format!("failed because of {}; if that is intended, pass `--allow-replacement ID`", text::terminal(&ids))
}

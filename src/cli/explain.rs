//! `cfnforge explain`.

use std::path::PathBuf;

use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::catalog::Wanted;
use crate::commands;
use crate::commands::explain::{ExplainOptions, codes, explain};
use crate::ir::TypeName;
use crate::languages::Emit;

/// Describe a type, a property, or a code of the report, diff or validate
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge explain AWS::S3::Bucket --schemas CloudformationSchema.zip
  cfnforge explain AWS::S3::Bucket.LifecycleConfiguration.Rules --depth 1
  cfnforge explain AWS::S3::Bucket --format json
  cfnforge explain spec-merged-union")]
pub(super) struct Explain {
    /// A type, TYPE.Property.Property, or a code [default: list the codes]
    name: Option<String>,

    /// A schema file, saved describe-type output, a zip or a folder (repeatable)
    #[arg(short, long = "schemas", visible_alias = "registry-schemas", value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// How many levels of the type tree to show
    #[arg(long, value_name = "LEVELS", default_value = "8", value_parser = clap::value_parser!(u8).range(..=64))]
    depth: u8,

    /// How to print it; JSON is in the form of model.json
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: ExplainFormat,

    /// Name types as `build` does with this --baseline
    #[arg(long, value_name = "SPEC")]
    baseline: Option<PathBuf>,

    /// Describe it as `build` publishes it with this --compatible-with, including what only that release has
    #[arg(long, value_name = "RELEASE")]
    compatible_with: Option<PathBuf>,

    /// The outputs that you publish, as for `build`; each language among them is shown too
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    emit: Vec<Emit>,

    #[command(flatten)]
    schemas: SchemaFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ExplainFormat {
    Text,
    Json,
}

impl Explain {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let name = self.name.as_deref().map(str::trim);
        let of_codes = match self.format {
            ExplainFormat::Text => name.map_or_else(|| Some(codes::list()), codes::describe),
            ExplainFormat::Json => codes::json(name),
        };
        console.result(&of_codes.map_or_else(|| self.schema(name.unwrap_or_default(), console), Ok)?)?;
        Ok(Verdict::Clean)
    }

    fn schema(&self, name: &str, console: &Console) -> Result<String> {
        let input = self.schemas.input(&self.sources);
        if !name.contains("::") && (name.contains('-') || input.is_err()) {
            let hint = codes::suggestion(name).unwrap_or_else(|| "`cfnforge explain` lists the codes".to_owned());
            let message = format!("`{}` is neither a code nor a type name", text::abbreviate(name, 200));
            return Err(Diagnostic::new(message).hint(hint).into());
        }
        let type_name = TypeName::try_from(name.split('.').next().unwrap_or(name).to_owned()).ok();
        let input = input?;
        let wanted = self.schemas.for_bindings(type_name.map(|name| Wanted::only([name].into())))?;
        let catalog = schemas::open(&input, wanted.as_ref(), console)?;
        let config = self.schemas.config()?;
        let baseline = config.type_names(self.baseline.as_ref())?;
        // The configured release does not exist before the first build.
        let release = self.compatible_with.as_ref().or(config.compatible_with.as_ref().filter(|path| path.exists()));
        let explained = explain(
            &catalog,
            name,
            &ExplainOptions {
                depth: self.depth,
                baseline,
                package: config.package.clone(),
                only_creatable: config.only_creatable,
                compatible_with: release.map(commands::read_release).transpose()?,
                allow_break: config.allow_break.clone(),
                json: self.format == ExplainFormat::Json,
                emit: self.schemas.emit(&self.emit)?,
            },
        );
        let provenance = Provenance::of(&input);
        provenance.show_unless_named(console);
        explained.map_err(|error| {
            let with_hint = |problem: &Diagnostic| {
                let hints = Vec::from_iter(problem.hint.clone().into_iter().chain(provenance.fetch_hint([name])));
                problem.clone().hint((!hints.is_empty()).then(|| hints.join(" Also, ")))
            };
            Error::of(error.diagnostics().iter().map(with_hint).collect())
        })
    }
}

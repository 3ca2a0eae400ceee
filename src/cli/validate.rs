//! `cfnforge validate`.

use std::path::PathBuf;

use super::carried::CarriedBundle;
use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::text;
use crate::commands::validate::{
    self, Finding, FindingSeverity, ParameterValues, Template, ValidateOptions, Validator,
};
use crate::template::render;

const EXAMPLES: &str = "\
Examples:
  cfnforge validate stack.yaml --schemas CloudformationSchema.zip
  cfnforge validate templates/ --schemas CloudformationSchema.zip --schemas private-types/
  cfnforge validate templates/ --region eu-west-1,cn-north-1 --fail-on warning --format github
  cfnforge validate stack.yaml --parameters production.json
  cdk synth | cfnforge validate - --ignore read-only-property

Exit status: 0 no errors, though there may be warnings; 1 errors, or with --fail-on warning any finding; 2 a template or schema could not be read.";

/// Check CloudFormation templates against the resource schemas
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Validate {
    /// JSON and YAML templates, folders to search for them, or - for standard input
    #[arg(value_name = "TEMPLATE", required = true)]
    templates: Vec<PathBuf>,

    /// A schema file, saved describe-type output, a zip or a folder (repeatable)
    #[arg(short, long = "schemas", visible_alias = "registry-schemas", value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The parameter values to check the templates with, in a file for the AWS CLI, CodePipeline or Git sync
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,

    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,

    /// Leave out the findings with this code (repeatable, or separated by commas)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Exit with status 1 if a finding has at least this severity
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,

    /// Skip the named files that are not templates, as is done in a folder; for lists of changed files
    #[arg(long)]
    skip_non_templates: bool,

    #[command(flatten)]
    schemas: SchemaFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people, with the line of each finding
    Text,
    /// For scripts
    Json,
    /// SARIF 2.1, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

impl Validate {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let parameters = self.parameters.map(ParameterValues::read).transpose()?;
        let mut options = ValidateOptions { ignore: self.ignore, regions: Vec::new(), parameters };
        options.verify()?;
        let input = self.schemas.input(&self.sources)?;
        options.regions.clone_from(&input.regions);
        let (mut templates, mut failures) = Template::find(self.templates);
        templates.retain(|template| !self.skip_non_templates || template.0.is_template());
        let catalog = schemas::open(&input, validate::wanted_types(&templates).as_ref(), console)?;
        let validator = Validator::from_catalog(&catalog, &options)?;
        let by_template = validator.check_each(&templates);
        let findings = by_template.concat();

        console.result(&match self.format {
            Format::Text => (by_template.iter().zip(&templates))
                .map(|(findings, template)| render::terminal(findings, &template.0.shown_text()))
                .collect(),
            Format::Json => render::json(&findings),
            Format::Sarif => render::sarif(&findings),
            Format::Github => render::github(&findings),
        })?;
        let errors = findings.iter().filter(|finding| finding.severity == FindingSeverity::Error).count();
        let unchecked = match templates.iter().map(|template| validator.unchecked(template)).sum() {
            0 => String::new(),
            count => format!(
                "; {} went unchecked because SAM's schemas are missing; {}",
                text::count(count, "resource"),
                match CarriedBundle::find() {
                    Some(_) => "`--schemas enhanced` has them",
                    None => "`cfnforge fetch --enhanced` downloads them",
                }
            ),
        };
        let provenance = Provenance::of(&input);
        provenance.show(console);
        let checked = templates.iter().zip(&by_template);
        let unknown = checked.flat_map(|(template, findings)| {
            findings.iter().filter_map(|finding| template.0.type_with_unknown_name(finding))
        });
        provenance.suggest_fetch(unknown, console);
        console.status(&format!(
            "checked {}: {}, {}{unchecked}",
            text::count(templates.len(), "template"),
            text::count(errors, "error"),
            text::count(findings.len() - errors, "warning"),
        ));
        let not_checked =
            |finding: &Finding| Diagnostic::in_file(&finding.file, format!("not checked: {}", finding.message));
        failures.extend(findings.iter().filter(|finding| finding.is_refusal()).map(not_checked));
        Error::unless_empty(failures)?;
        Ok(Verdict::findings_if(errors > 0 || (self.fail_on == FailOn::Warning && !findings.is_empty())))
    }
}

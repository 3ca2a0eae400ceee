//! `cfnforge diff`.

use std::path::PathBuf;

use super::schemas::SchemaFlags;
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{json_text, text};
use crate::commands::diff::{Compared, DiffAudience, DiffChange, DiffOptions, ReleaseFiles, diff_sources};
use crate::commands::validate::Template;
use crate::diff::render::Footnotes;
use crate::diff::{CODES, markdown, render};
use crate::languages::{self, Emit};

const EXAMPLES: &str = "\
Examples:
  cfnforge diff last-week.zip this-week.zip
  cfnforge diff last-week.zip this-week.zip --templates stacks --only-touching
  cfnforge diff us-east-1 eu-west-1 --include 'AWS::S3::*'
  cfnforge diff out/spec.json schemas --baseline out/spec.json --fail-on bindings
  cfnforge diff released generated --fail-on bindings,spec
  cfnforge diff old-spec.json new-spec.json --format markdown > changes.md

Exit status: 0 nothing breaks; 1 something does; 2 could not compare.";

/// Compare two sources, regions or releases by meaning, and say whom each change breaks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Diff {
    /// The earlier version: a schema file, zip, folder, fetched region, output folder or legacy spec
    old: PathBuf,

    /// The later version, in any of those forms
    new: PathBuf,

    /// Judge the bindings as if both sides were built with this --baseline
    #[arg(long, value_name = "SPEC")]
    baseline: Option<PathBuf>,

    /// How to print the changes
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: DiffFormat,

    /// What makes the command exit 1, separated by commas
    #[arg(long, value_name = "WHAT", value_delimiter = ',', default_value = "templates,bindings,deployments")]
    fail_on: Vec<FailOn>,

    /// Leave out the changes with this code (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Print only the changes that break something or need review
    #[arg(long)]
    brief: bool,

    /// Say where each change touches these templates, or those in these folders (repeatable)
    #[arg(long, value_name = "PATH")]
    templates: Vec<PathBuf>,

    /// Leave out the changes that touch none of the templates, also from the exit status
    #[arg(long, requires = "templates")]
    only_touching: bool,

    /// Also list changes to tagging metadata in text and Markdown; JSON always has them
    #[arg(long)]
    show_tagging: bool,

    /// The outputs that you publish, as for `build`; the verdict on bindings covers the languages among them
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    emit: Vec<Emit>,

    #[command(flatten)]
    schemas: SchemaFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// Valid input is now refused, or an attribute was removed
    Templates,
    /// Code against the published bindings no longer compiles
    Bindings,
    /// An update now replaces the resource, or its identifier or a default has changed
    Deployments,
    /// An entry of spec.json was removed, retyped or made required; judged only if named here
    Spec,
    /// The schemas leave open whether a change breaks anything
    Review,
    /// Any change, harmless ones too
    Change,
    /// Nothing
    None,
}

impl FailOn {
    fn is_met_by(self, change: &DiffChange) -> bool {
        match self {
            Self::Templates => change.breaks.contains(&DiffAudience::Templates),
            Self::Bindings => change.breaks.contains(&DiffAudience::Bindings),
            Self::Deployments => change.breaks.contains(&DiffAudience::Deployments),
            Self::Spec => change.breaks.contains(&DiffAudience::Spec),
            Self::Review => change.review,
            Self::Change => true,
            Self::None => false,
        }
    }
}

impl Diff {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        self.check_codes()?;
        let baseline = self.schemas.config()?.type_names(self.baseline.as_ref())?;
        let mut emit = self.schemas.emit(&self.emit)?;
        // The old side may be an output folder, or the spec in one.
        emit.extend(self.old.ancestors().take(1 + usize::from(self.old.is_file())).flat_map(languages::packages_in));
        let (templates, failures) = Template::find(&self.templates);
        Error::unless_empty(failures)?;
        // The `--baseline` flag overrules the type names that a spec has. A configured baseline does not.
        let options = DiffOptions {
            baseline,
            emit,
            templates: templates.into(),
            renames_specs: self.baseline.is_some(),
            judges_spec: self.fail_on.iter().any(|on| matches!(on, FailOn::Spec)),
        };
        let [old, new] = [&self.old, &self.new].map(|source| self.schemas.input(std::slice::from_ref(source)));
        let (old, new) = (old?, new?);
        let Compared { mut report, warnings } = console.busy("Comparing", || diff_sources(&old, &new, &options))?;
        console.warnings(&warnings);
        // A release was built with the configured overrides already, so skipping them is no surprise. An `--overrides`
        // flag is skipped for a release too, and that needs a warning.
        for release in [&old, &new]
            .into_iter()
            .filter(|side| !self.schemas.overrides.is_empty() && ReleaseFiles::of(side).is_some())
        {
            let message = "is an earlier build, so no override file applies to it";
            console.warnings(&[Diagnostic::in_file(release.sources[0].display(), message)]);
        }

        report.changes.retain(|change| !self.ignore.iter().any(|code| code == change.code));
        let untouching =
            report.changes.extract_if(.., |change| self.only_touching && change.templates.is_empty()).count();
        let fails = report.changes.iter().any(|change| self.fail_on.iter().any(|on| on.is_met_by(change)));
        let hides_tagging = !self.show_tagging && !matches!(self.format, DiffFormat::Json);
        let footnotes = Footnotes {
            untouching,
            templates: options.templates.len(),
            ..Footnotes::take(&mut report, hides_tagging, self.brief)
        };
        console.result(&match self.format {
            DiffFormat::Text => render::terminal(&report, footnotes),
            DiffFormat::Json => json_text::pretty(&report),
            DiffFormat::Markdown => markdown::report(&report, footnotes),
        })?;
        Ok(Verdict::findings_if(fails))
    }

    fn check_codes(&self) -> Result<()> {
        let known = || CODES.iter().map(|rule| rule.code);
        let unknown = self.ignore.iter().filter(|code| !known().any(|known| known == *code));
        let complain = |code: &String| {
            Diagnostic::new(format!("`{code}` is no code of diff")).hint(text::suggestion(code, known()))
        };
        Error::unless_empty(unknown.map(complain).collect())
    }
}

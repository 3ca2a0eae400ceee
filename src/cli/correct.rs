//! `cfnforge correct`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::commands;
use crate::emit::legacy::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};

/// Mend an existing spec where the schemas show it to be wrong or incomplete
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge correct CloudFormationResourceSpecification.json us-east-1.zip -o corrected
  cfnforge correct spec.json schemas --include 'AWS::ECS::*' -o corrected
  cfnforge correct spec.json schemas --skip deprecated-property --pin 'AWS::S3::Bucket.Rule/ObjectSize*' -o corrected")]
pub(super) struct Correct {
    /// The spec to mend, such as AWS's or the CDK's
    spec: PathBuf,

    /// Schema files, saved describe-type output, zips and folders
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The folder to write spec.json and spec.patch.json to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Make only these kinds of correction
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind())]
    only: Vec<CorrectionKind>,

    /// Do not make these kinds of correction
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind(), hide_possible_values = true)]
    skip: Vec<CorrectionKind>,

    /// Keep what matches as it is: TYPE, TYPE.PROPERTY_TYPE, or either followed by /PROPERTY
    #[arg(long, value_name = "GLOB")]
    pin: Vec<String>,

    /// Replace files that cfnforge did not write or that were edited since, and the folder's history
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    schemas: SchemaFlags,
}

impl Correct {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let spec = commands::read_spec(&self.spec)?;
        let input = self.schemas.input(&self.sources)?;
        let catalog = schemas::open(&input, None, console)?;
        Provenance::of(&input).show(console);
        let files = schemas::files(&input, &catalog);
        let loaded = console.busy("Reading the schemas", || catalog.load())?;
        let renames = self.schemas.config()?.renames.clone();
        let options = CorrectOptions { only: self.only, skip: self.skip, pin: self.pin, renames };
        let mut corrected = spec.correct_with(&loaded.registry, &options)?;
        corrected.output.set_force(self.force);
        corrected.output.inputs_mut().add(files.iter().chain(&self.schemas.config()?.file));
        console.warnings(corrected.output.warnings());
        corrected.output.write_to(&self.output)?;
        account(&corrected.corrections).iter().for_each(|line| console.status(&text::terminal(line)));
        let folder = self.output.display().to_string();
        console.status(&format!(
            "Corrected or added {}; wrote {}",
            text::count(corrected.changed_types, "type"),
            text::terminal(&folder)
        ));
        Ok(Verdict::Clean)
    }
}

fn kind() -> impl TypedValueParser<Value = CorrectionKind> {
    let kinds = || CorrectionKind::ALL.iter().copied();
    PossibleValuesParser::new(kinds().map(CorrectionKind::name))
        .try_map(move |name| kinds().find(|kind| kind.name() == name).ok_or("no such kind"))
}

/// The lines of the summary: each difference that was left uncorrected, and then a count for each kind of correction.
fn account(corrections: &[Correction]) -> Vec<String> {
    let with = |outcome| corrections.iter().filter(move |correction| correction.outcome == outcome);
    let mut lines = Vec::new();
    for (outcome, label) in [(CorrectionOutcome::LeftAlone, "Left alone"), (CorrectionOutcome::Pinned, "Pinned")] {
        lines.extend(with(outcome).map(|correction| format!("{label}: {} {}", correction.path(), correction.reason)));
    }
    for (outcome, note) in [(CorrectionOutcome::Made, ""), (CorrectionOutcome::Skipped, " (skipped)")] {
        let counts = CorrectionKind::ALL
            .iter()
            .map(|&kind| (with(outcome).filter(|correction| correction.kind == kind).count(), kind));
        let found = counts.filter(|(count, _)| *count > 0);
        lines.extend(found.map(|(count, kind)| format!("{:>7}  {kind}{note}", text::thousands(count))));
    }
    lines
}

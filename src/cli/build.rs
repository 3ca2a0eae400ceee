//! `cfnforge build`.

use std::path::{Path, PathBuf};

use super::bindings::BindingFlags;
use super::config::Config;
use super::deny::Denied;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict, deny};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{shell, text};
use crate::catalog::Catalog;
use crate::catalog::{Filter, Input};
use crate::commands::{self, FolderLock, StaleFile};
use crate::emit::report::Totals;
use crate::ir::loss::Loss;
use crate::languages::{self, Emit};
use crate::model::history::codes::NOUNS;
use crate::outputs::BuildOptions;

/// How many stale files are spelled out.
const SHOWN: usize = 10;

/// Compile schemas into a spec, a report, the IR, Rust bindings and an editor schema
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge build CloudformationSchema.zip -o out
  cfnforge build us-east-1.zip my-types --emit rust --include 'AWS::S3::*' --include 'My::*' -o out
  cfnforge build my-types --emit spec,report --deny schema-fault -o out
  cfnforge build my-types --compatible-with out -o out
  cfnforge build my-types --baseline released/spec.json --check -o out")]
pub(super) struct Build {
    /// Schema files, saved describe-type output, zips and folders [default: those in cfnforge.toml, or else the fetched regions]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The folder to write to [default: `output` in cfnforge.toml]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// The outputs to write, separated by commas [default: spec,report,ir,rust,template-schema]
    #[arg(long, value_name = "OUTPUT", value_delimiter = ',')]
    emit: Vec<Emit>,

    #[command(flatten)]
    bindings: BindingFlags,

    /// Write nothing, and exit 1 if the folder is out of date
    #[arg(long)]
    check: bool,

    /// Exit 1 if the report has this code or severity: schema-fault, lost-type, lost-constraint, note (repeatable)
    #[arg(long, value_name = "CODE|SEVERITY", value_delimiter = ',')]
    deny: Vec<String>,

    /// The spec's ResourceSpecificationVersion [default: 0.0.0]
    #[arg(long, value_name = "VERSION")]
    spec_version: Option<String>,

    /// Leave bad files out, build the rest and exit 1
    #[arg(long)]
    keep_going: bool,

    /// Replace files that cfnforge did not write or that were edited since, and the folder's history
    #[arg(long, conflicts_with = "check")]
    force: bool,

    #[command(flatten)]
    schemas: SchemaFlags,
}

impl Build {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        let config = self.schemas.config()?;
        self.deny.iter().try_for_each(|name| deny::check(name))?;
        let configured = config.deny.iter().map(|name| name.get_ref().clone());
        let deny = if self.deny.is_empty() { configured.collect() } else { self.deny.clone() };
        let Some(target) = self.output.as_ref().or(config.output.as_ref()) else {
            let hint = "give -o DIR, or set `output` in cfnforge.toml".to_owned();
            return Err(Diagnostic::new("no output folder").hint(hint).into());
        };
        let shown = target.display().to_string();
        let folder = text::terminal(&shown);
        let lock =
            || FolderLock::acquire(target, || console.status(&format!("Waiting for another run to leave {folder}")));
        // The folder may be the earlier release too, so no other run may change it between reading and writing.
        let early_lock = (!self.check && target.is_dir()).then(lock).transpose()?;
        let options = self.options(config)?;
        options.compatible_with.iter().for_each(|release| console.warnings(release.warnings()));
        console.warnings(&idle_breaks(&options)?);
        let input = Input { keep_going: self.keep_going, ..self.schemas.input(&self.sources)? };
        let catalog = schemas::open(&input, None, console)?;

        let (mut totals, mut denied, mut kept) = (Totals::default(), Denied::default(), [0; NOUNS.len()]);
        let on_loss = |loss: Loss| {
            totals.add(&loss);
            denied.add(&loss, &deny);
            NOUNS.iter().position(|(kind, ..)| kind.explanation.code == loss.code).inspect(|&index| kept[index] += 1);
        };
        let types = text::count(catalog.names().len(), "resource type");
        let task = format!("Compiling {types}");
        let mut stale = Vec::new();
        if self.check {
            stale = console.busy(&task, || commands::stale_in(&catalog, &options, target, on_loss))?;
            match &stale[..] {
                [] => console.status(&format!("Compiled {types}; {folder} is up to date")),
                stale => show_stale(stale, console)?,
            }
        } else {
            let (lock, mut inputs) = (early_lock.map_or_else(lock, Ok)?, self.bindings.inputs(config));
            inputs.add(input.sources.iter().chain(&input.overrides));
            let files = console.busy(&task, || commands::build_locked(&catalog, &options, &lock, inputs, on_loss))?;
            console.status(&format!("Compiled {types} into {} in {folder}", text::count(files, "file")));
        }
        if options.compatible_with.is_some() {
            console.warnings(filtered_out(&catalog, &options)?.as_slice());
            console.status(&kept_summary(kept));
        }
        if options.emit.contains(&Emit::Report) {
            console.status(&format!("Report: {totals}"));
        }
        if !catalog.skipped().is_empty() {
            console.status(&format!("Left out {}", text::count(catalog.skipped().len(), "bad file")));
        }
        let has_findings = denied.show(console) || !stale.is_empty() || !catalog.skipped().is_empty();
        if !self.check && !has_findings {
            console.status(&format!("Next: {}", text::terminal(&next_step(&options, &catalog, target))));
        }
        Ok(Verdict::findings_if(has_findings))
    }

    fn options(&self, config: &Config) -> Result<BuildOptions> {
        let default = self.bindings.options(config)?;
        Ok(BuildOptions {
            emit: Some(self.schemas.emit(&self.emit)?).filter(|emit| !emit.is_empty()).unwrap_or(default.emit),
            spec_version: self.spec_version.clone().or(config.spec_version.clone()).unwrap_or(default.spec_version),
            force: self.force,
            ..default
        })
    }
}

/// Warns of each `--allow-break` that can have no effect.
fn idle_breaks(options: &BuildOptions) -> Result<Vec<Diagnostic>> {
    Ok(match (&options.compatible_with, &options.allow_break[..]) {
        (_, []) => Vec::new(),
        (None, _) => vec![Diagnostic::new("--allow-break has no effect without --compatible-with")],
        (Some(release), globs) => {
            Filter::new(globs, &[])?.idle_globs(&Vec::from_iter(release.type_names().map(|name| &**name)))
        }
    })
}

/// Warns that the new release lacks types of the earlier one because of a filter.
fn filtered_out(catalog: &Catalog, options: &BuildOptions) -> Result<Option<Diagnostic>> {
    let names = commands::filtered_out(catalog, options)?;
    Ok(names.first().map(|first| {
        let count = text::count(names.len(), "type");
        Diagnostic::new(format!("the filters drop {count} of the earlier release, such as {first}"))
            .hint("this output has no history of them, so do not publish it in place of that release".to_owned())
    }))
}

fn kept_summary(counts: [usize; NOUNS.len()]) -> String {
    let counted = NOUNS.iter().zip(counts).filter(|(_, count)| *count > 0);
    let parts: Vec<_> = counted
        .map(|((_, one, many), count)| format!("{} {}", text::thousands(count), if count == 1 { one } else { many }))
        .collect();
    format!("Kept for earlier releases: {}", if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") })
}

fn show_stale(stale: &[StaleFile], console: &Console) -> Result<()> {
    for file in stale.iter().take(SHOWN) {
        console.result(&format!("{}\n", file.problem))?;
        file.excerpt.iter().try_for_each(|line| console.result(&format!("  {line}\n")))?;
    }
    console.result(&format!("{} out of date; run the same command without --check\n", text::count(stale.len(), "file")))
}

/// A suggestion of what to do next, for the output that the user most likely wants.
fn next_step(options: &BuildOptions, catalog: &Catalog, folder: &Path) -> String {
    let type_names = Vec::from_iter(catalog.names().filter(|name| !name.is_placeholder()));
    if let Some(language) = languages::among(&options.emit).next().filter(|_| !type_names.is_empty()) {
        language.install_hint(&folder.join(language.folder()), &type_names)
    } else if options.emit.contains(&Emit::Report) {
        format!("open {}", shell::word(&folder.join("report.html").to_string_lossy()))
    } else {
        "the same command with --check tells when this is out of date".to_owned()
    }
}

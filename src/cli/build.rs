//! `cfnforge build`.

use std::path::{Path, PathBuf};

use super::bindings::BindingFlags;
use super::config::Config;
use super::deny::Denied;
use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::uncreatable::Uncreatable;
use super::{Console, Verdict, deny, release_summary};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::version::Version;
use crate::base::{shell, text};
use crate::catalog::Catalog;
use crate::catalog::{Filter, Input};
use crate::commands::{self, FolderLock, OnType, PreparedBuild, StaleFile};
use crate::emit::Scope;
use crate::emit::report::Totals;
use crate::ir::loss::{Loss, Severity};
use crate::languages::{self, Emit};
use crate::model::history::codes::NOUNS;
use crate::outputs::BuildOptions;

/// The most stale files that `--check` shows in detail.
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
    /// Schema files, saved describe-type output, zips and folders [default: those in cfnforge.toml, or else AWS's, as fetched or installed]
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

    /// The version of this release [default: worked out from what changed since --compatible-with]
    #[arg(long, value_name = "X.Y.Z")]
    package_version: Option<Version>,

    /// Drop what the schemas no longer have, if it was deprecated before this version; --check lists what would go
    #[arg(long, value_name = "X.Y.Z")]
    drop_deprecated_before: Option<Version>,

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
        let options = BuildOptions { reads_losses: !deny.is_empty(), ..self.options(config)? };
        options.compatible_with.iter().for_each(|release| console.warnings(release.warnings()));
        console.warnings(&idle_breaks(&options)?);
        if options.compatible_with.is_none() && options.drop_deprecated_before.is_some() {
            console.warnings(&[Diagnostic::new("--drop-deprecated-before has no effect without --compatible-with")]);
        }
        let input = Input { keep_going: self.keep_going, ..self.schemas.input(&self.sources)? };
        let catalog = schemas::open(&input, None, console)?;
        Provenance::of(&input).show(console);

        let (mut totals, mut denied, mut kept) = (Totals::default(), Denied::default(), [0; NOUNS.len()]);
        let mut on_type = |losses: Vec<Loss>| {
            for loss in losses {
                totals.add(&loss);
                denied.add(&loss, &deny);
                NOUNS
                    .iter()
                    .position(|(kind, ..)| kind.explanation.code == loss.code)
                    .inspect(|&index| kept[index] += 1);
            }
        };
        let prepared = console.busy("Comparing with the earlier release", || PreparedBuild::new(&catalog, &options))?;
        console.warnings(&prepared.warnings);
        let (scope, uncreatable) = (&prepared.scope, Uncreatable::of(&prepared.scope, &options));
        let type_count = catalog.names().len() - uncreatable.left_out.len();
        let types = text::count(type_count, "resource type");
        let mut stale = Vec::new();
        if self.check {
            stale = with_progress(type_count, console, &mut on_type, |on_type| prepared.stale_files(target, on_type))?;
            match &stale[..] {
                [] => console.status(&format!("Compiled {types}; {folder} is up to date")),
                // The list of what would be dropped says more than the lines that it changes.
                _ if prepared.next.as_ref().is_some_and(|next| !next.dropped.is_empty()) => {}
                stale => show_stale(stale, console)?,
            }
        } else {
            let (lock, mut inputs) = (early_lock.map_or_else(lock, Ok)?, self.bindings.inputs(config));
            inputs.add(schemas::files(&input, &catalog));
            let files =
                with_progress(type_count, console, &mut on_type, |on_type| prepared.write(&lock, inputs, on_type))?;
            console.status(&format!("Compiled {types} into {} in {folder}", text::count(files, "file")));
        }
        uncreatable.show(console);
        if let Some(next) = &prepared.next {
            console.warnings(filtered_out(&catalog, &options)?.as_slice());
            console.status(&kept_summary(kept));
            release_summary::show(next, self.check, target, console)?;
        }
        if !self.check && options.emit.contains(&Emit::Report) {
            report_summary(&totals, &options, &catalog, target).iter().for_each(|line| console.status(line));
        }
        if !catalog.skipped().is_empty() {
            console.status(&format!("Left out {}", text::count(catalog.skipped().len(), "bad file")));
        }
        for hint in
            languages::among(&options.emit).filter_map(|language| language.publishing_hint(&options.package, scope))
        {
            console.status(&format!("Hint: {hint}"));
        }
        let has_findings = denied.show(console) || !stale.is_empty() || !catalog.skipped().is_empty();
        if !self.check && !has_findings {
            console.status(&format!("Next: {}", text::terminal(&next_step(&options, scope, target))));
        }
        Ok(Verdict::findings_if(has_findings))
    }

    fn options(&self, config: &Config) -> Result<BuildOptions> {
        let default = self.bindings.options(config)?;
        Ok(BuildOptions {
            emit: Some(self.schemas.emit(&self.emit)?).filter(|emit| !emit.is_empty()).unwrap_or(default.emit),
            spec_version: self.spec_version.clone().or(config.spec_version.clone()).unwrap_or(default.spec_version),
            package_version: self.package_version,
            drop_deprecated_before: self.drop_deprecated_before,
            force: self.force,
            ..default
        })
    }
}

/// Runs `compile`, and meanwhile shows on a terminal how many types are done.
fn with_progress<T>(
    type_count: usize,
    console: &Console,
    on_type: OnType<'_>,
    compile: impl FnOnce(OnType<'_>) -> T,
) -> T {
    let bar = console.progress("{spinner} Compiling: {human_pos} of {human_len} resource types {wide_bar}");
    bar.set_length(type_count as u64);
    let result = compile(&mut |losses| {
        // A compatible build also goes through the types that only the earlier release has.
        bar.set_position((bar.position() + 1).min(type_count as u64));
        on_type(losses);
    });
    bar.finish_and_clear();
    result
}

/// The summary's lines about the report. They say that its entries do not fail the build, and count the entries by
/// severity, the most serious first.
fn report_summary(totals: &Totals, options: &BuildOptions, catalog: &Catalog, folder: &Path) -> Vec<String> {
    const MEANINGS: [(Severity, &str, &str); 3] = [
        (Severity::SchemaFault, "mistake", "in the schemas themselves"),
        (Severity::LostType, "value", "with a looser type than in the schema, such as Json for a union"),
        (Severity::LostConstraint, "rule", "that an output's format cannot state, such as a bound or an enum"),
    ];
    let mut lines = Vec::new();
    if catalog.skipped().is_empty() {
        let has_spec = options.emit.contains(&Emit::Spec);
        let residue = if has_spec { " What the legacy format cannot state is kept in spec.residue.json." } else { "" };
        lines.push(format!("The outputs are complete.{residue}"));
    }
    lines.push(format!("Report: {}", text::terminal(&folder.join("report.html").to_string_lossy())));
    for (severity, noun, meaning) in MEANINGS.into_iter().filter(|(severity, ..)| totals.of(*severity) > 0) {
        let count = totals.of(severity);
        lines.push(format!("{:>7}  {noun}{} {meaning}", text::thousands(count), if count == 1 { "" } else { "s" }));
    }
    lines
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
fn next_step(options: &BuildOptions, scope: &Scope<'_>, folder: &Path) -> String {
    if let Some(language) = languages::among(&options.emit).next().filter(|_| !scope.modelled().is_empty()) {
        language.install_hint(&folder.join(language.folder()), scope)
    } else if options.emit.contains(&Emit::Report) {
        format!("open {}", shell::word(&folder.join("report.html").to_string_lossy()))
    } else {
        "the same command with --check tells when this is out of date".to_owned()
    }
}

//! Stops a run from erasing the history in its output folder.
//!
//! History is what a `--compatible-with` build has recorded. A run can lose history through a forgotten flag, a filter,
//! the wrong release or a concurrent build. The guard need not tell these causes apart, because each gives a new
//! release that breaks users of the release in the folder.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Checksum, Emitted};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::catalog::Filter;
use crate::commands::release::{self, read_release};
use crate::diff::{self, Request, Snapshot};
use crate::emit::{MODEL_FILE, Release, changelog};
use crate::ir::Registry;
use crate::languages::{self, Emit};
use crate::model::names::Baseline;
use crate::outputs;

/// The most types that the error about lost history lists by name.
const MOST_NAMED: usize = 5;

/// Whether a run's output continues the history of an earlier release.
#[derive(Debug, Clone, Default)]
pub(in crate::commands) enum Lineage {
    /// The output carries no history.
    #[default]
    Fresh,
    Compatible {
        /// The checksum of the `model.json` that the run started from, or `None` if a filter dropped any of its types.
        /// If the folder holds that same model, nothing can be lost, and the two releases need not be compared.
        whole_model: Option<Checksum>,
        /// Globs of the types that may lose history, through `--allow-break` or `--drop-deprecated-before`.
        allow_break: Vec<String>,
    },
}

/// Fails if the run would erase history. `new_model` is the path of the staged `model.json`, or `None` if the run does
/// not change that file.
pub(super) fn check(emitted: &Emitted, removed: &[&str], lineage: &Lineage, new_model: Option<&Path>) -> Result<()> {
    let folder = &emitted.folder;
    let refusal = |message: String, hint: String| Err(Diagnostic::in_file(folder.display(), message).hint(hint).into());
    let Lineage::Compatible { whole_model, allow_break } = lineage else {
        let mut touched = emitted.changed.iter().map(String::as_str).chain(removed.iter().copied());
        if !touched.any(outputs::shows_history) || !release::has_history(folder) {
            return Ok(());
        }
        return refusal(
            "holds the history of a compatible release, which this run would erase".to_owned(),
            format!(
                "nothing was written; build with `--compatible-with {}`, choose another folder, or pass --force",
                folder.display()
            ),
        );
    };
    let Some(new_model) = new_model else { return Ok(()) };
    let is_continued = whole_model.is_some() && Checksum::of_file(&folder.join(MODEL_FILE)).ok() == *whole_model;
    if is_continued || !release::has_history(folder) {
        return Ok(());
    }
    let needs_model = languages::packages_in(folder).next().is_some() || folder.join(changelog::FILE).exists();
    if needs_model && !folder.join(MODEL_FILE).exists() {
        return refusal(
            format!("holds a compatible release without its {MODEL_FILE}, which alone has all of its history"),
            format!("nothing was written; restore {MODEL_FILE}, or pass --force to go on from the spec alone"),
        );
    }
    let (present, new) = (read_release(folder)?, release::read_model_alone(new_model)?);
    let broken = broken_types(&present, &new, allow_break)?;
    let Some(first) = broken.first() else {
        let Some((present, new)) = present.version().zip(new.version()).filter(|(present, new)| new < present) else {
            return Ok(());
        };
        return refusal(
            format!("holds release {present}, and this build would go back to {new}"),
            format!("nothing was written; build with `--compatible-with {}`, or pass --force", folder.display()),
        );
    };
    let names = text::abridged(broken.iter().cloned(), (MOST_NAMED, MOST_NAMED), |rest| {
        format!("{} more", text::thousands(rest))
    });
    refusal(
        format!("holds history that this build would erase, of {}", text::series(&names, "and")),
        format!(
            "nothing was written; a filter, or another release than this folder's own, leaves that history out. \
             Build into another folder, drop a type on purpose with `--allow-break {first}`, or pass --force"
        ),
    )
}

/// Whether a forced run would leave an outdated `model.json` in the folder. That happens if the model has history, and
/// the run writes no model but does write other outputs that depend on the history.
pub(super) fn is_left_behind(emitted: &Emitted) -> bool {
    !emitted.files.contains_key(MODEL_FILE)
        && emitted.files.keys().any(|name| outputs::shows_history(name))
        && release::model_has_history(&emitted.folder.join(MODEL_FILE))
}

/// The resource types for which replacing `old` with `new` breaks the spec or the bindings in any language.
fn broken_types(old: &Release, new: &Release, allow_break: &[String]) -> Result<BTreeSet<String>> {
    let (no_schemas, baseline, bound) = (Registry::new([]), Baseline::default(), Filter::new(&[], allow_break)?);
    let [old, new] = [old, new].map(|release| Snapshot {
        source: &no_schemas,
        has_schemas: false,
        baseline: &baseline,
        release: Some(release),
        spec: Some(&release.0.spec),
    });
    let request = Request::new(&|_| true, true, Emit::PACKAGES);
    let breaks = diff::compare(old, new, &request)?.changes.into_iter().filter(|change| !change.breaks.is_empty());
    Ok(breaks.map(|change| change.resource).filter(|name| bound.admits(name)).collect())
}

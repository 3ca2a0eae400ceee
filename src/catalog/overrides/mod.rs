//! Override files in cfn-lint's format: JSON patches by type, and lists of the types to keep or drop.

mod apply;
pub(crate) mod file;
mod location;
mod operation;
mod review;
mod selector;

use std::collections::BTreeMap;
use std::path::PathBuf;

use apply::{Effect, PatchFailure};
use file::TypePatch;
pub(crate) use selector::{NameRules, Selector};

use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, text};
use crate::catalog::regions::{self, Variant};

/// The combined content of all override files.
#[derive(Default)]
pub(crate) struct Overrides {
    /// Each file's `IncludeResourceTypes` and `ExcludeResourceTypes`.
    pub selectors: Vec<NameRules>,
    /// Each type's patches, in the order of the files.
    patches: BTreeMap<String, Vec<TypePatch>>,
}

/// The errors and warnings from applying patches, and the budget that the patches share.
pub(crate) struct Patching {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The bytes that all patches together add, copy and shift.
    budget: Budget,
}

impl Default for Patching {
    fn default() -> Self {
        Self { errors: Vec::new(), warnings: Vec::new(), budget: Budget::new(limits::PATCH_BYTES as usize) }
    }
}

impl Overrides {
    /// Reads the override files, and adds every problem in them to `errors`.
    pub fn read(paths: &[PathBuf], errors: &mut Vec<Diagnostic>) -> Self {
        let mut overrides = Self::default();
        for path in paths {
            let Ok((rules, patches)) = file::read(path, errors).map_err(|error| errors.push(error)) else { continue };
            overrides.selectors.push(rules);
            patches
                .into_iter()
                .for_each(|patch| overrides.patches.entry(patch.type_name.clone()).or_default().push(patch));
        }
        overrides
    }

    pub fn patched_types(&self) -> impl Iterator<Item = &str> {
        self.patches.keys().map(String::as_str)
    }

    /// Warns that the patches for a type have nothing to apply to.
    pub fn unused(&self, type_name: &str, why: &str, hint: Option<String>) -> impl Iterator<Item = Diagnostic> {
        let message = format!("the patch for {} is unused: {why}", text::abbreviate(type_name, 200));
        let patches = self.patches.get(type_name).into_iter().flatten();
        patches.map(move |patch| patch.place.diagnostic(&message).hint(hint.clone()))
    }

    /// Patches each regional version of a type's schema. A patch applies to a version as a whole or not at all.
    pub fn apply(&self, type_name: &str, variants: &mut [Variant<'_>], patching: &mut Patching) {
        for patch in self.patches.get(type_name).into_iter().flatten() {
            let (mut effects, mut failures) = (Vec::new(), Vec::new());
            for Variant { regions, schema } in variants.iter_mut() {
                // The limit has been reported already, by the patch that exceeded it.
                if patching.budget.is_spent() {
                    return;
                }
                match apply::patch(patch, schema, &patching.budget) {
                    Ok(effect) => effects.push(effect),
                    Err(failure) if patching.budget.is_spent() => return patching.errors.push(failure.error),
                    Err(failure) => failures.push((&regions[..], failure)),
                }
            }
            patching.report_failures(failures, !effects.is_empty());
            if effects.is_empty() {
                // Later patches may build on this one, so their failures would only be noise.
                return;
            }
            patching.report_effects(patch, &effects);
        }
    }
}

impl Patching {
    /// Reports the regions in which a patch failed. That is an error unless the patch applied in some other region.
    fn report_failures(&mut self, mut failures: Vec<(&[&str], PatchFailure)>, has_applied: bool) {
        failures.sort_by(|a, b| a.1.error.cmp(&b.1.error));
        for same in failures.chunk_by(|a, b| a.1.error == b.1.error) {
            let PatchFailure { error, is_guard } = &same[0].1;
            let regions = regions::list(same.iter().flat_map(|(regions, _)| regions.iter().copied()));
            if !has_applied {
                let suffix = if failures.len() > 1 { format!(" (in {regions})") } else { String::new() };
                self.errors.push(error.clone().with_suffix(&suffix));
            } else if !is_guard {
                self.warnings.push(error.clone().with_suffix(&format!("; the patch is skipped in {regions}")));
            }
        }
    }

    /// Warns of what a patch did wherever it applied, and of operations that had no effect in any region.
    fn report_effects(&mut self, patch: &TypePatch, effects: &[Effect]) {
        let mut remarks: Vec<_> = effects.iter().flat_map(|effect| effect.remarks.iter().cloned()).collect();
        let stale = |(index, step): (usize, &file::PatchStep)| {
            let why = effects.iter().map(|effect| effect.idle.get(&index)).reduce(Option::and)??;
            Some(step.diagnostic(&format!("is stale: {why}")).hint("delete the operation".to_owned()))
        };
        let stale: Vec<_> = patch.steps.iter().enumerate().filter_map(stale).collect();
        let is_assertion = !patch.steps.is_empty() && patch.steps.iter().all(|step| step.operation.is_test());
        if stale.is_empty() && !is_assertion && effects.iter().all(|effect| !effect.has_changed) {
            remarks.push(
                patch.place.diagnostic(&format!("the patch for {} is stale: it changes nothing", patch.type_name)),
            );
        }
        remarks.extend(stale);
        remarks.sort();
        remarks.dedup();
        self.warnings.append(&mut remarks);
    }
}

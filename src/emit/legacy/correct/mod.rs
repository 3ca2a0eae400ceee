//! Corrects an existing spec where the schemas show it to be wrong or incomplete, and nowhere else.
//!
//! Nothing is removed or renamed. The corrections are collected as a patch, which is then applied to the spec's JSON.
//! So the patch and the corrected spec always agree, and keys that cfnforge does not know are kept.

mod given;
mod judge;
mod kinds;
mod mend;
mod patch;
mod round;

use foldhash::HashSet;
use rayon::prelude::*;
use serde_json::Value;

use super::grammar::{SPEC_FILE, Spec};
use super::outline;
use super::type_table::TypeTable;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::json_text;
use crate::base::sink::File;
use crate::ir::{Registry, Resource, TypeSource};
use crate::model::names::{Naming, Outline};
use crate::model::pairing::{Evidence, Likeness};
use given::Given;
use kinds::KindsAndPins;
pub use kinds::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};
use mend::Mended;

pub(crate) const PATCH_FILE: &str = "spec.patch.json";

pub(crate) struct CorrectedFiles {
    /// The spec and the patch.
    pub files: [File; 2],
    pub corrections: Vec<Correction>,
    /// How many types the patch touches.
    pub changed_types: usize,
    pub warnings: Vec<Diagnostic>,
}

/// Corrects a spec by the schemas of `registry`. `json` is the JSON that `spec` was read from.
pub(crate) fn correct(
    spec: &Spec,
    mut json: Value,
    registry: &Registry,
    options: &CorrectOptions,
) -> Result<CorrectedFiles> {
    let given = Given { spec, json: &json, selection: KindsAndPins::new(options)? };
    let mend = |resource: &'_ Resource| {
        let mut outline = outline::outline(spec, &resource.type_name);
        let scope = spec.types_of(&resource.type_name);
        let aliases = scope.local.iter().filter(|(_, entry)| entry.alias().is_some());
        outline.reserved = aliases.map(|(&name, _)| name.to_owned()).collect();
        let naming = |outline: &Outline| {
            Naming::keeping(resource, registry.errata(), outline, options.renames.renames_of(&resource.type_name))
        };
        outline.reserved.extend(unrelated_names(&scope, &naming(&outline)));
        let naming = naming(&outline);
        (mend::resource(&given, &naming), Vec::from_iter(naming.clashes()))
    };
    let (mended, clashes): (Vec<Mended>, Vec<_>) =
        registry.resources.par_iter().map(|(_, resource)| mend(resource)).unzip();
    Error::unless_empty(clashes.concat())?;
    let patch = patch::SpecPatch::new(&given, &mended);
    let corrections: Vec<_> = mended.into_iter().flat_map(|mended| mended.corrections).collect();
    let warnings = given.selection.idle_pins(|| paths(spec).chain(corrections.iter().map(Correction::path)).collect());
    patch.apply(&mut json)?;
    let files = [(SPEC_FILE.to_owned(), json_text::pretty(&json)), (PATCH_FILE.to_owned(), json_text::pretty(&patch))];
    Ok(CorrectedFiles { files, corrections, changed_types: patch.len(), warnings })
}

/// Every type and member of a spec, as a pin names it.
fn paths(spec: &Spec) -> impl Iterator<Item = String> {
    let resources = spec.resource_types.iter().map(|(key, entry)| (key, &entry.properties, Some(&entry.attributes)));
    let records = spec.property_types.iter().map(|(key, entry)| (key, &entry.properties, None));
    resources.chain(records).flat_map(|(key, properties, attributes)| {
        let members = properties.keys().chain(attributes.into_iter().flat_map(|named| named.keys()));
        members.map(move |member| format!("{key}/{member}")).chain([key.clone()])
    })
}

/// The names of the property types that a new record must not take. A new record may take over a type that no path of
/// the schema reaches, such as one that a `Json` has replaced, but only if the two have a field in common.
fn unrelated_names(scope: &TypeTable<'_>, naming: &Naming<'_>) -> Vec<String> {
    let mut claimed = HashSet::default();
    for id in naming.view.reachable() {
        let Some((name, theirs)) = naming.name(id).and_then(|name| Some((name, scope.local.get(&*name.text)?))) else {
            continue;
        };
        let likeness = Likeness::of_fields(naming.view.record_fields(id), &theirs.properties);
        claimed.extend((name.is_kept || likeness.shows(Evidence::OneMember)).then_some(name.text.as_str()));
    }
    let unclaimed = scope.local.iter().filter(|(name, entry)| !entry.properties.is_empty() && !claimed.contains(*name));
    unclaimed.map(|(&name, _)| name.to_owned()).collect()
}

//! Mending an existing spec where the schemas show it to be wrong or incomplete, and nowhere else.
//!
//! Nothing is removed or renamed. The corrections are made as a patch, which is then applied to the spec's JSON, so
//! the two results agree and keys that our grammar does not know stay.

mod given;
mod judge;
mod kinds;
mod mend;
mod patch;
mod round;

use foldhash::HashSet;
use rayon::prelude::*;
use serde_json::Value;

use super::grammar::{Scope, Spec};
use super::outline;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text;
use crate::base::sink::File;
use crate::ir::view::Shape;
use crate::ir::{Registry, Resource, TypeSource};
use crate::model::names::{Baseline, Naming, Outline};
use given::Given;
use kinds::Selection;
pub use kinds::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};
use mend::Mended;

pub(crate) const PATCH_FILE: &str = "spec.patch.json";

pub(crate) struct Corrected {
    /// The spec and the patch.
    pub files: [File; 2],
    pub corrections: Vec<Correction>,
    /// How many types the patch touches.
    pub changed_types: usize,
    pub warnings: Vec<Diagnostic>,
}

/// `json` is what `spec` was read from.
pub(crate) fn correct(
    spec: &Spec,
    mut json: Value,
    registry: &Registry,
    options: &CorrectOptions,
) -> Result<Corrected> {
    let given = Given { spec, json: &json, selection: Selection::new(options)? };
    let mend = |resource: &'_ Resource| {
        let mut outline = outline::outline(spec, &resource.type_name);
        let scope = spec.types_of(&resource.type_name);
        let aliases = scope.local.iter().filter(|(_, it)| it.alias().is_some());
        outline.reserved = aliases.map(|(&name, _)| name.to_owned()).collect();
        let naming = |outline: Outline| {
            let baseline = Baseline { resources: [(resource.type_name.to_string(), outline)].into() };
            Naming::new(resource, registry.errata(), &baseline)
        };
        outline.reserved.extend(strangers(&scope, &naming(outline.clone())));
        mend::resource(&given, &naming(outline))
    };
    let mended: Vec<Mended> = registry.resources.par_iter().map(|(_, resource)| mend(resource)).collect();
    let patch = patch::Patch::new(&given, &mended);
    let corrections: Vec<_> = mended.into_iter().flat_map(|mended| mended.corrections).collect();
    let warnings = given.selection.idle_pins(|| paths(spec).chain(corrections.iter().map(Correction::path)).collect());
    patch.apply(&mut json)?;
    let files =
        [(super::SPEC_FILE.to_owned(), json_text::pretty(&json)), (PATCH_FILE.to_owned(), json_text::pretty(&patch))];
    Ok(Corrected { files, corrections, changed_types: patch.len(), warnings })
}

/// Every type and member of a spec, as a pin names it.
fn paths(spec: &Spec) -> impl Iterator<Item = String> {
    let resources = spec.resource_types.iter().map(|(key, it)| (key, &it.properties, Some(&it.attributes)));
    let records = spec.property_types.iter().map(|(key, it)| (key, &it.properties, None));
    resources.chain(records).flat_map(|(key, properties, attributes)| {
        let members = properties.keys().chain(attributes.into_iter().flat_map(|it| it.keys()));
        members.map(move |member| format!("{key}/{member}")).chain([key.clone()])
    })
}

/// The property types whose names a new record must not take. It may take over one that no path of the schema
/// reaches, such as one left behind a `Json`, but only if they have a field in common.
fn strangers(scope: &Scope<'_>, naming: &Naming<'_>) -> Vec<String> {
    let mut claimed = HashSet::default();
    for id in naming.view.reachable() {
        let Some((name, theirs)) = naming.name(id).and_then(|name| Some((name, scope.local.get(&*name.text)?))) else {
            continue;
        };
        let is_akin = matches!(naming.view.shape(id), Shape::Record(record)
            if record.fields.iter().any(|field| theirs.properties.contains_key(field.name)));
        claimed.extend((name.is_kept || is_akin).then_some(name.text.as_str()));
    }
    let unclaimed = scope.local.iter().filter(|(name, it)| !it.properties.is_empty() && !claimed.contains(*name));
    unclaimed.map(|(&name, _)| name.to_owned()).collect()
}

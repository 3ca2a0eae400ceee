//! Turns a spec, and its residue if there is one, back into schemas.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use super::checksum::checksum;
use super::difference;
use super::grammar::{ResourceType, Spec};
use super::imply::{self, ImpliedSchema};
use super::residue::{FORMAT_VERSION, Residue, ResourceResidue};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{json_text, limits, text};
use crate::ir;
use crate::ir::Resource;

const NOT_IN_RESIDUE: &str = "the residue does not have this type; it is lifted from the spec alone";

pub(crate) struct Lifted<'a> {
    /// The schemas, sorted by type name. Their imports are not linked yet.
    pub resources: Vec<Resource>,
    /// The other files that the schemas refer to, by name.
    pub files: BTreeMap<&'a str, &'a Value>,
    pub warnings: Vec<Diagnostic>,
}

/// Lifts every resource type of a spec. `origin` names the spec in messages.
pub(crate) fn lift<'a>(origin: &str, spec: &Spec, residue: Option<&'a Residue>) -> Result<Lifted<'a>> {
    let version = residue.map_or(FORMAT_VERSION, |residue| residue.format_version);
    let results: Vec<_> = (spec.resource_types.par_iter())
        .map(|(name, entry)| (name, entry, residue.and_then(|residue| residue.resources.get(name))))
        .filter(|(_, _, own)| !own.is_some_and(|own| own.is_gone))
        .map(|(name, entry, own)| {
            let is_unknown = residue.is_some() && own.is_none();
            let mut remarks = Vec::from_iter(is_unknown.then(|| NOT_IN_RESIDUE.to_owned()));
            (name, lift_resource(spec, name, entry, own, version, &mut remarks), remarks)
        })
        .collect();
    let (mut resources, mut warnings, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    warnings.extend(residue.and_then(|residue| mismatch(origin, spec, residue)));
    for (name, result, remarks) in results {
        let about = |remark| Diagnostic::in_file(origin, format!("{}: {remark}", text::abbreviate(name, 200)));
        warnings.extend(remarks.into_iter().map(about));
        match result {
            Ok(resource) => resources.push(resource),
            Err(error) => errors.push(about(error.to_string())),
        }
    }
    Error::unless_empty(errors)?;
    let files = residue.iter().flat_map(|residue| &residue.files).map(|(name, json)| (name.as_str(), json)).collect();
    Ok(Lifted { resources, files, warnings })
}

/// Whether a spec has the entries that a residue was made for, and no other resource types.
pub(crate) fn is_unedited(spec: &Spec, residue: &Residue) -> bool {
    spec.resource_types.len() == residue.resources.len() && mismatch("", spec, residue).is_none()
}

/// The warning that the spec has other entries than those that the residue was made for.
fn mismatch(origin: &str, spec: &Spec, residue: &Residue) -> Option<Diagnostic> {
    const NAMED: usize = 5;
    let differs = |(name, own): &(&String, &ResourceResidue)| match (spec.resource_types.get(*name), &own.checksum) {
        _ if own.is_gone => false,
        (Some(entry), Some(expected)) => checksum(entry, &spec.types_of(name)) != *expected,
        (entry, _) => entry.is_none(),
    };
    let types: Vec<_> =
        residue.resources.iter().filter(differs).map(|(name, _)| text::abbreviate(name, 200).into()).collect();
    let first = text::abridged(types.clone(), (NAMED, NAMED), |_| "…".to_owned()).join(", ");
    let message = format!(
        "is not the spec that its residue was made for; it differs in {}: {first}",
        text::count(types.len(), "type")
    );
    let hint = "the differences are taken as your edits; if you made none, use the residue of this spec's own build";
    (!types.is_empty()).then(|| Diagnostic::in_file(origin, message).hint(hint.to_owned()))
}

fn lift_resource(
    spec: &Spec,
    name: &str,
    entry: &ResourceType,
    residue: Option<&ResourceResidue>,
    format_version: u32,
    remarks: &mut Vec<String>,
) -> Result<Resource> {
    let empty = ResourceResidue::default();
    let ResourceResidue { places, differences, .. } = residue.unwrap_or(&empty);
    if places.pointers().any(|at| !at.starts_with('/') || at.matches('/').count() > limits::NESTING) {
        return Err(Diagnostic::new("the residue has an entry in `places` that is not a pointer into a schema").into());
    }
    let scope = spec.types_of(name);
    let ImpliedSchema { mut schema, undefined } = imply::schema(name, entry, &scope, places, format_version);
    schema.sort_keys();
    let mut schema = json_text::object(&schema);
    remarks
        .extend(undefined.iter().map(|name| format!("the property type `{name}` is not defined; it takes any value")));
    for at in difference::restore(&mut schema, differences) {
        remarks.push(format!("the spec was edited at {at}; its type replaces what the residue has there"));
    }
    let mut resource = ir::lower(schema.into())?;
    if residue.is_none() {
        resource.root.definitions.take_if(|definitions| definitions.is_empty());
        resource.spec_attributes = Some(entry.attributes.keys().cloned().collect());
    }
    Ok(resource)
}

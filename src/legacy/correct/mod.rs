//! Mending an existing spec where the schemas show it to be wrong or incomplete, and nowhere else.
//!
//! Nothing is removed or renamed. The corrections are made as a patch, which is then applied to the spec's JSON, so
//! the two results agree and keys that our grammar does not know stay.

mod judge;
mod mend;
mod patch;

use rayon::prelude::*;
use serde_json::Value;

use super::grammar::Spec;
use super::outline;
use crate::diagnostic::Result;
use crate::ir::{Registry, Resource};
use crate::json_text;
use crate::names::{Baseline, Model};
use crate::rope::File;
use mend::Mended;

pub(crate) const PATCH_FILE: &str = "spec.patch.json";

/// The corrected spec and the patch, and the number of types that the patch touches. `json` is what `spec` was read from.
pub(crate) fn correct(spec: &Spec, mut json: Value, registry: &Registry) -> Result<([File; 2], usize)> {
    let mend = |resource: &'_ Resource| {
        let mut outline = outline::outline(spec, &resource.type_name);
        let aliases = spec.types_of(&resource.type_name).local.into_iter().filter(|(_, it)| it.alias().is_some());
        outline.reserved = aliases.map(|(name, _)| name.to_owned()).collect();
        let baseline = Baseline { resources: [(resource.type_name.to_string(), outline)].into() };
        mend::resource(spec, &Model::new(resource, registry.errata(), &baseline))
    };
    let mended: Vec<Mended> = registry.resources.par_iter().map(|(_, resource)| mend(resource)).collect();
    let patch = patch::Patch::new(spec, &json, &mended);
    patch.apply(&mut json)?;
    let files = [
        (super::SPEC_FILE.to_owned(), json_text::pretty(&json).into()),
        (PATCH_FILE.to_owned(), json_text::pretty(&patch).into()),
    ];
    Ok((files, patch.len()))
}

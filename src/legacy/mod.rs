//! The legacy resource specification: writing it with its residue, lifting it back to schemas, and correcting one.
//!
//! The residue is the difference between a source and the schema that the spec alone implies. So `lift` gives every
//! source back whatever the translation does, and shows what a user edits in the spec.

mod codes;
mod correct;
mod difference;
mod faults;
mod grammar;
mod imply;
mod lift;
mod links;
mod outline;
mod residue;
mod translate;
mod unstated;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub(crate) use codes::CODES;
pub(crate) use correct::correct;
pub(crate) use grammar::Spec;
pub(crate) use lift::lift;
pub(crate) use outline::baseline;
pub(crate) use residue::{FORMAT_VERSION as RESIDUE_VERSION, Residue};

use crate::diagnostic::{Diagnostic, Result};
use crate::json_text;
use crate::loss::{Emitted, Loss};
use crate::names::{GLOBAL_TAG, Model};
use residue::ResourceResidue;
use translate::Translation;

pub(crate) const SPEC_FILE: &str = "spec.json";
pub(crate) const RESIDUE_FILE: &str = "spec.residue.json";

/// The spec and its residue, with what the spec cannot state.
pub(crate) fn emit(models: &[Model<'_>], version: &str) -> Result<Emitted> {
    if version.contains(|character: char| character.is_control() || character == '"' || character == '\\') {
        let message = format!("the spec version `{version}` needs a JSON escape, which some consumers cannot read");
        return Err(Diagnostic::new(message).into());
    }
    let translated: Vec<_> = (models.par_iter())
        .map(|model| {
            let translation = translated(model);
            let residue = ResourceResidue::new(model, &translation);
            (translation, json_text::nested(&residue, 2))
        })
        .collect();

    let mut spec = Spec { version: Some(version.into()), ..Spec::default() };
    spec.property_types.insert(GLOBAL_TAG.to_owned(), links::global_tag().clone());
    let (mut residues, mut losses) = (BTreeMap::new(), Vec::new());
    for (model, (mut translation, residue)) in models.iter().zip(translated) {
        let type_name = model.type_name();
        spec.resource_types.insert(type_name.to_string(), translation.resource);
        spec.property_types
            .extend(translation.records.into_iter().map(|(name, it)| (format!("{type_name}.{name}"), it)));
        residues.insert(type_name.to_string(), residue);
        losses.append(&mut translation.losses);
    }
    let (spec, residue) =
        rayon::join(|| json_text::pretty(&spec), || json_text::pretty(&Residue::new(models, residues)));
    Ok(Emitted { files: vec![(SPEC_FILE.to_owned(), spec), (RESIDUE_FILE.to_owned(), residue)], losses })
}

/// What the spec cannot state, without the spec.
pub(crate) fn losses(models: &[Model<'_>]) -> Vec<Loss> {
    models.par_iter().flat_map_iter(|model| translated(model).losses).collect()
}

fn translated(model: &Model<'_>) -> Translation {
    let mut translation = translate::resource(model);
    unstated::record(&model.view, &mut translation.losses);
    faults::record(&model.view, &mut translation.losses);
    translation
}

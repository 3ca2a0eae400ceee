//! The legacy resource specification: writing it with its residue, lifting it back to schemas, and correcting one.
//!
//! The residue is the difference between a source and the schema that the spec alone implies. So `lift` gives every
//! source back whatever the translation does, and shows what a user edits in the spec.

mod codes;
mod correct;
mod describe;
mod difference;
mod faults;
mod grammar;
mod imply;
mod lift;
mod links;
mod outline;
mod residue;
mod subtract;
mod translate;
mod unstated;

use rayon::prelude::*;

pub(crate) use codes::CODES;
pub(crate) use correct::correct;
pub(crate) use describe::describe;
pub(crate) use grammar::Spec;
pub(crate) use lift::lift;
pub(crate) use outline::baseline;
pub(crate) use residue::{FORMAT_VERSION as RESIDUE_VERSION, Residue};

use crate::diagnostic::{Diagnostic, Result};
use crate::json_text::Lines;
use crate::loss::{Emitted, Loss};
use crate::names::{GLOBAL_TAG, Model};
use translate::Translation;

pub(crate) const SPEC_FILE: &str = "spec.json";
pub(crate) const RESIDUE_FILE: &str = "spec.residue.json";

/// The spec and its residue, with what the spec cannot state.
pub(crate) fn emit(models: &[Model<'_>], version: &str) -> Result<Emitted> {
    if version.contains(|character: char| character.is_control() || character == '"' || character == '\\') {
        let message = format!("the spec version `{version}` needs a JSON escape, which some consumers cannot read");
        return Err(Diagnostic::new(message).into());
    }
    let part = |model: &Model<'_>| {
        let (translation, type_name) = (translated(model), model.type_name());
        let (mut records, mut resource) = (Lines::new(2), Lines::new(2));
        for (name, record) in &translation.records {
            records.next(Some(&[type_name, ".", name].concat())).pretty(record);
        }
        resource.next(Some(type_name)).pretty(&translation.resource);
        ((records, resource), (residue::part(model, &translation), translation.losses))
    };
    let ((mut records, resources), (residues, losses)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
        models.par_iter().map(part).unzip();
    let mut tag = Lines::new(2);
    tag.next(Some(GLOBAL_TAG)).pretty(links::global_tag());
    records.insert(models.partition_point(|model| &**model.type_name() < GLOBAL_TAG), tag);

    let mut spec = Lines::top_level(records.iter().chain(&resources));
    spec.next(Some("PropertyTypes")).object(records);
    spec.next(Some("ResourceSpecificationVersion")).compact(&version);
    spec.next(Some("ResourceTypes")).object(resources);
    let files = vec![
        (SPEC_FILE.to_owned(), spec.into_document()),
        (RESIDUE_FILE.to_owned(), residue::document(models, residues)),
    ];
    Ok(Emitted { files, losses: losses.into_iter().flatten().collect() })
}

/// What the spec cannot state, without the spec.
pub(crate) fn losses(models: &[Model<'_>]) -> Vec<Loss> {
    models.par_iter().flat_map_iter(|model| translated(model).losses).collect()
}

fn translated(model: &Model<'_>) -> Translation {
    let mut translation = translate::resource(model);
    unstated::record(&model.view, &mut translation.losses);
    faults::record(&model.view, &mut translation.losses);
    translation.losses.sort_unstable();
    translation
}

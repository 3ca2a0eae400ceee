//! The legacy resource specification: writing it with its residue, lifting it back to schemas, and correcting one.
//!
//! The residue is the difference between a source and the schema that the spec alone implies. So `lift` gives every
//! source back whatever the translation does, and shows what a user edits in the spec.

mod checksum;
mod codes;
mod correct;
mod describe;
mod difference;
mod faults;
mod grammar;
mod imply;
mod keep;
mod lift;
mod links;
mod outline;
mod published;
mod residue;
mod subtract;
mod surface;
mod translate;
mod unstated;

pub(crate) use codes::CODES;
pub(crate) use correct::correct;
pub use correct::{CorrectOptions, Correction, CorrectionKind, CorrectionOutcome};
pub(crate) use describe::describe;
pub(crate) use grammar::{PropertyType, Spec};
pub(crate) use lift::{is_unedited, lift};
pub(crate) use outline::baseline;
pub(crate) use published::{Entries, PublishedSpec};
pub(crate) use residue::{EarlierResidue, FORMAT_VERSION as RESIDUE_VERSION, Residue};

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::emit::emitter::{Emitter, Subject};
use crate::emit::history::too_intricate;
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::model::Resource;
use crate::model::names::GLOBAL_TAG;
use residue::Imports;
use translate::Translation;

pub(crate) const SPEC_FILE: &str = "spec.json";
pub(crate) const RESIDUE_FILE: &str = "spec.residue.json";

/// Writes the spec and its residue.
pub(crate) struct SpecEmitter<'a> {
    version: &'a str,
    earlier: &'a PublishedSpec,
    earlier_residue: EarlierResidue,
}

/// One resource's entries in the spec and in its residue.
pub(crate) struct Part {
    follows_tag: bool,
    records: Lines,
    resource: Lines,
    residue: Lines,
    imports: Imports,
}

impl Part {
    fn new(type_name: &str, translation: &Translation, residue: Lines, imports: Imports) -> Self {
        let mut records = Lines::new(2);
        for (name, record) in &translation.records {
            records.next(Some(&[type_name, ".", name].concat())).pretty(record);
        }
        let resource = Lines::member(type_name, &translation.resource);
        Self { follows_tag: type_name >= GLOBAL_TAG, records, resource, residue, imports }
    }
}

pub(crate) struct Files {
    spec: JsonWriter,
    /// The shared property types, until their place in the order comes.
    tag: Option<Lines>,
    /// `ResourceTypes`, which has to wait for the last of `PropertyTypes`.
    resources: Vec<Lines>,
    residue: JsonWriter,
    imports: Imports,
}

impl<'a> SpecEmitter<'a> {
    pub fn new(version: &'a str, earlier: &'a PublishedSpec, earlier_residue: EarlierResidue) -> Result<Self> {
        if version.contains(|character: char| character.is_control() || character == '"' || character == '\\') {
            let message = format!("the spec version `{version}` needs a JSON escape, which some consumers cannot read");
            return Err(Diagnostic::new(message).into());
        }
        Ok(Self { version, earlier, earlier_residue })
    }
}

impl Emitter for SpecEmitter<'_> {
    type Part = Part;
    type State = Files;

    fn begin(&self, _: &mut dyn Sink) -> Result<Files> {
        let tag = self.earlier.shared.get(GLOBAL_TAG).unwrap_or(links::global_tag());
        let mut shared = Lines::member(GLOBAL_TAG, tag);
        self.earlier
            .shared
            .iter()
            .filter(|(name, _)| *name != GLOBAL_TAG)
            .for_each(|(name, it)| shared.next(Some(name)).pretty(it));
        Ok(Files {
            spec: JsonWriter::new(SPEC_FILE).object("PropertyTypes"),
            tag: Some(shared),
            resources: Vec::new(),
            residue: residue::begin(!self.earlier.types.is_empty()),
            imports: Imports::new(),
        })
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<Part> {
        let (translation, naming) = (translated(subject, self.earlier, losses)?, &subject.naming);
        let residue = residue::part(naming, &translation, &self.earlier.shared);
        Ok(Part::new(naming.type_name(), &translation, residue, naming.view.resource.imports.clone()))
    }

    fn kept_part(&self, type_name: &TypeName, _: Option<&Resource>, _: &mut Vec<Loss>) -> Option<Part> {
        let translation = self.earlier.types.get(type_name)?.spelled_out(type_name);
        let (residue, imports) = self.earlier_residue.part_without_schema(type_name);
        Some(Part::new(type_name, &translation, residue, imports))
    }

    fn write(&self, files: &mut Files, part: Part, sink: &mut dyn Sink) -> Result<()> {
        if let Some(tag) = files.tag.take_if(|_| part.follows_tag) {
            files.spec.extend(&tag, sink)?;
        }
        files.spec.extend(&part.records, sink)?;
        files.resources.push(part.resource.trimmed());
        files.imports.extend(part.imports);
        files.residue.extend(&part.residue, sink)
    }

    fn finish(&self, Files { mut spec, tag, resources, residue, imports }: Files, sink: &mut dyn Sink) -> Result<()> {
        tag.iter().try_for_each(|tag| spec.extend(tag, sink))?;
        let mut spec = spec.value("ResourceSpecificationVersion", &self.version).object("ResourceTypes");
        resources.iter().try_for_each(|resource| spec.extend(resource, sink))?;
        spec.finish(sink)?;
        residue::finish(residue, &imports, sink)
    }
}

/// Records what the spec would lose, which the report has whether or not the spec is written.
pub(crate) struct LossesOnly<'a>(pub &'a PublishedSpec);

impl Emitter for LossesOnly<'_> {
    type Part = ();
    type State = ();

    fn begin(&self, _: &mut dyn Sink) -> Result<()> {
        Ok(())
    }

    fn part(&self, subject: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<()> {
        translated(subject, self.0, losses).map(drop)
    }

    fn write(&self, (): &mut (), (): (), _: &mut dyn Sink) -> Result<()> {
        Ok(())
    }
}

/// The entries to publish.
fn translated(subject: &Subject<'_>, earlier: &PublishedSpec, losses: &mut Vec<Loss>) -> Result<Translation> {
    let (naming, type_name) = (&subject.naming, subject.naming.type_name());
    let mut today = translate::resource(naming);
    unstated::record(&naming.view, &mut today.losses);
    faults::record(&naming.view, &mut today.losses);
    losses.append(&mut today.losses);
    let Some((earlier, model)) = earlier.types.get(type_name).zip(subject.kept()) else { return Ok(today) };

    let entries = Entries::of(&today, Some(earlier));
    let merged = keep::merge(earlier, &entries, model, naming.view.resource.handlers.is_some());
    let (published, sources, kept) = merged.ok_or_else(|| too_intricate(type_name))?;
    let in_model = BTreeSet::from_iter(model.kept.iter().map(|it| (it.kind, &it.subject)));
    losses.extend(kept.iter().filter(|it| !in_model.contains(&(it.kind, &it.subject))).map(|it| it.loss(type_name)));
    let places = BTreeMap::from_iter(today.origins.iter().map(|(name, id)| (name.as_str(), *id)));
    let origins = sources.into_iter().filter_map(|(name, own)| Some((name, *places.get(own.first()?)?)));
    Ok(Translation { origins: origins.collect(), ..published.spelled_out(type_name) })
}

/// The same entries as `model.json` carries them to the next release.
pub(super) fn carried(subject: &Subject<'_>, earlier: &PublishedSpec) -> Result<Entries> {
    let (naming, type_name) = (&subject.naming, subject.naming.type_name());
    let bound = earlier.types.get(type_name).zip(subject.kept());
    let today = Entries::of(&translate::resource(naming), bound.map(|(earlier, _)| earlier));
    let Some((earlier, model)) = bound else { return Ok(today) };
    let merged = keep::merge(earlier, &today, model, naming.view.resource.handlers.is_some());
    Ok(merged.ok_or_else(|| too_intricate(type_name))?.0)
}
